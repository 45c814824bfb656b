#pragma once

#include "core/model/spill/spill_list.h"

namespace takt {

/// Sequence numbers, as ranges: a day's run without a gap takes one.
class SequenceSet {
public:
    /// From `first` up to, but not including, `end`.
    struct Range {
        std::int64_t first;
        std::int64_t end;
    };

    SequenceSet() = default;
    explicit SequenceSet(Range only);
    /// They may overlap, and be in any order.
    explicit SequenceSet(SpillList<Range> ranges);

    /// In order, and apart.
    const SpillList<Range>& ranges() const { return *ranges_; }
    std::int64_t size() const { return size_; }
    /// One past its highest number; 0 if it is empty.
    std::int64_t end() const { return ranges_->empty() ? 0 : ranges_->back().end; }
    /// From its lowest number to its highest.
    SequenceSet hull() const;
    SequenceSet operator-(const SequenceSet& other) const;
    SequenceSet operator&(const SequenceSet& other) const { return *this - (*this - other); }

private:
    void add(Range range);

    /// Shared by its copies, and changed only while it is made.
    std::shared_ptr<SpillList<Range>> ranges_ = std::make_shared<SpillList<Range>>();
    std::int64_t size_ = 0;
};

} // namespace takt
