#pragma once

#include "core/model/run.h"

namespace takt::format_1 {

/// Format 1 had one map of texts, and kept a run's place in its campaign in its tags. Gives the
/// run, which has its tags, the settings, provenance and place that they stood for.
void takeSetup(KeyValues setup, Run& run);

} // namespace takt::format_1
