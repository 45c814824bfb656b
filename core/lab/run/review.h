#pragma once

#include "core/lab/plan/plan.h"
#include "core/model/progress.h"

namespace takt::lab {

/// The code of the notice that fails a run whose offload holds nothing.
inline constexpr std::string_view launchTimeIgnored = "launch_time_ignored";
/// The code of the notice that a period does not suit taprio's cycle.
inline constexpr std::string_view periodOffCycle = "period_off_cycle";

/// Notes what in a run's set-up will not do what its plan seems to mean.
void reviewSetUp(const Cell& cell, Run& run);

/// Measures a run of probes that has ended, and says what its results show to have gone wrong. It
/// needs only what is stored, so it can be done later. If it throws, the run is as it was.
void analyse(RunData& data, const Progress& progress);

} // namespace takt::lab
