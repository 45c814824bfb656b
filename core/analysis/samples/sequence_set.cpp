#include "core/analysis/samples/sequence_set.h"

#include "core/model/spill/spill_sort.h"

#include <utility>

namespace takt {

void SequenceSet::add(Range range) {
    if (range.first < range.end) {
        ranges_->add(range);
        size_ += range.end - range.first;
    }
}

SequenceSet::SequenceSet(Range only) {
    add(only);
}

SequenceSet::SequenceSet(SpillList<Range> ranges) {
    sortBy(ranges, &Range::first);
    Range open = ranges.empty() ? Range{} : ranges.front();
    for (const Range range : ranges) {
        if (range.first > open.end) {
            add(std::exchange(open, range));
        }
        open.end = std::max(open.end, range.end);
    }
    add(open);
}

SequenceSet SequenceSet::hull() const {
    return ranges_->empty() ? *this : SequenceSet(Range{ranges_->front().first, end()});
}

SequenceSet SequenceSet::operator-(const SequenceSet& other) const {
    SequenceSet rest;
    SpillList<Range>::Reader cuts(*other.ranges_);
    std::size_t next = 0;
    for (Range range : *ranges_) {
        for (; next < other.ranges_->size() && cuts[next].first < range.end; ++next) {
            const Range cut = cuts[next];
            rest.add({range.first, cut.first});
            range.first = std::max(range.first, cut.end);
            if (cut.end > range.end) {
                break;
            }
        }
        rest.add(range);
    }
    return rest;
}

} // namespace takt
