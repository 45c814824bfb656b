#pragma once

#include "core/measure/measure.h"

namespace takt {

/// One time minus another of the same frame, for each frame that has both.
Measured measureDifference(const Tracks& tracks, const Recipe& recipe, const Progress& progress);

} // namespace takt
