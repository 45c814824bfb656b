// A run's frames against a gate schedule and its shapers. docs/gates.md has the rules.
#pragma once

#include "core/analysis/cycles/gated_frames.h"
#include "core/measure/verdict/verdict.h"
#include "core/network/gates/gate_options.h"

namespace takt {

/// Nothing that was given or stored tells the link's rate.
class UnknownLinkRate : public InputError {
public:
    using InputError::InputError;
};

struct GateFinding {
    /// Its time is since the run's first frame.
    GatedFrame frame;
    std::size_t track = 0;
};

struct GateClass {
    static constexpr std::size_t foldedBins = 1000;

    int number = 0;
    std::vector<int> priorities;
    GateWindows gate;
    GateCounts counts;
    std::optional<Nanos> leastMargin;
    /// With a shaper: its slope, and the least that a frame came after its credit was back.
    std::optional<std::int64_t> idleSlopeKbit;
    std::optional<Nanos> leastCreditMargin;
    /// For the frames that start in each equal part of the cycle and are no violation: from the
    /// first start to the last end.
    std::vector<Extent> folded;
};

struct GateCheck {
    static constexpr std::size_t mostWorst = 10'000;

    GateClock clock = GateClock::fit;
    /// No schedule was given, so its cycle and windows are those that the traffic shows.
    bool proposed = false;
    /// Else it has only shapers.
    bool hasGates = true;
    Nanos base = 0;
    Nanos cycle = 1;
    std::optional<std::int64_t> linkRate;
    Nanos uncertainty = 0;
    /// Of a fit: how much faster the schedule's clock runs.
    std::optional<double> ppm;
    std::vector<GateClass> classes;
    GateCounts counts;
    /// Those of the uncertain frames that have no time on the schedule's clock.
    std::int64_t framesWithoutTime = 0;
    /// Of other ports and of the other direction.
    std::int64_t framesLeftOut = 0;
    /// Each violation and missed window, in time order, and the worst of them first.
    SpillList<GateFinding> findings;
    std::vector<GateFinding> worst;
    /// By track.
    std::vector<std::string> names;
    Notices notices;
    /// The run's first frame, and how its main stream's times become the schedule's.
    Nanos start = 0;
    std::shared_ptr<const ClockMap> mainClock;
    Nanos mainShift = 0;

    Verdict::Result result() const;
    /// Of the whole or of a class. Empty if none were found, but some could not have been.
    std::optional<std::int64_t> missedWindowsIn(const GateCounts& part) const;
};

std::string_view outcomeKey(GateOutcome outcome);

/// Of a capture, or of a plan's run under taprio. Throws InputError if it is neither, or if the
/// options do not suit it.
GateCheck checkGates(const Run& run, const Tracks& tracks, const GateOptions& options,
                     const Progress& progress = {});

} // namespace takt
