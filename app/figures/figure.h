// A figure as plain values, already reduced to pixel size: made on a worker, drawn anywhere.
#pragma once

#include "core/analysis/trace.h"
#include "core/workbench/workbench.h"

namespace takt {

/// In the units of the axes. A `y` of NaN breaks the line.
struct Point {
    double x = 0;
    double y = 0;
};

struct Curve {
    enum class Shape { filled, line, dots, markers };

    std::string label;
    RunId run{};
    Shape shape = Shape::line;
    std::vector<Point> points;
    /// Ringed, so that the worst samples can be found at a glance.
    std::vector<Point> extremes;
};

struct FigureAxis {
    std::string label;
    Span range;
    /// How many ns, or frames, one unit of the axis is.
    double unit = 1;
    bool logarithmic = false;
    /// On a logarithmic axis, the place below 1 that stands for zero.
    std::optional<double> zeroAt;
};

struct Panel {
    std::string title;
    FigureAxis x;
    FigureAxis y;
    /// Several get a legend.
    std::vector<Curve> curves;
};

struct Figure {
    /// From top to bottom.
    std::vector<Panel> panels;
    std::vector<std::string> notes;
};

enum class FigureKind { histogram, time, drops };

struct FigureRequest {
    static constexpr std::size_t mostPanels = 16;

    FigureKind kind = FigureKind::histogram;
    /// Histograms: a panel for each run, on its own scale. Time plots always have one each.
    bool separate = false;
    Along along = Along::time;
    /// Time plots: a part of the run, in ns or frames.
    std::optional<Span> span;
    /// Time plots: about as many as the plot is pixels wide.
    int columns = 1600;
};

/// With room at both ends, because a point on the very edge of a plot is not drawn.
FigureAxis durationAxis(std::string_view quantity, Span ns, double margin);

/// Drops need no samples. Otherwise, series that have no samples are left out, with a note. Throws
/// InputError if that is all of them.
Figure makeFigure(std::span<const Series> series, const FigureRequest& request,
                  const Progress& progress = {});

} // namespace takt
