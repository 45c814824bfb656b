#pragma once

#include "core/measure/measure.h"

namespace takt {

/// Measures any stream. If it is not periodic and no period was given, the summary says so, and
/// its period and statistics mean nothing. For `grid`, see walkCycles.
Measured measurePeriodDeviation(const TrackReader& track, const Recipe& recipe,
                                const Progress& progress, Samples* grid = nullptr);

} // namespace takt
