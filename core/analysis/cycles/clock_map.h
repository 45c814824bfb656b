#pragma once

#include "core/model/spill/spill_list.h"
#include "core/model/time.h"

#include <span>

namespace takt {

/// From one clock's times to another's: by a straight line, or between points at which both are
/// known.
class ClockMap {
public:
    struct Point {
        Nanos time = 0;
        /// The other clock, less that time.
        Nanos offset = 0;
        /// It changes where a clock stepped.
        std::int64_t stretch = 0;
    };

    /// The other clock is so far ahead at `origin`, and runs so much faster.
    explicit ClockMap(Nanos offset = 0, Nanos origin = 0, double ppm = 0)
        : line_{origin, offset}, slope_(ppm / 1e6) {}
    /// In time order. A time across a step, or far from any point, cannot be converted.
    ClockMap(SpillList<Point> points, Nanos usualInterval)
        : points_(std::move(points)), interval_(usualInterval) {}

    /// Those that cannot be converted become `missing`. It is quickest in time order.
    void convert(std::span<Nanos> times) const;
    Nanos converted(Nanos time) const {
        convert({&time, 1});
        return time;
    }

private:
    /// It holds from one time to another.
    struct Piece {
        Point from;
        double slope = 0;
        Nanos first = 0;
        Nanos last = 0;
        bool known = false;
    };

    Piece pieceAt(Nanos time) const;

    Point line_;
    double slope_ = 0;
    SpillList<Point> points_;
    Nanos interval_ = 0;
};

} // namespace takt
