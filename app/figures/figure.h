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
    enum class Shape { filled, line, heavyLine, dots, markers, streaks };

    std::string label;
    /// Gives its colour. In a figure by tags it is not a run, but the number of its row.
    RunId run{};
    Shape shape = Shape::line;
    std::vector<Point> points;
    /// Ringed, so that the worst samples can be found at a glance.
    std::vector<Point> extremes;
};

struct Deadline {
    double ns = 0;
    std::string label;
};

struct Tick {
    double at = 0;
    std::string label;
};

struct FigureAxis {
    std::string label;
    Span range;
    /// How many ns, or frames, one unit of the axis is.
    double unit = 1;
    bool logarithmic = false;
    /// On a logarithmic axis, the place below 1 that stands for zero.
    std::optional<double> zeroAt;
    /// If there are none, they are chosen to suit the range.
    std::vector<Tick> ticks;
    /// Each is named, and is a line across the panel unless it lies beyond the range.
    std::vector<Deadline> deadlines;
};

struct Panel {
    std::string title;
    FigureAxis x;
    FigureAxis y;
    /// Several get a legend.
    std::vector<Curve> curves;
};

struct Figure {
    /// Row after row.
    std::vector<Panel> panels;
    std::vector<std::string> notes;
    /// How many panels stand side by side.
    int across = 1;
    /// One for all the panels, instead of one each. These curves have no points.
    std::vector<Curve> legend;

    int panelRows() const { return (static_cast<int>(panels.size()) + across - 1) / across; }
};

enum class FigureKind { histogram, time, drops, percentile, responders };

struct FigureRequest {
    static constexpr std::size_t mostPanels = 16;

    FigureKind kind = FigureKind::histogram;
    /// Histograms and percentiles: a panel for each run, on its own scale. Time plots always have
    /// one each.
    bool separate = false;
    Along along = Along::time;
    /// Time plots: a part of the run, in ns or frames.
    std::optional<Span> span;
    /// Time plots: about as many as the plot is pixels wide.
    int columns = 1600;
    /// Histograms and percentiles: a panel for each value of this tag, with repeats pooled.
    std::optional<std::string> panelsBy;
    /// The tag that then names the curves, if not the first that differs.
    std::optional<std::string> curvesBy;
    /// How many such panels fit side by side.
    int across = 2;

    bool isAgainstTime() const {
        return kind == FigureKind::time || kind == FigureKind::responders;
    }
};

/// With room at both ends, because a point on the very edge of a plot is not drawn.
FigureAxis durationAxis(std::string_view quantity, Span ns, double margin);

/// Drops need no samples. Otherwise, series that have no samples are left out, with a note. Throws
/// InputError if that is all of them.
Figure makeFigure(std::span<const Series> series, const FigureRequest& request,
                  const Progress& progress = {});

} // namespace takt
