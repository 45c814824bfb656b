#pragma once

#include "core/model/measurement.h"
#include "core/model/tracks/track.h"

namespace takt {

/// A recipe's track of readings and those pooled with it, as one. Rows are in order of time, or
/// else of cycle, and are numbered afresh.
std::shared_ptr<const TrackReader> pooledTrack(const Tracks& tracks, const Recipe& recipe);

} // namespace takt
