#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/measurement.h"

namespace takt {

/// Null for samples so few that they are soon measured again.
std::shared_ptr<const Outline> outlineOf(const Samples& samples, const Progress& progress = {});

/// Fit only for a plot of the whole against time or frames, and with `counts` for a histogram or
/// percentiles.
Samples samplesOf(const Outline& outline);

} // namespace takt
