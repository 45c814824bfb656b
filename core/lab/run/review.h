#pragma once

#include "core/lab/plan/plan.h"

namespace takt::lab {

/// Warns of what a measured run's figures would otherwise hide, and fails it if its capture
/// cannot have been where the frames were.
void review(const Cell& cell, Run& run);

} // namespace takt::lab
