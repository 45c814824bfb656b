#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

inline constexpr const char* differentMetricsNote = "These runs measure different things.";

/// A column for each run. The first five rows are those of study A's table; loss stands below
/// them, because dropped frames flatter the statistics. Round trips start as study B's does.
Table comparisonTable(std::span<const Picked> runs);

/// Each run's label, with its id added where two would read the same.
std::vector<std::string> distinctLabels(std::span<const Picked> runs);

/// "Period deviation", or "Period deviation / Wake-up latency" if the runs' metrics differ.
std::string metricTitles(std::span<const Picked> runs);

/// Each origin's caveat once, and a warning if the metrics differ or another stream lost frames.
std::vector<std::string> comparisonNotes(std::span<const Picked> runs);

/// The warnings of each run and of its picked measurement, under the run's name.
std::vector<std::string> warningsAbout(std::span<const Picked> runs);

} // namespace takt
