// What recurs in a run.
#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

/// Only where something known of the run has the same interval.
std::optional<std::string> likelyCause(const Pattern& pattern, const Run& run,
                                       const Measurement& own);

/// No rows if there are no patterns.
Table patternTable(const Run& run, const Measurement& own);

} // namespace takt
