#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

/// Its summaries were made by an earlier analysis.
bool isStale(const Run& run);

/// Measures a stored run by today's rules. What its importer said, and the user chose, stays.
void measureAgain(RunData& data, const Progress& progress = {});

} // namespace takt
