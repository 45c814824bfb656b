#pragma once

#include "core/measure/measure.h"

namespace takt {

/// How many samples have each value, from the lowest up.
using Bins = std::vector<std::pair<Nanos, std::int64_t>>;

/// From a track of `value` and `count`.
Bins binsIn(const TrackReader& track);

/// Follows a recipe of Readings.
Measured measureReadings(const TrackReader& track, const Recipe& recipe, const Progress& progress);

} // namespace takt
