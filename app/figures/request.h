// What a figure should show and how it should look, and the same as options that people type.
#pragma once

#include "core/analysis/reduce/trace.h"
#include "core/model/run.h"

namespace takt {

/// Each has a row in plot_kinds.cpp.
enum class FigureKind {
    histogram,
    time,
    drops,
    percentile,
    responders,
    phase,
    heat,
    stages,
    folded,
    spike,
    counters,
    timeline,
    cycle,
    gates,
    stability
};

/// How several runs share a figure. Panels against time always show the same stretch.
enum class Layout {
    /// Overlaid distributions, and time plots on one scale if they are of one quantity.
    usual,
    overlaid,
    linked,
    separate
};

/// Of the samples' axis. The logarithmic one passes through zero.
enum class Scale { automatic, linear, logarithmic };

enum class LegendPlace { above, below, none };

/// "2s..3s" in ns, or "10..1000".
struct TypedRange {
    Span span;
    bool durations = false;
};

struct FigureStyle {
    double widthMm = 190;
    /// Else as high as its panels need.
    std::optional<double> heightMm;
    /// It is lower than usual if that keeps it within this.
    double preferredHeightMm = 1200;
    double textPoints = 9;
    double dpi = 300;
    bool grey = false;
    /// A family. Empty for the desktop's.
    std::string font;
    /// An empty one is none.
    std::optional<std::string> title;
    std::optional<std::string> xLabel;
    std::optional<std::string> yLabel;
    /// Names for the runs, in their order; or for the curves of a figure by tags.
    std::vector<std::string> labels;
    LegendPlace legend = LegendPlace::above;
};

struct FigureRequest {
    static constexpr std::size_t mostPanels = 16;

    FigureKind kind = FigureKind::histogram;
    /// Of a period deviation's time interval error, instead of the deviation itself.
    bool phase = false;
    Layout layout = Layout::usual;
    Scale scale = Scale::automatic;
    Along along = Along::time;
    /// A part of the run, in ns or frames.
    std::optional<Span> span;
    /// Stages or a spike: of this frame, and not the worst.
    std::optional<std::int64_t> frame;
    /// Folded: at this interval, and not at that of the largest pattern.
    std::optional<double> foldNs;
    /// Of a network: the streams that get a lane, as `streamsMatching` takes them; which of those
    /// lanes are drawn, from 0; and the link's rate in bit/s.
    std::string streams;
    std::size_t firstLane = 0;
    std::size_t laneCount = 60;
    std::optional<std::int64_t> linkRate;
    /// The rings on the extremes, and the flags above a time plot.
    bool marks = true;
    /// The lines of the runs' limits and deadlines.
    bool limits = true;

    std::optional<Nanos> binWidth;
    std::optional<TypedRange> xRange;
    std::optional<TypedRange> yRange;
    /// Histograms and percentiles: a panel for each value of this tag, with repeats pooled.
    std::optional<std::string> panelsBy;
    /// The tag that then names the curves, if not the first that differs.
    std::optional<std::string> curvesBy;
    FigureStyle style;

    /// Time plots: about as many as the plot is pixels wide.
    int columns = 1200;
    /// How many panels by a tag fit side by side.
    int across = 2;

    bool isAgainstTime() const;
    bool isDistribution() const;
};

struct FigureOption {
    const char* key;
    const char* valueName;
    const char* help;
};

/// As `takt plot` takes them and a workspace keeps them: add, never rename.
const std::vector<FigureOption>& figureOptions();

/// Throws InputError, naming the option.
FigureRequest requestOf(const KeyValues& options);
/// Of what it shows. Its style only ever comes from options.
KeyValues optionsOf(const FigureRequest& request);

} // namespace takt
