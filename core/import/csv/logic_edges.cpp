#include "core/import/csv/logic_edges.h"

#include "core/import/csv/cell_reader.h"
#include "core/import/csv/decimal_mark.h"
#include "core/import/csv/unread_tables.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {
namespace {

struct LogicChannel {
    CsvColumn column;
    std::optional<bool> high;
    /// The edges that lead to each level, and the time that is spent there.
    std::array<SpillList<ToolResult::Row>, 2> edges;
    std::array<Nanos, 2> timeAt{};

    void take(const CsvTable::Row& row, Nanos time, Nanos sinceLastRow) {
        const std::string& cell = row[column.index];
        const std::size_t mark = std::min(cell.find_first_of(".,"), cell.size());
        const std::string_view whole = std::string_view(cell).substr(0, mark);
        if ((whole != "0" && whole != "1") ||
            cell.find_first_not_of('0', mark + 1) != std::string::npos) {
            throw InputError(fmt::format("'{}' under '{}' is not a level, 0 or 1.",
                                         cell.substr(0, 40), column.name));
        }
        const bool now = whole == "1";
        if (high) {
            timeAt.at(*high ? 1 : 0) += sinceLastRow;
        }
        if (std::exchange(high, now) == !now) {
            edges.at(now ? 1 : 0).add({time, missing});
        }
    }
};

/// Returns the times of the first row and the last.
Extent readLevels(const CsvTable& table, CellReader& times, std::span<LogicChannel> channels,
                  Notices& notices) {
    // It counts from its trigger, and a time is never negative.
    std::optional<Nanos> origin;
    Extent span;
    table.forEachRow(
        [&](const CsvTable::Row& row) {
            const std::optional<Nanos> own = times.read(row);
            origin = origin ? origin : std::min<Nanos>(own.value_or(0), 0);
            const Nanos time = own ? usableTime(Int128{*own} - *origin) : missing;
            if (time == missing || (!span.empty() && time < span.max)) {
                throw InputError("Its time is missing, or goes back. Keep one export to a file, in "
                                 "its own order.");
            }
            for (LogicChannel& each : channels) {
                each.take(row, time, span.empty() ? 0 : time - span.max);
            }
            span.add({time, time});
        },
        notices);
    return span;
}

void addEdges(RunData& data, LogicChannel& channel, Extent span, const ImportOptions& options) {
    // First the edge that starts a pulse, which is the shorter level.
    const std::size_t leading = channel.timeAt[1] <= channel.timeAt[0] ? 1 : 0;
    for (const std::size_t level : {leading, 1 - leading}) {
        if (!channel.edges.at(level).empty()) {
            addFrames(data,
                      channel.column.name + (level == 1 ? ", rising edges" : ", falling edges"),
                      std::move(channel.edges.at(level)), options,
                      {.captureStart = span.min, .captureEnd = span.max});
        }
    }
}

} // namespace

std::optional<RunData> readLogicEdges(const CsvTable& table, const ImportOptions& options) {
    std::vector<ColumnTraits> columns;
    for (std::size_t index = 0; index < table.headings().size(); ++index) {
        if (table.holdsValues(index)) {
            columns.push_back(traitsOf(table, index));
        }
    }
    // Its times may stand in any column.
    std::ranges::stable_partition(columns, std::not_fn(&ColumnTraits::holdsLevels));
    if (!isOfLevels(columns) || columns[0].holdsLevels()) {
        return std::nullopt;
    }
    ColumnTraits& clock = columns[0];
    clock.takeAsClock(table, options);
    CellReader times(clock, options.decimalMark ? *options.decimalMark
                                                : decimalMarkOf(table, {&clock.index, 1}));
    std::vector<LogicChannel> channels;
    for (const ColumnTraits& each : std::span(columns).subspan(1)) {
        channels.emplace_back().column = each;
    }
    RunData data = resultsRun("Logic analyser", "the logic analyser");
    const Extent span = readLevels(table, times, channels, data.run.notices);
    for (LogicChannel& each : channels) {
        addEdges(data, each, span, options);
    }
    return data;
}

} // namespace takt
