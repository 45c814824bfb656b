// Its histogram of round trips: a row for each whole µs, and a column for each traffic class.
#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::string_view testbenchHeading = "Testbench RTT Histogram:";
constexpr Nanos testbenchUnit = 1000;

struct TestbenchTable {
    std::vector<ToolResult> classes;
    Nanos pastLastBin = 0;
    bool ended = false;

    void take(std::span<const std::string_view> cells) {
        if (cells.size() != classes.size() + 1 || !cells[0].ends_with(':')) {
            return;
        }
        const std::string_view label = cells[0].substr(0, cells[0].size() - 1);
        const std::optional<Nanos> value = scaledNumber(label, testbenchUnit);
        if (!value && label != "Overflow" && label != "Underflow") {
            return;
        }
        pastLastBin = std::max(pastLastBin, value ? *value + testbenchUnit : 0);
        ended = label == "Underflow";
        for (std::size_t place = 1; ToolResult & each : classes) {
            const std::int64_t count = wholeNumber(cells[place++]).value_or(-1);
            if (count < 0) {
                throw InputError(fmt::format("Its count for {} is no count.", each.name));
            }
            if (value && count > 0) {
                each.bins[*value] = count;
            } else if (label == "Overflow") {
                each.readings.overflows = count;
            } else if (ended && count > 0) {
                each.notices.push_back(doubt(
                    "samples_missing", fmt::format("Left out {} below the histogram's start. Lower "
                                                   "its minimum in the test's configuration.",
                                                   formatCount(count, "round trip"))));
            }
        }
    }
};

} // namespace

std::optional<RunData> readRtcTestbench(const TextFile& file, const ImportOptions& options) {
    if (!file.mentions(testbenchHeading)) {
        return std::nullopt;
    }
    std::vector<TestbenchTable> tables;
    file.forEachLine([&](std::string_view line) {
        if (const std::size_t at = line.find(testbenchHeading); at != std::string_view::npos) {
            tables.emplace_back();
            for (const std::string_view name : wordsOf(line.substr(at + testbenchHeading.size()))) {
                tables.back().classes.push_back(
                    {.name = std::string(name), .readings = {.binned = true}});
            }
        } else if (!tables.empty()) {
            tables.back().take(wordsOf(line));
        }
    });
    RunData data = resultsRun("RTC-Testbench", "the reference application, in whole µs");
    if (!std::ranges::all_of(tables, &TestbenchTable::ended)) {
        worsen(data.run, RunState::partial, "cut_file",
               "The histogram is cut off, so its worst samples may be missing. Import the whole of "
               "it.");
    }
    for (std::size_t index = 0; index < tables.size(); ++index) {
        for (ToolResult& each : tables[index].classes) {
            // It has a column for every class, used or not.
            if (!each.bins.empty() || each.readings.overflows > 0 || !each.notices.empty()) {
                each.name += runSuffix(index, tables.size());
                each.readings.overflowsFrom = tables[index].pastLastBin;
                addResult(data, std::move(each), options);
            }
        }
    }
    if (data.run.measurements.empty()) {
        throw InputError(fmt::format(
            "{} is a histogram of RTC-Testbench's, with no round trip in it.", file.path()));
    }
    return data;
}

} // namespace takt
