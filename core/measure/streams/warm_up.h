#pragma once

#include "core/model/measurement.h"
#include "core/model/tracks/track.h"

namespace takt {

/// The same tracks in the same places, without the rows of each probe's warm-up cycles.
Tracks withoutWarmUp(const Tracks& tracks);

/// The same, without a further stretch at the start of the recipe's stream, which began at `start`.
Tracks withoutStart(const Tracks& tracks, const Recipe& recipe, Nanos start, Nanos stretch);

/// The track without what came over `stretch` after its capture began, or else after its first row.
std::shared_ptr<const TrackReader> withoutEnd(const std::shared_ptr<const TrackReader>& track,
                                              std::string_view timeColumn, Nanos stretch);

} // namespace takt
