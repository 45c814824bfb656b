#include "core/analysis/cycles/grid_fit.h"

#include <algorithm>
#include <cmath>

namespace takt {
namespace {

constexpr std::size_t cyclesToSettle = 8;

} // namespace

GridFit::GridFit(const CycleShape& shape, SampleWriter* points)
    : shape_(shape), points_(points), fit_(static_cast<Nanos>(std::min(shape.cycleNs, 0x1p62))) {}

void GridFit::add(Nanos time, std::int64_t frame, double cycles) {
    const Point point{time, frame, cycle_ += cycles};
    if (!kept_ || agree(*kept_, point)) {
        leaveOutStrays();
        keep(point, !kept_);
        return;
    }
    if (!strays_.empty() && !agree(strays_.front(), point)) {
        leaveOutStrays();
    }
    strays_.push_back(point);
    if (strays_.size() == cyclesToSettle) {
        slip();
    }
}

void GridFit::addSteady(std::span<const Nanos> times) {
    fit_.addSuccessive(times);
    kept_ = Point{.time = times.back(), .cycle = cycle_ += static_cast<double>(times.size())};
}

std::optional<double> GridFit::finish() {
    // Two may agree by chance, and one is better seen against the grid that it left.
    strays_.size() > 2 ? slip() : leaveOutStrays();
    fit_.endSegment();
    return fit_.period();
}

bool GridFit::agree(const Point& earlier, const Point& later) const {
    const double cycles = later.cycle - earlier.cycle;
    const double off = static_cast<double>(later.time - earlier.time) - cycles * shape_.cycleNs;
    return cycles >= 1 && std::abs(off) <= shape_.slipNs + (cycles - 1) * shape_.cycleErrorNs;
}

void GridFit::keep(const Point& point, bool afresh) {
    fit_.add(point.time, afresh ? 0 : point.cycle - kept_->cycle);
    kept_ = point;
    tell(point, afresh ? Use::afresh : Use::kept);
}

void GridFit::tell(const Point& point, Use use) {
    if (points_ != nullptr) {
        points_->add(point.time, Mark{point.frame, use}.packed(),
                     use == Use::afresh ? 0 : std::llround(point.cycle - cycleTold_));
        cycleTold_ = point.cycle;
    }
}

void GridFit::leaveOutStrays() {
    for (const Point& point : strays_) {
        tell(point, Use::leftOut);
    }
    strays_.clear();
}

void GridFit::slip() {
    fit_.endSegment();
    for (const Point& point : strays_) {
        keep(point, &point == strays_.data());
    }
    strays_.clear();
}

} // namespace takt
