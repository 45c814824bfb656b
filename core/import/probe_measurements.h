#pragma once

#include "core/analysis/stream_tracks.h"
#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

/// Replaces the run's measurements with all that its probes' tracks and their observers allow.
/// Each stream's main measurement comes first.
void measureProbeStreams(RunData& data, const Progress& progress = {});

/// A stream's main measurement, not yet measured: its period deviation where it was best seen, or
/// its wake-up latency if it has no frames.
Measurement mainMeasurement(const Tracks& tracks, const StreamTracks& own);

} // namespace takt
