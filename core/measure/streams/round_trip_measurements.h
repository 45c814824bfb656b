#pragma once

#include "core/measure/streams/stream_tracks.h"
#include "core/model/measurement.h"
#include "core/model/progress.h"

namespace takt {

/// A client's round trip in the application, of all its responders, not yet measured.
Measurement wholeRoundTrip(const StreamTracks& own);

/// That one first; then the client's jitter, the parts of the trip, the trips between kernel and
/// hardware timestamps, and each responder of a group.
std::vector<Measurement> measureRoundTrips(const Tracks& tracks, const StreamTracks& own,
                                           const Progress& progress);

} // namespace takt
