#pragma once

#include "core/lab/plan/plan.h"

#include <span>

namespace takt::lab {

/// What is to be done of a campaign.
struct Agenda {
    /// When it was first started.
    std::string campaign;
    /// In the order of running.
    std::vector<Cell> cells;
    /// Complete runs from before, which stand.
    std::vector<Run> kept;
};

/// Goes on with the latest campaign of this plan among `earlier`, or starts one if there is none.
/// Neighbours in the plan that need the same kernels and the same of the user stay together. Among
/// them each repeat is done before the next, so that drift does not pass for a difference, and
/// within a repeat the order is the plan's or, if it says so, shuffled.
Agenda makeAgenda(const Plan& plan, std::span<const Run> earlier, std::uint32_t seed);

} // namespace takt::lab
