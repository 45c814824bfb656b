// What a tap can tell of PTP. docs/ptp.md has the arithmetic.
#pragma once

#include "core/model/findings.h"
#include "core/model/progress.h"

namespace takt {

/// Turns the findings' PTP messages into samples and reports. Returns the track of network time, or
/// null if no master's time is known.
std::shared_ptr<const TrackReader> followPtp(Findings& findings, const Tracks& streams,
                                             Notices& notices, const Progress& progress);

} // namespace takt
