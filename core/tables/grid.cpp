#include "core/tables/grid.h"

#include "core/measure/campaigns.h"
#include "core/measure/verdict/trust.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"
#include "core/tables/grid_places.h"
#include "core/tables/verdict_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>

namespace takt {
namespace {

using Words = std::vector<std::string>;

template <typename Value>
std::size_t placeOf(std::vector<Value>& values, const Value& value) {
    const auto place = static_cast<std::size_t>(std::ranges::find(values, value) - values.begin());
    if (place == values.size()) {
        values.push_back(value);
    }
    return place;
}

void add(Total& total, std::optional<std::int64_t> part) {
    total.known += part.value_or(0);
    total.whole = total.whole && part;
}

std::string stateOf(const GridCell& cell, std::span<const Picked> runs) {
    Words parts;
    for (const RunState state : {RunState::failed, RunState::partial, RunState::running}) {
        const auto count = std::ranges::count(cell.members, state,
                                              [&](std::size_t at) { return runs[at].run.state; });
        if (count == std::ssize(cell.members) && count > 0) {
            parts.emplace_back(stateKey(state));
        } else if (count > 0) {
            parts.push_back(
                fmt::format("{} of {} {}", count, cell.members.size(), stateKey(state)));
        }
    }
    if (parts.empty() && !cell.max) {
        return cell.members.empty() ? "no run" : "no samples";
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

void pool(GridCell& cell, std::span<const Picked> runs) {
    double sum = 0;
    double weights = 0;
    for (const std::size_t member : cell.members) {
        const Run& run = runs[member].run;
        if (run.id) {
            cell.ids.push_back(*run.id);
        }
        if (!isMeasured(runs[member])) {
            continue;
        }
        cell.metric = runs[member].measurement().metric;

        cell.origin = std::max(cell.origin, dataNotes(run));
        cell.hostTimestamped = cell.hostTimestamped || hasComputerTimestamps(run);
        const Summary& summary = runs[member].measurement().summary;
        const Statistics& statistics = summary.statistics;
        // Where nothing came back, none was in time either.
        add(cell.missedDeadlines, statistics.count == 0 ? std::nullopt : summary.missedDeadlines);
        add(cell.lateCycles,
            statistics.count == 0 ? std::nullopt : summary.of(&ReplySummary::lateCycles));
        add(cell.lost, summary.lost);
        cell.samples += statistics.count.value_or(0);
        cell.max = std::max(cell.max, statistics.max);
        cell.min =
            statistics.min && (!cell.min || statistics.min < cell.min) ? statistics.min : cell.min;
        if (statistics.mean) {
            // A published summary may not give its count.
            const auto weight = static_cast<double>(statistics.count.value_or(1));
            sum += *statistics.mean * weight;
            weights += weight;
        }
    }
    cell.mean = weights > 0 ? std::optional(sum / weights) : std::nullopt;
    if (!cell.metric) {
        cell.missedDeadlines = cell.lateCycles = cell.lost = {.whole = false};
    }
    cell.state = stateOf(cell, runs);
}

void markWorst(Grid& grid) {
    for (std::size_t column = 0; column < grid.columns.size(); ++column) {
        std::set<double> maxima;
        for (const auto& row : grid.cells) {
            if (row[column].max) {
                maxima.insert(*row[column].max);
            }
        }
        for (auto& row : grid.cells) {
            row[column].worst = maxima.size() > 1 && row[column].max == *maxima.rbegin();
        }
    }
}

/// Study B's wake-up test stands beside its loads. Returns the metric of the other columns, or
/// none if a column is itself mixed.
std::optional<Metric> nameOddColumns(Grid& grid) {
    std::vector<std::optional<Metric>> metrics(grid.columns.size());
    for (const auto& row : grid.cells) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (row[column].metric && metrics[column] && row[column].metric != metrics[column]) {
                return std::nullopt;
            }
            metrics[column] = std::max(metrics[column], row[column].metric);
        }
    }
    std::optional<Metric> usual;
    for (std::size_t column = 0; column < metrics.size(); ++column) {
        usual = usual ? usual : metrics[column];
        if (metrics[column] && metrics[column] != usual) {
            grid.columns[column] += fmt::format(" ({})", metricTitle(*metrics[column]));
        }
    }
    return usual;
}

std::string supersededNote(const Picked& old, const Run& by) {
    const auto id = [](const Run& run) { return run.id ? number(*run.id) : 0; };
    std::string worst;
    if (isMeasured(old)) {
        if (const auto& max = old.measurement().summary.statistics.max) {
            worst = ", max " + formatDuration(*max);
        }
    }
    return fmt::format("Run {} ({}{}) is left out: run {} completed {}.", id(old.run),
                       stateKey(old.run.state), worst, id(by), singleLine(by.name));
}

void noteVerdicts(Grid& grid, std::span<const Picked> runs) {
    std::int64_t passed = 0;
    for (const Picked& picked : runs) {
        if (const std::optional<Verdict> verdict = verdictOf(picked.run);
            verdict && verdict->result != Verdict::Result::pass) {
            grid.notes.push_back(singleLine(picked.run.name) + ": " + verdictWords(*verdict));
        } else if (verdict) {
            ++passed;
        }
    }
    if (passed > 0) {
        grid.notes.push_back(formatCount(passed, "run") + " passed the limits.");
    }
}

} // namespace

Grid makeGrid(std::span<const Picked> runs, const GridAxes& axes) {
    if (!axes.rows.empty() && axes.rows == axes.columns) {
        throw InputError(fmt::format("Rows and columns cannot both be by '{}'.", axes.rows));
    }
    Grid grid{.axes = axes};
    Words superseded;
    std::vector<Picked> kept;
    std::vector<std::size_t> positions;
    for (const std::size_t index : planOrder(runs)) {
        // A run that was done again takes the place of its first attempt.
        const Run* by = supersederOf(runs[index].run, runs);
        if (by != nullptr) {
            superseded.push_back(supersededNote(runs[index], *by));
        }
        const auto own = std::ranges::find(runs, by != nullptr ? by : &runs[index].run,
                                           [](const Picked& each) { return &each.run; });
        const bool twice = own->run.id && std::ranges::any_of(kept, [&](const Picked& each) {
                               return each.run.id == own->run.id && each.index == own->index;
                           });
        if (!twice) {
            kept.push_back(*own);
            positions.push_back(static_cast<std::size_t>(own - runs.begin()));
        }
    }

    const GridPlaces sorted = placesInGrid(kept, axes);
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (const auto& [row, column] : sorted.labels) {
        places.emplace_back(placeOf(grid.rows, row), placeOf(grid.columns, column));
    }
    grid.cells.assign(grid.rows.size(), std::vector<GridCell>(grid.columns.size()));
    for (std::size_t at = 0; at < kept.size(); ++at) {
        grid.cells[places[at].first][places[at].second].members.push_back(positions[at]);
    }
    for (auto& row : grid.cells) {
        std::ranges::for_each(row, [&](GridCell& cell) { pool(cell, runs); });
    }
    markWorst(grid);

    std::erase_if(kept, std::not_fn(isMeasured));
    for (const Picked& picked : kept) {
        if (const std::optional<Nanos> deadline = picked.measurement().summary.deadline) {
            placeOf(grid.deadlines, *deadline);
        }
    }
    grid.title = kept.empty() ? "Nothing measured" : metricTitles(kept);
    grid.notes = comparisonNotes(kept);
    if (const std::optional<Metric> usual = nameOddColumns(grid)) {
        grid.title = metricTitle(*usual);
        std::erase(grid.notes, differentMetricsNote);
    }
    if (!sorted.apart.empty()) {
        grid.notes.push_back(
            fmt::format("Runs that differ in {} are kept apart.", fmt::join(sorted.apart, " or ")));
    }
    for (const Picked& picked : kept) {
        for (const std::string& note : adjustmentNotes(picked.measurement())) {
            grid.notes.push_back(fmt::format("{}: {}", singleLine(picked.run.name), note));
        }
    }
    noteVerdicts(grid, kept);
    grid.notes.insert(grid.notes.end(), superseded.begin(), superseded.end());
    return grid;
}

std::optional<Grid> campaignGrid(std::span<const Run> runs) {
    std::vector<Picked> picked;
    for (const Run& run : runs) {
        picked.push_back({run});
    }
    return formGrid(picked) ? std::optional(makeGrid(picked, chooseAxes(picked))) : std::nullopt;
}

} // namespace takt
