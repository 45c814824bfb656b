#pragma once

#include "core/workbench/workbench.h"

namespace takt {

/// Writes every sample as CSV, a warm-up that the user left out too, and returns how many. If it
/// fails or is cancelled, an old file of that name is left as it was.
std::int64_t exportSamples(const Workbench& workbench, const Picked& picked,
                           const std::string& path, const Progress& progress = {});

} // namespace takt
