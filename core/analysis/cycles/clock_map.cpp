#include "core/analysis/cycles/clock_map.h"

#include <cmath>

namespace takt {

ClockMap::Piece ClockMap::pieceAt(Nanos time) const {
    constexpr Nanos latest = std::numeric_limits<Nanos>::max();
    // In usual intervals: the longest gap that is bridged, and how far the ends reach.
    constexpr double longestGap = 8.5;
    constexpr double reach = 2;
    if (interval_ == 0) {
        return {line_, slope_, 0, latest, true};
    }
    if (points_.size() < 2) {
        return {.last = latest};
    }
    const std::size_t next = std::clamp<std::size_t>(
        points_.firstWhere([&](const Point& each) { return each.time > time; }), 1,
        points_.size() - 1);
    const Point before = points_.at(next - 1);
    const Point after = points_.at(next);
    const auto apart = static_cast<double>(std::max<Nanos>(after.time - before.time, 1));
    const auto beyond = static_cast<double>(std::max(before.time - time, time - after.time));
    const auto usual = static_cast<double>(interval_);
    return {before, static_cast<double>(Int128{after.offset} - before.offset) / apart,
            beyond > 0 ? time : before.time, beyond > 0 ? time : after.time,
            before.stretch == after.stretch && apart <= longestGap * usual &&
                beyond <= reach * usual};
}

void ClockMap::convert(std::span<Nanos> times) const {
    Piece piece{.last = -1};
    for (Nanos& time : times) {
        if (time == missing) {
            continue;
        }
        if (time < piece.first || time > piece.last) [[unlikely]] {
            piece = pieceAt(time);
        }
        const double drift =
            std::clamp(static_cast<double>(time - piece.from.time) * piece.slope, -0x1p61, 0x1p61);
        const auto rounded = static_cast<Nanos>(drift + std::copysign(0.5, drift));
        time = piece.known ? usableTime(Int128{time} + piece.from.offset + rounded) : missing;
    }
}

} // namespace takt
