#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

#include "core/tables/table_text.h"
#include <span>

namespace takt {

inline constexpr const char* differentMetricsNote =
    "These runs measure different quantities, so their values do not compare.";

/// CSV and TSV are for programs, which need one unit whatever the values.
enum class TableUnits { suited, nanoseconds };

inline TableUnits unitsFor(TableFormat format) {
    return isData(format) ? TableUnits::nanoseconds : TableUnits::suited;
}

/// A column for each run. The first five rows are those of study A's table; loss stands below
/// them, because dropped frames make the statistics look better. Round trips start as study B's
/// does. With a baseline, each other run is followed by its difference from that, and its ratio to
/// it.
Table comparisonTable(std::span<const Picked> runs, std::optional<std::size_t> baseline = {},
                      TableUnits units = TableUnits::suited);

/// The headline statistics with a row for each run, for more runs than fit side by side.
Table overviewTable(std::span<const Picked> runs, std::optional<std::size_t> baseline = {});

/// What a run is judged by: the max of a latency, and peak-to-peak of a deviation.
std::optional<double> judgedStatistic(const Measurement& measurement);

/// Each run's label, with its id added where two would read the same.
/// `names`, here and below, are one for each run, in place of their own.
std::vector<std::string> distinctLabels(std::span<const Picked> runs,
                                        std::span<const std::string> names = {});

/// "Period deviation", or "Period deviation / Wake-up latency" if the runs' metrics differ.
std::string metricTitles(std::span<const Picked> runs);

/// Each origin's caveat once, and a warning if the metrics differ or another stream lost frames.
std::vector<std::string> comparisonNotes(std::span<const Picked> runs,
                                         std::span<const std::string> names = {});

/// Why the runs may not be comparable; then the warnings of each and of its picked measurement,
/// under the run's name.
std::vector<std::string> warningsAbout(std::span<const Picked> runs);

} // namespace takt
