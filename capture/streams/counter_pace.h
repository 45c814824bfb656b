// What the frames' times say of a counter that has passed its trial.
#pragma once

#include "core/model/tracks/track.h"

namespace takt {

// Each takes a track in the form of flow_rows.h, whose every row has a sequence.

/// Whether the field ever moved by a part of a step, and the time by as much. Its sender then
/// writes a clock there, and a stall would pass for loss.
bool followsTheClock(const TrackReader& track, const Counter& counter);

/// Whether the frames after most gaps in the count came at the usual interval. Loss takes time, so
/// the values that are left out may have gone to other streams.
bool skipsOnTime(const TrackReader& track, const Counter& counter);

/// Where a count of samples wraps: at their rate, unless the count shows otherwise.
std::int64_t wrapOfSampleCount(const TrackReader& track, std::int64_t step, std::int64_t highest);

} // namespace takt
