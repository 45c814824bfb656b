#include "core/import/logged_delay.h"

#include "core/import/csv/cell_reader.h"
#include "core/import/results/result.h"
#include "core/model/spill/spill_sort.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {
namespace {

struct TimeLog {
    /// A blank time is `missing`. `frame` is the sequence number, if there is one.
    SpillList<ToolResult::Row> rows;
    bool numbered = false;
};

TimeLog timeLogOf(InputFile& file, ImportOptions options, Notices& notices,
                  const Progress& progress) {
    const TextFile text(file, progress);
    if (text.endsInZeros() || file.packingFault()) {
        throw InputError(
            fmt::format("{} is cut off or damaged, so its frames cannot be paired.", file.path()));
    }
    const CsvTable table(text);
    options.columns = "none";
    const CsvColumns columns = chooseColumns(table, options);
    CellReader times(columns.time.value(), columns.decimalMark);
    TimeLog log{.numbered = columns.sequence.has_value()};
    table.forEachRow(
        [&](const CsvTable::Row& row) {
            const std::optional<std::int64_t> number = sequenceIn(row, columns);
            if (log.numbered && !number) {
                throw InputError("It has no sequence number.");
            }
            log.rows.add({times.read(row).value_or(missing), number.value_or(0)});
        },
        notices);
    return log;
}

void numberInOrder(TimeLog& log) {
    log.rows.rewrite(
        [number = std::int64_t{0}](ToolResult::Row& row) mutable { row.frame = ++number; });
}

/// Both are in the order of their numbers.
ToolResult pairedRows(const TimeLog& sent, const TimeLog& received, const std::string& sentPath) {
    ToolResult result{.name = "Logged frames",
                      .metric = Metric::oneWayDelay,
                      .readings = {.frames = 0, .duplicates = 0}};
    SpillList<ToolResult::Row>::Reader later(received.rows);
    std::size_t next = 0;
    std::optional<std::int64_t> before;
    for (const ToolResult::Row row : sent.rows) {
        if (std::exchange(before, row.frame) == row.frame) {
            throw InputError(
                fmt::format("{} has the sequence number {} twice, so its frames cannot be paired. "
                            "Keep one test, and one turn of the counter, to a file.",
                            sentPath, row.frame));
        }
        ++*result.readings.frames;
        for (bool paired = false; next < received.rows.size() && later[next].frame <= row.frame;
             ++next) {
            const ToolResult::Row copy = later[next];
            if (copy.frame != row.frame || copy.time == missing || row.time == missing) {
                continue;
            }
            if (std::exchange(paired, true)) {
                ++*result.readings.duplicates;
            } else {
                result.rows.add(
                    {row.time, *result.readings.frames, wrappingDifference(copy.time, row.time)});
            }
        }
    }
    result.readings.lost = *result.readings.frames - std::ssize(result.rows);
    return result;
}

} // namespace

RunData delayBetweenLogs(InputFile& earlier, InputFile& later, const ImportOptions& options,
                         const Progress& progress) {
    if (options.filter || options.trailer || options.counter) {
        throw InputError("These are tables of times, so they take no filter, trailer or counter.");
    }
    RunData data = resultsRun("Two logs of times", "unknown: the files do not say");
    TimeLog sent = timeLogOf(earlier, options, data.run.notices, progress.part(0, 0.4));
    TimeLog received = timeLogOf(later, options, data.run.notices, progress.part(0.4, 0.8));
    if (sent.numbered && received.numbered) {
        sortBy(sent.rows, &ToolResult::Row::frame, progress);
        sortBy(received.rows, &ToolResult::Row::frame, progress);
    } else if (sent.rows.size() == received.rows.size()) {
        numberInOrder(sent);
        numberInOrder(received);
        data.run.notices.push_back(
            note("paired_in_order",
                 "The logs have no sequence numbers, so their rows were paired in order."));
    } else {
        throw InputError(fmt::format("{} has {} and {} has {}, so they cannot be paired in order. "
                                     "Give both a column of sequence numbers, such as seq.",
                                     earlier.path(), formatCount(std::ssize(sent.rows), "row"),
                                     later.path(), formatCount(std::ssize(received.rows))));
    }
    ToolResult result = pairedRows(sent, received, earlier.path());
    if (result.rows.empty()) {
        throw InputError("No sequence number has a time in both logs.");
    }
    if (std::ranges::min(result.rows, {}, &ToolResult::Row::time).time < 0) {
        throw InputError(fmt::format(
            "{} has times below zero. Give both logs on one clock that starts before them.",
            earlier.path()));
    }
    addResult(data, std::move(result), options, progress.part(0.8, 1));
    return data;
}

} // namespace takt
