// A figure as plain values, already reduced to pixel size: made on a worker, drawn anywhere.
#pragma once

#include "app/figures/axis.h"
#include "app/figures/request.h"
#include "core/workbench/series.h"

namespace takt {

class Workbench;

/// In the units of the axes. A `y` of NaN breaks the line.
struct Point {
    double x = 0;
    double y = 0;
};

struct Curve {
    /// Of `cells`, each two points are a rectangle's opposite corners. `flags` and `crosses` mark
    /// places along the run, and are no samples.
    enum class Shape { filled, line, heavyLine, dots, markers, streaks, cells, flags, crosses };

    std::string label;
    /// Gives its colour. In a figure by tags it is not a run, but the number of its row.
    RunId run{};
    Shape shape = Shape::line;
    std::vector<Point> points;
    /// Ringed, so that the worst samples can be found at a glance.
    std::vector<Point> extremes;
    /// From 0 to 1: its colour is then that of a heat map.
    std::optional<float> heat;
    /// It is there to be compared with, and is drawn in grey.
    bool muted = false;
    /// It is what the others stand on, and is drawn faintly.
    bool backdrop = false;

    bool isOfSamples() const {
        return shape != Shape::cells && shape != Shape::flags && shape != Shape::crosses;
    }
};

struct Panel {
    std::string title;
    FigureAxis x;
    FigureAxis y;
    /// Several get a legend.
    std::vector<Curve> curves;
    /// Along x: the warm-up that is left out.
    std::optional<Span> leftOut;
    /// Of a histogram whose bins differ: the width that their counts are scaled to.
    std::optional<double> countsPerNs;

    /// The rest is for panels that stand one above the other, on one axis. Their heights are in
    /// pixels.
    std::optional<int> height;
    /// It stands in the left margin, in place of the axis's label.
    std::string sideLabel;
    bool keyed = true;
    /// Lines across it, along x, each with its label above the panel.
    std::vector<Tick> callouts;
    /// Of a network's lanes: for each, its place on the y axis.
    std::vector<int> laneRows;
    /// There, how long a byte is drawn; 0 if frames are marks.
    double nsPerByte = 0;
    /// At most one: the same samples on a scale of their own, where they are a sliver on this one.
    std::vector<Panel> inset;
    /// They go under the figure.
    std::vector<std::string> notes;
};

struct Figure {
    /// Row after row.
    std::vector<Panel> panels;
    std::vector<std::string> notes;
    /// How many panels stand side by side.
    int across = 1;
    /// One for all the panels, instead of one each. These curves have no points.
    std::vector<Curve> legend;
    std::string title;
    FigureStyle style;
    /// In a report, with its number.
    std::string caption;
    /// What its marks stand for. They go before the notes.
    std::vector<std::string> markNotes;

    /// In pixels, if its panels have heights of their own.
    std::optional<int> wantedHeight() const;
    int panelRows() const { return (static_cast<int>(panels.size()) + across - 1) / across; }
};

/// Reads what that kind of figure needs of a run, which need not be measured.
Series seriesFor(const Workbench& workbench, const Picked& picked, const FigureRequest& request,
                 const Progress& progress = {});
std::vector<Series> seriesFor(const Workbench& workbench, std::span<const Picked> runs,
                              const FigureRequest& request, const Progress& progress = {});

/// Series that have no samples are left out, with a note. Throws InputError if that is all of them.
Figure makeFigure(std::span<const Series> series, const FigureRequest& wanted,
                  const Progress& progress = {});
Figure makeFigure(const Workbench& workbench, std::span<const Picked> runs,
                  const FigureRequest& request, const Progress& progress = {});

/// For the workspace.
SavedFigure savedFigure(const std::string& name, std::span<const Picked> runs,
                        const KeyValues& options);

} // namespace takt
