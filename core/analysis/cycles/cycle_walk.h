#pragma once

#include "core/analysis/cycles/cycle_shape.h"
#include "core/analysis/samples/samples.h"
#include "core/model/measurement.h"

namespace takt {

/// What a pass needs to know, and only a pass can tell exactly.
struct Periods {
    double nominalNs = 1;
    double fittedNs = 1;

    /// A longer interval is a pause.
    Nanos pauseAfter() const {
        return static_cast<Nanos>(std::min(pausePeriods * nominalNs, 0x1p62));
    }
};

/// What one pass over every frame of a stream finds.
struct CycleWalk {
    /// Each cycle's interval, less the cycles that were lost in it.
    Samples samples;
    /// The counts, the fitted period, the longest interval and the timestamps' resolution.
    Summary summary;
    /// Some samples rest on the periods that the pass was given.
    bool usedPeriods = false;
    /// Any pause threshold from the first up to the second would have given the same result.
    Nanos longestUnpaused = 0;
    Nanos shortestPause = std::numeric_limits<Nanos>::max();
    /// From the start of one cycle to that of the next.
    Nanos longestCycle = 0;
    /// Frames whose time was before the one ahead of them in the track.
    std::int64_t stepsBack = 0;
    std::int64_t stuckFrames = 0;
    bool counterIsClock = false;

    /// These are times of frames.
    Nanos last = missing;
    Nanos beforeLongest = missing;
    Nanos firstRestart = missing;
    Nanos firstStuck = missing;
};

/// For `grid`, see GridFit.
CycleWalk walkCycles(const StreamFrames& frames, const CycleShape& shape, const Periods& periods,
                     const Progress& progress, SampleWriter* grid = nullptr);

} // namespace takt
