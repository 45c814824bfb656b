#pragma once

#include "core/model/spill/spill_buffer.h"

namespace takt {

/// Rows of one width in a few bytes each, however few they are: only the changes of each column's
/// step are kept.
class SqueezedRows {
public:
    std::size_t count() const { return count_; }
    /// If it throws SpillFailed, it is as it was.
    void add(std::span<const std::int64_t> row);
    /// What the next `add` will need.
    void prefetch() const {
        for (std::size_t column = 0; column < columns_.size(); column += 3) {
            __builtin_prefetch(&columns_[column], 1);
        }
        bytes_.prefetchEnd();
    }
    /// Replaces `values` with all of them, row after row.
    void read(std::vector<std::int64_t>& values) const;

private:
    /// Unsigned, because steps wrap.
    struct Motion {
        std::uint64_t last = 0;
        std::uint64_t step = 0;
    };

    std::vector<Motion> columns_;
    std::size_t count_ = 0;
    SpillBuffer bytes_;
};

} // namespace takt
