#pragma once

#include "core/analysis/reduce/stability.h"
#include "core/tables/table.h"
#include "core/workbench/series.h"

namespace takt {

/// Why it has no MTIE and TDEV; null if it has.
const char* whyNoStability(const Measurement& measurement);

/// Of what Workbench::loadTimeErrors gives. Throws InputError if it has too few samples in a row.
Stability stabilityOf(const Series& series, const Progress& progress);

/// What was taken off the samples, and where they are parted.
std::vector<std::string> stabilityNotes(const Measurement& measurement, const Stability& stability);
Table stabilityTable(const Measurement& measurement, const Stability& stability);

} // namespace takt
