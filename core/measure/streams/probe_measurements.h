#pragma once

#include "core/measure/streams/stream_tracks.h"
#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

/// Replaces the run's measurements with all that its probes' tracks and their observers allow.
/// Each stream's main measurement comes first.
void measureProbeStreams(RunData& data, const Progress& progress = {});

// These are not yet measured.

/// A client's round trip, a sender's period deviation where it was best seen, or the wake-up
/// latency of a stream that has no frames.
Measurement mainMeasurement(const Tracks& tracks, const StreamTracks& own);
Measurement wakeUpMeasurement(const StreamTracks& own, const std::string& name = "Wake-up latency");
Measurement streamMeasurement(const StreamTracks& own, const std::string& name, Metric metric,
                              Recipe recipe);

} // namespace takt
