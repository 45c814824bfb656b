#include "core/tables/sample_tables.h"

#include "core/measure/definitions.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace takt {

TableCell packetCell(std::optional<std::int64_t> packet) {
    return packet ? TableCell::number(static_cast<double>(*packet), std::to_string(*packet))
                  : TableCell::unknown();
}

TableCell timeOfDayCell(Nanos time) {
    const std::optional<std::string> words = formatTimeOfDay(time);
    return words ? TableCell{*words} : TableCell::unknown();
}

Table worstTable(const WorstFrames& worst, const Measurement& measurement) {
    const Metric metric = measurement.metric;
    const std::string item = traitsOf(metric).itemNoun();
    // Every nanosecond still shows.
    const TimeUnit unit = unitFor(worst.samples.empty() ? 0 : std::abs(worst.samples[0].ns) / 10);
    const auto decimals = static_cast<int>(std::lround(std::log10(unit.ns)));
    const bool sinceStream = !worst.packets.empty() && !worst.sinceCapture;
    Table table{.header = {"Rank", capitalised(item),
                           sinceStream ? "Time in stream (s)" : "Time (s)",
                           fmt::format("{} ({})", metricTitle(metric), unit.symbol)}};
    table.definitions = {
        {table.header[2], worst.sinceCapture ? "Since the capture's first frame."
                                             : "Since the first " + item + " of this measurement."},
        {table.header[3], traitsOf(metric).definition}};
    for (const Sample& sample : worst.samples) {
        const double seconds = static_cast<double>(sample.time) / nanosPerSecond;
        table.rows.push_back(
            {TableCell::count(std::ssize(table.rows) + 1), TableCell::count(sample.frame),
             measurement.backing() != Backing::order
                 ? TableCell::number(seconds, formatFixed(seconds, 9))
                 : TableCell::unknown(),
             TableCell::number(sample.ns / unit.ns, decimals > 0
                                                        ? formatFixed(sample.ns / unit.ns, decimals)
                                                        : formatNumber(sample.ns, 1))});
    }
    if (!worst.packets.empty()) {
        table.header.insert(table.header.end(), {"Packet", "Time of day (UTC)"});
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            table.rows[row].insert(table.rows[row].end(),
                                   {packetCell(worst.packets.at(row)),
                                    timeOfDayCell(worst.start + worst.samples[row].time)});
        }
    }
    if (!worst.responders.empty()) {
        table.header.emplace_back("Responder");
        for (std::size_t row = 0; const std::string& name : worst.responders) {
            table.rows.at(row++).push_back(name.empty() ? TableCell::unknown() : TableCell{name});
        }
    }
    return table;
}

namespace {

Table latencyTable(const Run& run) {
    Table table{.header = {"Measurement", "Metric", "Samples", "Min", "Mean", "Max"}};
    const bool canLose = std::ranges::any_of(
        run.measurements, [](const Measurement& each) { return traitsOf(each.metric).isOfFrames; });
    if (canLose) {
        table.header.emplace_back("Lost");
    }
    for (const Measurement& each : run.measurements) {
        const Statistics& all = each.summary.statistics;
        table.rows.push_back({{each.name},
                              {std::string(metricTitle(each.metric))},
                              TableCell::count(all.count),
                              TableCell::duration(all.min),
                              TableCell::duration(all.mean),
                              TableCell::duration(all.max),
                              TableCell::trouble(each.summary.lost)});
        table.rows.back().resize(table.header.size());
    }
    return table;
}

} // namespace

Table streamTable(const Run& run, std::span<const OtherStream> others) {
    if (others.empty() && std::ranges::any_of(run.measurements, [](const Measurement& each) {
            return !each.hasCycles() && !each.isDerived();
        })) {
        return latencyTable(run);
    }
    Table table{
        .header = {"Stream", "Port", "Frames", "Cycle time", "Peak-to-peak", "Std. dev.", "Lost"},
        .definitions = {{"Port", "The capture interface or tap port, as the file numbers it."},
                        {"Cycle time", definitions::period},
                        {"Peak-to-peak", definitions::range},
                        {"Std. dev.", definitions::stddev},
                        {"Lost", definitions::lost}}};
    for (const Measurement& each : run.measurements) {
        const Summary& summary = each.summary;
        table.rows.push_back({{each.name},
                              TableCell::count(each.interface),
                              TableCell::count(summary.frames),
                              TableCell::duration(summary.periodNs),
                              TableCell::duration(summary.statistics.range),
                              TableCell::duration(summary.statistics.stddev),
                              TableCell::trouble(summary.lost)});
    }
    for (const OtherStream& each : others) {
        table.rows.push_back({{each.name},
                              TableCell::count(each.interface),
                              TableCell::count(each.frames),
                              {"not periodic", TableCell::Kind::unknown},
                              TableCell::unknown(),
                              TableCell::unknown(),
                              TableCell::unknown()});
    }
    return table;
}

} // namespace takt
