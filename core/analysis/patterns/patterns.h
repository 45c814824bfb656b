#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/measurement.h"

namespace takt {

/// The largest first. docs/causes.md has the method, and how often it is right.
std::vector<Pattern> findPatterns(const Samples& samples, Metric metric,
                                  const Progress& progress = {});

} // namespace takt
