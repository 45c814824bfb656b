#pragma once

#include "core/model/spill/spill_list.h"
#include "core/model/tracks/track.h"

namespace takt {

/// Finds a column's value by sequence number, holding one chunk at a time. That is quick because
/// both sides of a join are nearly in order.
class Lookup {
public:
    Lookup(const TrackReader& track, std::string_view column);

    /// `missing` if no row has that number.
    std::int64_t find(std::int64_t sequence) {
        if (next_ < rows_.size() && rows_[next_].first == sequence) {
            return rows_[next_++].second;
        }
        return search(sequence);
    }

private:
    std::int64_t search(std::int64_t sequence);
    /// Leaves `next_` at that number's row, if there is one in the chunk.
    bool seek(std::int64_t sequence);
    void lookAround(std::int64_t sequence);
    void load(std::size_t chunk);

    const TrackReader& track_;
    std::size_t sequence_;
    std::size_t column_;
    /// Of the numbers in each chunk, and in each group of chunks.
    SpillList<Extent> extents_;
    std::vector<Extent> groups_;
    /// The chunks that may have any of the numbers `around_`.
    Extent around_;
    std::vector<std::pair<std::size_t, Extent>> near_;
    std::optional<std::size_t> loaded_;
    /// In order, and one for each number.
    std::vector<std::pair<std::int64_t, std::int64_t>> rows_;
    std::size_t next_ = 0;
};

} // namespace takt
