#include "app/figures/layouts/figure_parts.h"
#include "core/model/text.h"
#include "core/tables/grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

struct Column {
    std::string title;
    std::vector<Plotted> plotted;
};

std::vector<Panel> ownPanels(std::span<const Column> columns, const FigureRequest& request,
                             const Progress& progress) {
    std::vector<Panel> panels;
    for (const Column& column : columns) {
        panels.push_back(panelOf(column.plotted, request, progress));
        panels.back().title = column.title;
    }
    return panels;
}

/// To share their axes and their bins, they are laid out as one panel and then dealt out.
std::vector<Panel> columnPanels(std::span<const Column> columns, const FigureRequest& request,
                                const Progress& progress) {
    if (columns.size() < 2 || request.layout == Layout::separate) {
        return ownPanels(columns, request, progress);
    }
    std::vector<Plotted> plotted;
    for (const Column& column : columns) {
        std::ranges::copy(column.plotted, std::back_inserter(plotted));
    }
    const Panel all = panelOf(plotted, request, progress);
    std::vector<Panel> panels;
    auto next = all.curves.begin();
    for (const Column& column : columns) {
        const auto first = std::exchange(next, next + std::ssize(column.plotted));
        panels.push_back({column.title, all.x, all.y, {first, next}, all.leftOut, all.countsPerNs});
    }
    return panels;
}

/// As few rows as fit, evenly filled. Three are made narrower before they leave a gap.
int panelsAcross(int panels, const FigureRequest& request) {
    constexpr double leastMmPerPointForThree = 18;
    const bool squeezed =
        panels == 3 && request.across == 2 &&
        request.style.widthMm >= leastMmPerPointForThree * request.style.textPoints;
    const int most = squeezed ? 3 : std::max(1, request.across);
    const int rows = std::max(1, (panels + most - 1) / most);
    return (panels + rows - 1) / rows;
}

} // namespace

Figure figureOfGrid(std::span<const Series> series, std::span<const Picked> runs,
                    const FigureRequest& request, const Progress& progress) {
    const Grid grid = makeGrid(runs, chooseAxes(runs, request.curvesBy, request.panelsBy));
    requireFewPanels(grid.columns.size(), "Choose fewer runs, or another tag.");
    Figure figure{.notes = grid.notes};
    const auto colourOf = [](std::size_t row) { return RunId{static_cast<long long>(row) + 1}; };
    std::vector<std::string> leftOut;
    std::vector<std::string> flawed;
    std::vector<Column> columns;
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
            columns.push_back({singleLine(grid.columns[column]), std::move(plotted)});
        }
    }
    figure.panels = columnPanels(columns, request, progress);
    noteOwnScales(figure.panels, figure.notes);
    noteLeftOut(figure, leftOut);
    figure.across = panelsAcross(static_cast<int>(figure.panels.size()), request);
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        figure.legend.push_back({labelAt(request, row, grid.rows[row]), colourOf(row),
                                 figure.panels[0].curves[0].shape});
    }
    if (!flawed.empty()) {
        figure.notes.push_back(fmt::format("Incomplete: {}.", fmt::join(flawed, "; ")));
    }
    return figure;
}

} // namespace takt
