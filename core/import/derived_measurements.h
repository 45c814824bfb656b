#pragma once

#include "core/import/import_options.h"
#include "core/model/findings.h"
#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

/// Adds the tracks and measurements of what a capture's protocols say, after those of its streams.
void addFindings(RunData& data, Findings findings, const ImportOptions& options,
                 const Progress& progress);

} // namespace takt
