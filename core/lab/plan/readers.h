// The parts of a plan. Each is read through the tables that override it.
#pragma once

#include "core/lab/plan/plan.h"
#include "core/lab/plan/plan_keys.h"
#include "core/lab/plan/section.h"

namespace takt::lab {

inline constexpr Nanos day = 86'400 * nanosPerSecond;

/// What a plan's cells have taken of its limits.
struct CellBudget {
    std::size_t cells = 0;
    std::size_t bytes = 0;
    /// The size of the settings of each cell that is being made.
    std::size_t bytesEach = 0;

    /// Fails at that key if so many more would not fit.
    void check(std::size_t more, const Section& section, std::string_view key) const;
};

DevicePlan readDevice(const std::string& name, const Section& section);
Tuning readTuning(const Section& section);

/// `whole` is the plan as one cell sees it; `plan` has only its devices so far.
void readTest(const Section& whole, const Plan& plan, Cell& cell);
ObservePlan readObserve(const Section& whole, const Plan& plan);
/// Its limits, tracing and counters.
void readWatching(const Section& whole, Cell& cell);
/// `plan` has its cells.
std::optional<Schedule> readSchedule(const Section& section, const Plan& plan);
LoadPlan readLoad(const Section& whole, const Plan& plan);
/// A cell for each point of the sweep, with its cycles counted. Adds to `used` the keys that had
/// something to change.
std::vector<Cell> sweep(const Section& whole, const Cell& base, const CellBudget& budget,
                        std::set<std::string>& used);

std::vector<std::string_view> deviceNames(const Plan& plan);
void needInterface(const Section& section, std::string_view key, const DevicePlan& device);

} // namespace takt::lab
