#pragma once

#include "core/analysis/measure.h"

namespace takt {

/// Each cycle's time minus its place on the fitted grid, to the nearest ns. The recipe is that of
/// a period deviation.
Measured measurePhaseError(const TrackReader& track, const Recipe& recipe,
                           const Progress& progress);

} // namespace takt
