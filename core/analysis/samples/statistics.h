#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/measurement.h"
#include "core/model/progress.h"

namespace takt {

/// Exact, from every sample, in memory that does not grow with their number.
Statistics statistics(const Samples& samples, const Progress& progress = {});

/// How many samples lie from `low` to `high`, both included.
std::int64_t countBetween(const Samples& samples, double low, double high);
std::int64_t countAbove(const Samples& samples, Nanos limit);

} // namespace takt
