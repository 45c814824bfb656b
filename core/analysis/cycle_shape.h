#pragma once

#include "core/analysis/stream_frames.h"

namespace takt {

/// An interval of more than this many periods is a pause.
inline constexpr double pausePeriods = 10;

/// What "periodic" asks of a stream's cycle intervals.
struct Regularity {
    static constexpr std::int64_t fewestFrames = 10;
    /// How far from their median the regular ones may be, as a share of it.
    static constexpr double tolerance = 0.25;

    static constexpr bool enough(std::int64_t regular, std::int64_t all) {
        return all > 0 && regular * 10 >= all * 7;
    }
};

/// A first look at a stream, which the exact pass over it needs.
struct CycleShape {
    /// A gap at least this long starts a burst. Empty if every frame is a cycle.
    std::optional<Nanos> burstGap;
    std::int64_t framesPerCycle = 1;
    /// Close to the period if the intervals are regular; else merely a typical one.
    double cycleNs = 1;
    bool regular = false;
    /// The mean time for one step of the counter.
    std::optional<double> frameNs;
};

/// Looks at up to 131,072 frames from the middle of the stream. Where both single frames and
/// bursts make regular cycles, a given period decides between them.
CycleShape findCycleShape(const StreamFrames& frames, std::optional<double> givenPeriodNs);

} // namespace takt
