#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

/// Adds the round trip of each measured stream of requests, such as ping's or SOME/IP's, whose
/// replies are another stream with the same counter.
void addRoundTrips(RunData& data, const Progress& progress);

} // namespace takt
