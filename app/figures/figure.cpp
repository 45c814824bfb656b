#include "app/figures/figure.h"

#include "app/figures/drops_figure.h"
#include "app/figures/plotted.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"
#include "core/tables/grid.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/run_tags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace takt {
namespace {

constexpr int histogramBins = 200;

bool hasSamples(const Series& series) {
    return series.samples && series.samples->count() > 0;
}

/// Dropped frames flatter a plot, so a figure that travels alone must say so itself.
std::string withLoss(const std::string& label, std::int64_t lost) {
    return label + (lost > 0 ? ", " + formatCount(lost) + " lost" : "");
}

void requireFewPanels(std::size_t count, const char* remedy) {
    if (count > FigureRequest::mostPanels) {
        throw InputError(
            fmt::format("A figure has at most {} panels. {}", FigureRequest::mostPanels, remedy));
    }
}

void noteLeftOut(Figure& figure, const std::vector<std::string>& leftOut) {
    if (figure.panels.empty()) {
        throw InputError(
            fmt::format("There are no samples to draw in {}.", fmt::join(leftOut, ", ")));
    }
    if (!leftOut.empty()) {
        figure.notes.push_back(
            fmt::format("Not drawn, for want of samples: {}.", fmt::join(leftOut, ", ")));
    }
}

Panel distribution(std::span<const Plotted> plotted, FigureKind kind, int bins,
                   const Progress& progress) {
    return kind == FigureKind::percentile ? percentilePanel(plotted, progress)
                                          : histogramPanel(plotted, bins, progress);
}

void noteResponders(Figure& figure, std::span<const Picked> runs) {
    for (const Picked& picked : runs) {
        if (isOfAllResponders(picked)) {
            figure.notes.push_back(fmt::format(
                "{}{}", runs.size() > 1 ? singleLine(picked.run.name) + ": " : "",
                fmt::join(responderNotes(picked.run, *roundTripAccount(picked.run)), " ")));
        }
    }
}

void requireGroups(std::span<const Picked> runs) {
    for (const Picked& picked : runs) {
        if (!isMeasured(picked) || !isOfAllResponders(picked)) {
            throw InputError(fmt::format(
                "What is chosen in '{}' is not the round trip of all the responders to a broadcast "
                "or multicast. Plot it against time instead.",
                picked.run.name));
        }
    }
}

Figure figureOfRuns(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress) {
    const std::vector<std::string> labels = distinctLabels(runs);
    std::vector<Plotted> plotted;
    std::vector<Picked> drawn;
    std::vector<std::string> leftOut;
    for (std::size_t index = 0; index < series.size(); ++index) {
        const Series& each = series[index];
        if (!hasSamples(each)) {
            leftOut.push_back(labels[index]);
            continue;
        }
        plotted.push_back(
            {{&each},
             withLoss(labels[index], each.picked.measurement().summary.lost.value_or(0)),
             each.picked.run.id.value_or(RunId{1})});
        drawn.push_back(each.picked);
    }

    Figure figure{.notes = comparisonNotes(drawn)};
    if (request.isAgainstTime() || request.separate) {
        requireFewPanels(plotted.size(), "Choose fewer runs, or overlaid histograms.");
        for (const Plotted& each : plotted) {
            figure.panels.push_back(
                request.isAgainstTime()
                    ? timePanel(each, request, progress)
                    : distribution({&each, 1}, request.kind, histogramBins, progress));
        }
    } else if (!plotted.empty()) {
        figure.panels.push_back(distribution(plotted, request.kind, histogramBins, progress));
    }
    noteLeftOut(figure, leftOut);
    noteResponders(figure, drawn);
    return figure;
}

/// A panel for each column of the runs' grid, and in each a curve for each row.
Figure figureOfGrid(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress) {
    const Grid grid = makeGrid(runs, chooseAxes(runs, request.curvesBy, request.panelsBy));
    requireFewPanels(grid.columns.size(), "Choose fewer runs, or another tag.");
    Figure figure{.notes = grid.notes};
    const auto colourOf = [](std::size_t row) { return RunId{static_cast<long long>(row) + 1}; };
    std::vector<std::string> leftOut;
    std::vector<std::string> flawed;
    for (std::size_t column = 0; column < grid.columns.size(); ++column) {
        std::vector<Plotted> plotted;
        for (std::size_t row = 0; row < grid.rows.size(); ++row) {
            const GridCell& cell = grid.cells[row][column];
            const std::string place =
                fmt::format("{} under {}", grid.rows[row], grid.columns[column]);
            Plotted curve{.label = grid.rows[row], .colour = colourOf(row)};
            for (const std::size_t member : cell.members) {
                curve.members.push_back(&series[member]);
            }
            std::erase_if(curve.members, [](const Series* each) { return !hasSamples(*each); });
            if (curve.members.empty()) {
                leftOut.push_back(
                    fmt::format("{} ({})", place, cell.state.empty() ? "a summary" : cell.state));
                continue;
            }
            plotted.push_back(std::move(curve));
            if (!cell.state.empty() || cell.lost.known > 0) {
                flawed.push_back(withLoss(cell.state.empty() ? place : place + ", " + cell.state,
                                          cell.lost.known));
            }
        }
        if (!plotted.empty()) {
            figure.panels.push_back(
                distribution(plotted, request.kind, histogramBins * 2 / 3, progress));
            figure.panels.back().title = singleLine(grid.columns[column]);
        }
    }
    noteLeftOut(figure, leftOut);
    // As few rows as fit, evenly filled.
    figure.across = std::max(1, request.across);
    const int rows = figure.panelRows();
    figure.across = (static_cast<int>(figure.panels.size()) + rows - 1) / rows;
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        figure.legend.push_back(
            {singleLine(grid.rows[row]), colourOf(row), figure.panels[0].curves[0].shape});
    }
    if (!flawed.empty()) {
        figure.notes.push_back(fmt::format("Incomplete: {}.", fmt::join(flawed, "; ")));
    }
    return figure;
}

} // namespace

FigureAxis durationAxis(std::string_view quantity, Span ns, double margin) {
    const double room = ns.width() > 0 ? ns.width() * margin : 1;
    // Halved, so that ±1,500 ns is not shown as a few decimals of a µs.
    const TimeUnit unit = unitFor(std::max(std::abs(ns.from), std::abs(ns.to)) / 2);
    return {fmt::format("{} ({})", quantity, unit.symbol),
            {(ns.from - room) / unit.ns, (ns.to + room) / unit.ns},
            unit.ns};
}

Figure makeFigure(std::span<const Series> series, const FigureRequest& request,
                  const Progress& progress) {
    if (request.kind == FigureKind::drops) {
        std::vector<Run> runs;
        std::ranges::transform(series, std::back_inserter(runs),
                               [](const Series& each) { return each.picked.run; });
        return makeDropsFigure(runs);
    }
    std::vector<Picked> runs;
    std::ranges::transform(series, std::back_inserter(runs), &Series::picked);
    if (request.kind == FigureKind::responders) {
        requireGroups(runs);
    }
    return request.panelsBy && !request.isAgainstTime()
               ? figureOfGrid(series, runs, request, progress)
               : figureOfRuns(series, runs, request, progress);
}

} // namespace takt
