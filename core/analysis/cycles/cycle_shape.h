#pragma once

#include "core/analysis/cycles/moves.h"

#include <cmath>

namespace takt {

/// An interval of more than this many periods is a pause.
inline constexpr double pausePeriods = 10;

/// A first look at a stream, which the exact pass over it needs.
struct CycleShape {
    /// A gap at least this long starts a burst. Empty if every frame is a cycle.
    std::optional<Nanos> burstGap;
    std::int64_t framesPerCycle = 1;
    /// Most cycles have just so many frames, so the counter tells which cycle a frame is of.
    bool even = true;
    /// From one frame to the next within a burst, and from its first to its last.
    double spacingNs = 0;
    double burstNs = 0;

    /// Close to the period if it has one; else merely a typical interval.
    double cycleNs = 1;
    /// Most of its intervals are alike.
    bool regular = false;
    /// They are not, but it keeps to a grid, or keeps a beat for much of its time.
    bool disturbed = false;
    /// On a grid, jitter alone makes intervals of up to so many periods. Otherwise it is 0.
    double widestJitter = 0;
    /// A cycle that is further than this from where the last one puts it is no part of the jitter.
    double slipNs = 0;
    /// How far `cycleNs` may be out.
    double cycleErrorNs = 0;

    /// The mean time for one step of the counter.
    std::optional<double> frameNs;
    /// By the times that its frames were meant to leave at.
    std::optional<double> intendedPeriodNs;

    /// How many cycles an interval spans, where no counter says. On a grid, jitter may be wider
    /// than half a period.
    double cyclesIn(double ns) const {
        const double cycles = ns / cycleNs;
        return (cycles >= 0.5 && cycles < 1.5) || (widestJitter > 0 && cycles < widestJitter)
                   ? 1
                   : std::round(cycles);
    }
};

/// What is known of a stream besides its frames.
struct ShapeHints {
    /// Where both single frames and bursts make regular cycles, this decides between them.
    std::optional<double> periodNs;
    bool framePerCycle = false;
};

CycleShape findCycleShape(const StreamFrames& frames, const ShapeHints& hints);

} // namespace takt
