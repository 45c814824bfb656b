#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/measurement.h"
#include "core/model/progress.h"

namespace takt {

/// Raise this with any change that could alter a result: stored summaries are then made again.
inline constexpr int analysisVersion = 3;

struct Measured {
    Summary summary;
    Samples samples;
};

/// Follows a recipe and its adjustment, chunk by chunk. A probe's warm-up is left out.
Measured measure(const Tracks& recorded, Metric metric, const Recipe& recipe,
                 const Progress& progress = {});

/// Gives a measurement all that is kept of it: its summary, with any patterns, and its outline.
Samples summarise(const Tracks& tracks, Measurement& measurement, const Progress& progress = {});

/// Replaces a measurement's adjustment, and its summary to match.
void readjust(const Tracks& tracks, Measurement& measurement, const Adjustment& adjustment,
              const Progress& progress = {});

} // namespace takt
