#pragma once

#include "core/model/run.h"
#include "core/monitor/digest.h"
#include "core/store/errors.h"

namespace takt {

/// Null unless a monitor made the run.
const Round* roundOf(const Run& run);

/// The run's main one, which a running run has yet to get. Empty unless its samples have times.
std::optional<Measurement> monitoredOf(const Run& run, const Tracks& tracks);

/// From its samples.
Digest digestAfresh(const Run& run, const Measurement& monitored, const Tracks& tracks,
                    const Progress& progress);

/// A warning that the history lacks the run.
std::string leftOut(const Run& run, const DamagedChunk& damage);

} // namespace takt
