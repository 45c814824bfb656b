#pragma once

#include "core/analysis/measure.h"

namespace takt {

/// Follows a recipe that has `readings`.
Measured measureReadings(const TrackReader& track, const Recipe& recipe, const Progress& progress);

} // namespace takt
