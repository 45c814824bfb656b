// What a tap can tell of PTP. docs/ptp.md has the arithmetic.
#pragma once

#include "core/model/findings.h"
#include "core/model/progress.h"

namespace takt {

/// Turns the findings' PTP messages into samples and reports. Returns a track of network time for
/// each domain whose master's time is known, the lowest first.
Tracks followPtp(Findings& findings, const Tracks& streams, Notices& notices,
                 const Progress& progress);

} // namespace takt
