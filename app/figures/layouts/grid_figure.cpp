#include "app/figures/layouts/figure_parts.h"
#include "core/model/text.h"
#include "core/tables/grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

Figure plainGrid(std::span<const Series> series, std::span<const Picked> runs,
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
            figure.panels.push_back(panelOf(plotted, request, progress));
            figure.panels.back().title = singleLine(grid.columns[column]);
        }
    }
    noteLeftOut(figure, leftOut);
    // As few rows as fit, evenly filled.
    figure.across = std::max(1, request.across);
    const int rows = figure.panelRows();
    figure.across = (static_cast<int>(figure.panels.size()) + rows - 1) / rows;
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        figure.legend.push_back({labelAt(request, row, grid.rows[row]), colourOf(row),
                                 figure.panels[0].curves[0].shape});
    }
    if (!flawed.empty()) {
        figure.notes.push_back(fmt::format("Incomplete: {}.", fmt::join(flawed, "; ")));
    }
    return figure;
}

Figure linkedGrid(std::span<const Series> series, std::span<const Picked> runs,
                  FigureRequest request, const Progress& progress) {
    const bool histogram = request.kind == FigureKind::histogram;
    const Span all = extremesOf(series);
    if (std::optional<TypedRange>& range = histogram ? request.xRange : request.yRange;
        !range && all.width() > 0) {
        const bool steep =
            !histogram && request.scale == Scale::automatic && all.to > mostLinearRatio * all.from;
        const bool logarithmic = all.from > 0 && (steep || request.scale == Scale::logarithmic);
        const double room = all.width() * 0.04;
        request.scale = logarithmic ? Scale::logarithmic : Scale::linear;
        range = {logarithmic ? Span{all.from / 1.4, all.to * 1.4}
                             : Span{all.from - room, all.to + room},
                 true};
    }
    Figure figure = plainGrid(series, runs, request, progress);
    FigureAxis Panel::*const other = histogram ? &Panel::y : &Panel::x;
    double top = 0;
    for (const Panel& panel : figure.panels) {
        top = std::max(top, (panel.*other).range.to);
    }
    for (Panel& panel : figure.panels) {
        (panel.*other).range.to = top;
    }
    return figure;
}

} // namespace

Figure figureOfGrid(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress) {
    Figure figure = request.layout == Layout::linked ? linkedGrid(series, runs, request, progress)
                                                     : plainGrid(series, runs, request, progress);
    if (request.layout != Layout::linked) {
        noteOwnScales(figure.panels, figure.notes);
    }
    return figure;
}

} // namespace takt
