#pragma once

#include "core/model/measurement.h"
#include "core/model/track.h"

namespace takt {

/// The same tracks in the same places, without the rows of each probe's warm-up cycles.
Tracks withoutWarmUp(const Tracks& tracks);

/// The same, without a further stretch at the start of the recipe's stream, which began at `start`.
Tracks withoutStart(const Tracks& tracks, const Recipe& recipe, Nanos start, Nanos stretch);

} // namespace takt
