#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

/// If the run is a wake-up test of several threads, puts all of them together in front, as a
/// machine is only as good as its worst.
void poolThreads(RunData& data, const Progress& progress = {});

} // namespace takt
