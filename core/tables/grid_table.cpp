#include "core/tables/grid_table.h"

#include "core/model/error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

namespace takt {
namespace {

std::optional<double> lowestMagnitude(const Grid& grid) {
    std::optional<double> lowest;
    for (const auto& row : grid.cells) {
        for (const GridCell& cell : row) {
            if (cell.max && (!lowest || std::abs(*cell.max) < *lowest)) {
                lowest = std::abs(*cell.max);
            }
        }
    }
    return lowest;
}

bool anyCell(const Grid& grid, const std::function<bool(const GridCell&)>& test) {
    return std::ranges::any_of(grid.cells,
                               [&](const auto& row) { return std::ranges::any_of(row, test); });
}

TableCell marked(std::string text, const char* mark, bool isMarked) {
    TableCell cell =
        TableCell::number(0, isMarked ? fmt::format("{} {}", mark, text) : std::move(text));
    cell.alarming = isMarked;
    return cell;
}

TableCell missedCell(const GridCell& cell) {
    if (!cell.missedDeadlines.value()) {
        return TableCell::unknown();
    }
    return marked(
        fmt::format("{} ({})", totalText(cell.missedDeadlines), totalText(cell.lateCycles)), "!",
        cell.missedDeadlines.known + cell.lateCycles.known > 0);
}

std::string worstNote(const Grid& grid) {
    std::optional<double> highest;
    std::string note;
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        for (std::size_t column = 0; column < grid.columns.size(); ++column) {
            if (const std::optional<double> max = grid.cells[row][column].max; max > highest) {
                highest = max;
                note = fmt::format("The highest of all is {}: {}{}.", formatDuration(*max),
                                   grid.rows[row],
                                   grid.columns.size() > 1 ? ", " + grid.columns[column] : "");
            }
        }
    }
    return note;
}

std::vector<std::string> keyTo(const Grid& grid) {
    std::vector<std::string> notes{
        "* marks the highest max of its column, and ! a missed deadline, a late cycle or loss. " +
        worstNote(grid)};
    std::vector<std::string> deadlines;
    for (const Nanos deadline : grid.deadlines) {
        deadlines.push_back(formatDuration(static_cast<double>(deadline)));
    }
    if (!deadlines.empty()) {
        notes.push_back(fmt::format("The deadline is {}. Late cycles count from the intended tick.",
                                    fmt::join(deadlines, " or ")));
    }
    if (anyCell(grid, [](const GridCell& cell) { return cell.hostTimestamped; })) {
        notes.emplace_back("The timestamps are a computer's, not a tap's.");
    }
    return notes;
}

Table cellList(const Grid& grid) {
    Table table{.header = {grid.axes.rows.empty() ? "row" : grid.axes.rows,
                           grid.axes.columns.empty() ? "column" : grid.axes.columns, "Metric",
                           "Runs", "Samples", "Min (ns)", "Mean (ns)", "Max (ns)",
                           "Missed deadlines", "Late cycles", "Lost", "Worst of column", "State",
                           "Origin", "Baseline (ns)", "Ratio"}};
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        for (std::size_t column = 0; column < grid.columns.size(); ++column) {
            const GridCell& cell = grid.cells[row][column];
            table.rows.push_back({{grid.rows[row]},
                                  {grid.columns[column]},
                                  {std::string(cell.metric ? metricTitle(*cell.metric) : "")},
                                  TableCell::count(std::ssize(cell.members)),
                                  TableCell::count(cell.samples),
                                  TableCell::duration(cell.min),
                                  TableCell::duration(cell.mean),
                                  TableCell::duration(cell.max),
                                  TableCell::count(cell.missedDeadlines.value()),
                                  TableCell::count(cell.lateCycles.value()),
                                  TableCell::count(cell.lost.value()),
                                  {cell.worst ? "yes" : "no"},
                                  {cell.state.empty() ? "complete" : cell.state},
                                  {cell.origin},
                                  TableCell::duration(cell.baseline),
                                  TableCell::ratio(cell.judged(), cell.baseline)});
        }
    }
    return table;
}

} // namespace

TimeUnit gridUnit(const Grid& grid) {
    // A tenth, so that a max of 1,446 µs does not turn every mean into a fraction of a ms.
    return unitFor(lowestMagnitude(grid).value_or(0) / 10);
}

std::string spreadText(const GridCell& cell, TimeUnit unit) {
    const auto scaled = [&](const std::optional<double>& ns) {
        if (!ns) {
            return TableCell::unknown().text;
        }
        const double value = *ns / unit.ns;
        return formatFixed(value, std::abs(value) < 100 && unit.ns > 1 ? 1 : 0);
    };
    return fmt::format("{} / {} / {}", scaled(cell.min), scaled(cell.mean), scaled(cell.max));
}

std::string totalText(const Total& total) {
    return (total.whole || total.known == 0 ? "" : "≥ ") + TableCell::count(total.value()).text;
}

void setBaseline(Grid& grid, RunId run) {
    const auto holds = [&](const GridCell& cell) { return std::ranges::count(cell.ids, run) > 0; };
    const auto found = std::ranges::find_if(
        grid.cells, [&](const auto& row) { return std::ranges::any_of(row, holds); });
    if (found == grid.cells.end()) {
        throw InputError(
            fmt::format("The baseline, run {}, is in no cell of the grid.", number(run)));
    }
    const std::vector<GridCell>& bases = *found;
    const auto own = static_cast<std::size_t>(std::ranges::find_if(bases, holds) - bases.begin());
    const bool oneRow = grid.rows.size() == 1;
    for (std::vector<GridCell>& row : grid.cells) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const GridCell& base = bases[oneRow ? own : column];
            const bool against = &base != &row[column] && base.metric == row[column].metric;
            row[column].baseline = against ? base.judged() : std::nullopt;
        }
    }
    grid.notes.push_back(
        fmt::format("The baseline is {}. Differences and ratios are of the max of a latency, and "
                    "of peak-to-peak otherwise.",
                    oneRow ? grid.columns[own]
                           : grid.rows[static_cast<std::size_t>(found - grid.cells.begin())]));
}

std::string baselineText(const GridCell& cell) {
    if (!cell.baseline || !cell.judged()) {
        return {};
    }
    const double difference = *cell.judged() - *cell.baseline;
    return fmt::format("{}{}, × {}", difference > 0 ? "+" : "", formatDuration(difference),
                       TableCell::ratio(cell.judged(), cell.baseline).text);
}

Table gridTable(const Grid& grid) {
    const TimeUnit unit = gridUnit(grid);
    Table table{.header = {grid.axes.rows, grid.title}, .notes = keyTo(grid)};
    table.header.insert(table.header.end(), grid.columns.begin(), grid.columns.end());
    table.notes.insert(table.notes.end(), grid.notes.begin(), grid.notes.end());
    const bool lossKnown =
        anyCell(grid, [](const GridCell& cell) { return cell.lost.value().has_value(); });
    const bool pooled = anyCell(grid, [](const GridCell& cell) { return cell.members.size() > 1; });

    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        const std::size_t first = table.rows.size();
        const auto line = [&](std::string label,
                              const std::function<TableCell(const GridCell&)>& make) {
            table.rows.push_back(
                {{table.rows.size() == first ? grid.rows[row] : ""}, {std::move(label)}});
            std::ranges::transform(grid.cells[row], std::back_inserter(table.rows.back()), make);
        };
        line(fmt::format("min / mean / max ({})", unit.symbol), [&](const GridCell& cell) {
            return cell.max ? marked(spreadText(cell, unit), "*", cell.worst)
                            : marked(cell.state, "", false);
        });
        if (std::ranges::any_of(grid.cells[row],
                                [](const GridCell& cell) { return cell.baseline.has_value(); })) {
            line("against the baseline",
                 [](const GridCell& cell) { return marked(baselineText(cell), "", false); });
        }
        if (!grid.deadlines.empty()) {
            line("missed (late)", missedCell);
        }
        if (lossKnown) {
            line("lost", [](const GridCell& cell) {
                return marked(totalText(cell.lost), "!", cell.lost.known > 0);
            });
        }
        if (pooled) {
            line("runs pooled",
                 [](const GridCell& cell) { return TableCell::count(std::ssize(cell.members)); });
        }
        const auto unsaid = [](const GridCell& cell) { return cell.max && !cell.state.empty(); };
        if (std::ranges::any_of(grid.cells[row], unsaid)) {
            line("state", [&](const GridCell& cell) {
                return marked(unsaid(cell) ? cell.state : "", "", false);
            });
        }
    }
    return table;
}

std::string gridText(const Grid& grid, TableFormat format) {
    return tableText(isData(format) ? cellList(grid) : gridTable(grid), format);
}

} // namespace takt
