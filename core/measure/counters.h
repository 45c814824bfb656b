// What the devices counted during a run, and their clocks' offsets, on the run's own time axis.
#pragma once

#include "core/analysis/reduce/trace.h"
#include "core/model/run.h"
#include "core/model/tracks/track.h"

namespace takt {

/// A device's track of counters has the columns `time` on the device's CLOCK_TAI, `seen` on the
/// workbench's clock, and those of `takt-probe counters`.
struct CounterCurve {
    enum class Kind { interrupts, traffic, drops, clockOffset };
    enum class Traffic { all, own, other };

    Kind kind = Kind::interrupts;
    std::string device;
    /// "softirqs", "real-time", "ptp4l".
    std::string name;
    /// Each at the end of its interval: a rate in a second, a count of drops, or ns.
    std::vector<TracePoint> points;
    /// Of traffic: whose frames it counts.
    Traffic traffic = Traffic::all;
};

/// Their times count from the first measured cycle of the run's first stream. Real-time traffic is
/// told from the rest only on a device that sends a stream.
/// `start` is the time of the first sample, which an observed run needs.
std::vector<CounterCurve> counterCurves(const Run& run, const Tracks& tracks, Nanos start);

} // namespace takt
