#pragma once

#include "core/measure/measure.h"

namespace takt {

/// Each cycle's time minus its place on the fitted grid, to the nearest ns. The recipe is that of
/// a period deviation.
Measured measureTimeIntervalError(const TrackReader& track, const Recipe& recipe,
                                  const Progress& progress);

} // namespace takt
