#include "core/tables/sample_tables.h"

#include "core/tables/definitions.h"

#include <fmt/core.h>

namespace takt {

Table worstTable(std::span<const Sample> worst, Metric metric) {
    Table table{
        .header = {"Rank", "Frame", "Time (s)", fmt::format("{} (ns)", metricTitle(metric))}};
    table.definitions = {{"Time (s)", "Since the first frame."},
                         {table.header[3], definitions::of(metric)}};
    for (const Sample& sample : worst) {
        const double seconds = static_cast<double>(sample.time) / nanosPerSecond;
        table.rows.push_back({Cell::count(std::ssize(table.rows) + 1), Cell::count(sample.frame),
                              Cell::number(seconds, formatFixed(seconds, 9)),
                              Cell::number(sample.ns, formatNumber(sample.ns, 1))});
    }
    return table;
}

Table streamTable(const Run& run, std::span<const OtherStream> others) {
    Table table{
        .header = {"Stream", "Port", "Frames", "Period", "Max − min", "Std. dev.", "Lost"},
        .definitions = {{"Port", "The capture interface or tap port, as the file numbers it."},
                        {"Period", definitions::period},
                        {"Max − min", definitions::range},
                        {"Std. dev.", definitions::stddev},
                        {"Lost", definitions::lost}}};
    for (const Measurement& each : run.measurements) {
        const Summary& summary = each.summary;
        table.rows.push_back({{each.name},
                              Cell::count(each.interface),
                              Cell::count(summary.frames),
                              Cell::duration(summary.periodNs),
                              Cell::duration(summary.statistics.range),
                              Cell::duration(summary.statistics.stddev),
                              Cell::trouble(summary.lost)});
    }
    for (const OtherStream& each : others) {
        table.rows.push_back({{each.name},
                              Cell::count(each.interface),
                              Cell::count(each.frames),
                              {"not periodic", Cell::Kind::unknown},
                              Cell::unknown(),
                              Cell::unknown(),
                              Cell::unknown()});
    }
    return table;
}

} // namespace takt
