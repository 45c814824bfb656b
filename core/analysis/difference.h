#pragma once

#include "core/analysis/measure.h"

namespace takt {

/// One time minus another in the same row, for each row that has both.
Measured measureDifference(const TrackReader& track, const Recipe& recipe,
                           const Progress& progress);

} // namespace takt
