#include "core/analysis/samples/sequence_set.h"

#include <algorithm>

namespace takt {

SequenceSet::SequenceSet(std::vector<Range> ranges) {
    std::ranges::sort(ranges, {}, &Range::first);
    for (const Range& range : ranges) {
        if (!ranges_.empty() && range.first <= ranges_.back().end) {
            ranges_.back().end = std::max(ranges_.back().end, range.end);
        } else {
            ranges_.push_back(range);
        }
    }
}

std::int64_t SequenceSet::size() const {
    std::int64_t count = 0;
    for (const Range& range : ranges_) {
        count += range.end - range.first;
    }
    return count;
}

bool SequenceSet::contains(std::int64_t number) const {
    const auto after = std::ranges::upper_bound(ranges_, number, {}, &Range::end);
    return after != ranges_.end() && after->first <= number;
}

SequenceSet SequenceSet::hull() const {
    return ranges_.empty() ? *this : SequenceSet({{ranges_.front().first, ranges_.back().end}});
}

SequenceSet SequenceSet::operator-(const SequenceSet& other) const {
    SequenceSet rest;
    auto cut = other.ranges_.begin();
    for (Range range : ranges_) {
        for (; cut != other.ranges_.end() && cut->first < range.end; ++cut) {
            if (cut->first > range.first) {
                rest.ranges_.push_back({range.first, cut->first});
            }
            range.first = std::max(range.first, cut->end);
            if (cut->end > range.end) {
                break;
            }
        }
        if (range.first < range.end) {
            rest.ranges_.push_back(range);
        }
    }
    return rest;
}

} // namespace takt
