#pragma once

#include "core/model/time.h"

#include <optional>
#include <span>

namespace takt {

/// Least squares of time on cycle number: one slope, with an intercept for each segment.
class PeriodFit {
public:
    /// Only what is left after `roughPeriod` is summed, so that a day's run keeps its precision.
    explicit PeriodFit(Nanos roughPeriod) : roughPeriod_(static_cast<double>(roughPeriod)) {}

    /// `cycles` is the distance from the point before; it is ignored at the start of a segment.
    void add(Nanos time, double cycles) {
        if (open_.count == 0) {
            open_.start = time;
        } else {
            open_.cycle += cycles;
        }
        const double x = open_.cycle;
        const double y = static_cast<double>(time - open_.start) - x * roughPeriod_;
        open_.count += 1;
        open_.x += x;
        open_.y += y;
        open_.xx += x * x;
        open_.xy += x * y;
    }

    /// The same for points that are each one cycle after the last, in a segment that has begun.
    void addSuccessive(std::span<const Nanos> times) {
        // The sum of y, and the sum of those sums, which weighs each y by its distance from the
        // end.
        double sum = 0;
        double sums = 0;
        double grid = open_.cycle * roughPeriod_;
        for (const Nanos time : times) {
            grid += roughPeriod_;
            sum += static_cast<double>(time - open_.start) - grid;
            sums += sum;
        }
        const auto count = static_cast<double>(times.size());
        const double before = open_.cycle;
        const double steps = count * (count + 1) / 2;
        open_.cycle += count;
        open_.count += count;
        open_.x += before * count + steps;
        open_.y += sum;
        open_.xx += before * before * count + 2 * before * steps + steps * (2 * count + 1) / 3;
        open_.xy += (open_.cycle + 1) * sum - sums;
    }

    void endSegment() {
        if (open_.count > 1) {
            spreadXx_ += open_.xx - open_.x * open_.x / open_.count;
            spreadXy_ += open_.xy - open_.x * open_.y / open_.count;
        }
        open_ = {};
    }

    /// From the segments that have been ended. Empty if they show no forward slope.
    std::optional<double> period() const {
        const double slope = spreadXx_ > 0 ? roughPeriod_ + spreadXy_ / spreadXx_ : 0;
        return slope >= 1 ? std::optional(slope) : std::nullopt;
    }

private:
    struct Segment {
        Nanos start = 0;
        double cycle = 0;
        double count = 0;
        double x = 0;
        double y = 0;
        double xx = 0;
        double xy = 0;
    };

    double roughPeriod_;
    Segment open_;
    double spreadXx_ = 0;
    double spreadXy_ = 0;
};

} // namespace takt
