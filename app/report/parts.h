// The parts of a report of runs.
#pragma once

#include "app/report/report.h"
#include "core/network/network.h"

namespace takt {

/// What fits the width of a page.
inline constexpr std::size_t mostReportColumns = 6;

struct ReportedRuns {
    const Workbench& workbench;
    std::span<const Picked> all;
    /// Those that are measured, and the baseline's position among them.
    std::vector<Picked> measured;
    std::optional<std::size_t> baseline;
};

/// Set for a capture of several streams.
std::optional<Network> networkOf(const Workbench& workbench, const Run& run);
/// In UTC. Empty if the source does not say, or its clock was never set.
std::optional<std::string> timeOfCapture(const Workbench& workbench, const Picked& picked);

/// The verdict on them all, and what each showed.
void addSummary(Report& report, const ReportedRuns& runs);
void addLimits(Report& report, const ReportedRuns& runs);
void addFigures(Report& report, const ReportedRuns& runs, const Progress& progress);

} // namespace takt
