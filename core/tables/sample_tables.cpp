#include "core/tables/sample_tables.h"

#include "core/tables/definitions.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {

Table worstTable(const WorstFrames& worst, const Measurement& measurement) {
    const Metric metric = measurement.metric;
    Table table{
        .header = {"Rank", "Frame", "Time (s)", fmt::format("{} (ns)", metricTitle(metric))}};
    table.definitions = {{"Time (s)", "Since the first frame."},
                         {table.header[3], definitions::of(metric)}};
    for (const Sample& sample : worst.samples) {
        const double seconds = static_cast<double>(sample.time) / nanosPerSecond;
        table.rows.push_back({Cell::count(std::ssize(table.rows) + 1), Cell::count(sample.frame),
                              measurement.backing() != Backing::order
                                  ? Cell::number(seconds, formatFixed(seconds, 9))
                                  : Cell::unknown(),
                              Cell::number(sample.ns, formatNumber(sample.ns, 1))});
    }
    if (!worst.responders.empty()) {
        table.header.emplace_back("Responder");
        for (std::size_t row = 0; const std::string& name : worst.responders) {
            table.rows.at(row++).push_back(name.empty() ? Cell::unknown() : Cell{name});
        }
    }
    return table;
}

namespace {

Table latencyTable(const Run& run) {
    Table table{.header = {"Measurement", "Metric", "Samples", "Min", "Mean", "Max", "Lost"}};
    for (const Measurement& each : run.measurements) {
        const Statistics& figures = each.summary.statistics;
        table.rows.push_back({{each.name},
                              {std::string(metricTitle(each.metric))},
                              Cell::count(figures.count),
                              Cell::duration(figures.min),
                              Cell::duration(figures.mean),
                              Cell::duration(figures.max),
                              Cell::trouble(each.summary.lost)});
    }
    return table;
}

} // namespace

Table streamTable(const Run& run, std::span<const OtherStream> others) {
    if (others.empty() && !std::ranges::all_of(run.measurements, &Measurement::hasCycles)) {
        return latencyTable(run);
    }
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
