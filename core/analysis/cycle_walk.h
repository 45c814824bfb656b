#pragma once

#include "core/analysis/cycle_shape.h"
#include "core/analysis/samples.h"
#include "core/model/measurement.h"

namespace takt {

/// What one pass over every frame of a stream finds.
struct CycleWalk {
    /// The cycle intervals that enter the deviation.
    Samples samples;
    /// The counts, the fitted period, the longest interval and the stamps' step.
    Summary summary;
    /// Any pause threshold from the first up to the second would have given the same result.
    Nanos longestUnpaused = 0;
    Nanos shortestPause = std::numeric_limits<Nanos>::max();
    /// Frames whose time was before the one ahead of them in the track.
    std::int64_t stepsBack = 0;
};

/// An interval longer than `pauseAfter` is a pause. `grid`, if given, gets a row for each point of
/// the fit. Its value is the cycles since the one before, or 0 with the frame's number negated
/// where the fit starts afresh.
CycleWalk walkCycles(const StreamFrames& frames, const CycleShape& shape, Nanos pauseAfter,
                     const Progress& progress, SampleWriter* grid = nullptr);

} // namespace takt
