#pragma once

#include "core/analysis/cycles/clock_map.h"
#include "core/network/ptp/exchanges.h"

namespace takt::ptp {

/// A master's time against the capture's, from its Syncs: where a clock stepped, and the line that
/// neither a step nor a stray Sync has moved.
class MasterTime {
public:
    struct Step {
        /// The first Sync after it.
        Sync at;
        double sizeNs = 0;
    };

    /// Of two or more.
    explicit MasterTime(const SpillList<Sync>& syncs);

    double slopePpm() const { return slope_ * 1e6; }
    /// A Sync's distance from the line, which is that of the longest stretch between steps.
    Int128 errorOf(const Sync& sync) const;
    const SpillList<Step>& steps() const { return steps_; }
    /// Without the stray ones.
    const SpillList<ClockMap::Point>& points() const { return points_; }
    ClockMap clockMap() const;
    /// How far a time between two Syncs may be off.
    Nanos uncertainty() const { return uncertainty_; }

private:
    void sortOut(const SpillList<Sync>& syncs);
    void fitLine();

    Nanos interval_ = 1;
    double slope_ = 0;
    ClockMap::Point origin_;
    double interceptNs_ = 0;
    Nanos uncertainty_ = 0;
    SpillList<Step> steps_;
    SpillList<ClockMap::Point> points_;
};

} // namespace takt::ptp
