#pragma once

#include "core/lab/plan/plan.h"

namespace takt::lab {

/// The code of the notice that fails a run whose offload holds nothing.
inline constexpr std::string_view launchTimeIgnored = "launch_time_ignored";

/// Warns of what a measured run's statistics would otherwise hide, and fails it if its capture
/// cannot have been where the frames were.
void review(const Cell& cell, Run& run);

} // namespace takt::lab
