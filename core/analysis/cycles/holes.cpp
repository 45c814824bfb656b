#include "core/analysis/cycles/holes.h"

#include <algorithm>

namespace takt {

void Holes::open(std::int64_t first, std::int64_t end) {
    if (first < end) {
        const bool lowest = !ranges_.empty() && first < ranges_.front().first;
        ranges_.insert(lowest ? ranges_.begin() : ranges_.end(), {first, end});
        size_ += end - first;
    }
    while (ranges_.size() > mostRemembered) {
        forgottenBelow_ = std::max(forgottenBelow_, ranges_.front().end);
        ranges_.pop_front();
    }
}

std::deque<Holes::Range>::const_iterator Holes::find(std::int64_t number) const {
    const auto range = std::ranges::partition_point(
        ranges_, [&](const Range& each) { return each.end <= number; });
    return range != ranges_.end() && range->first <= number ? range : ranges_.end();
}

bool Holes::contains(std::int64_t number) const {
    return find(number) != ranges_.end();
}

bool Holes::fill(std::int64_t number) {
    const auto range = find(number);
    if (range == ranges_.end()) {
        return false;
    }
    --size_;
    const Range before{range->first, number};
    const Range after{number + 1, range->end};
    auto at = ranges_.erase(range);
    for (const Range& part : {after, before}) {
        if (part.first < part.end) {
            at = ranges_.insert(at, part);
        }
    }
    return true;
}

} // namespace takt
