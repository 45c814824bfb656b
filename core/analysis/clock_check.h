#pragma once

#include "core/analysis/samples.h"
#include "core/model/measurement.h"

namespace takt {

/// Why the two clocks behind these one-way delays are evidently not the same, if they are not.
std::vector<std::string> clockWarnings(const Samples& delays, const Statistics& statistics);

bool isClockWarning(const std::string& warning);

} // namespace takt
