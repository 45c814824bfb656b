#include "core/analysis/samples/breaks.h"

#include "core/analysis/cycles/holes.h"

namespace takt {

void BreakLog::add(const Break& found, std::int64_t index) {
    held_.push_back({found, index - (found.kind == EventKind::loss ? found.count : 0), index});
    if (held_.size() > 2 * Holes::mostRemembered) {
        releaseOldest();
    }
}

void BreakLog::takeBack(std::int64_t index) {
    auto each = std::ranges::upper_bound(held_, index, {}, &Held::index);
    // One frame may end a pause as well as the loss.
    while (each != held_.end() && each->found.kind != EventKind::loss &&
           std::next(each) != held_.end() && std::next(each)->index == each->index) {
        ++each;
    }
    if (each != held_.end() && each->firstLost <= index) {
        --each->found.count;
    }
}

void BreakLog::settle() {
    while (!held_.empty()) {
        releaseOldest();
    }
}

std::shared_ptr<const Breaks> BreakLog::finish() {
    settle();
    return breaks_;
}

void BreakLog::releaseOldest() {
    auto [oldest, firstLost, index] = held_.front();
    held_.pop_front();
    if (oldest.kind == EventKind::loss && oldest.count <= 0) {
        oldest.kind = EventKind::reordered;
        oldest.count = index - firstLost;
    }
    breaks_ = breaks_ ? breaks_ : std::make_shared<Breaks>();
    breaks_->all.add(oldest);
    if (oldest.kind == EventKind::loss) {
        breaks_->lossTimes.add(oldest.time - oldest.interval / 2);
    }
}

} // namespace takt
