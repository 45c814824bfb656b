// What the makers of the kinds of panel share.
#pragma once

#include "app/figures/figure.h"

namespace takt {

/// Past this ratio of the worst to the best, a linear axis of percentiles shows only the worst.
inline constexpr double mostLinearRatio = 20;
inline constexpr double lineBreak = std::numeric_limits<double>::quiet_NaN();
inline constexpr Span noSpan{std::numeric_limits<double>::infinity(),
                             -std::numeric_limits<double>::infinity()};

/// One curve to be: a run, or repeats that are pooled. Each has samples.
struct Plotted {
    std::vector<const Series*> members;
    std::string label;
    RunId colour{1};

    std::vector<const Samples*> sets() const;
    const Measurement& measurement() const { return members.front()->measurement(); }
};

/// Its run's, unless some of the series are of one run.
RunId colourAmong(std::span<const Series> series, std::size_t index);

/// The run is a capture with other streams too, so its name and its start are not this one's.
bool isOneOfCapture(const Picked& picked);

Span widened(Span span, double value);

/// "Round trip", or more than one if their metrics differ.
std::string quantityOf(std::span<const Plotted> plotted);

/// Their deadlines and limits, each once. Adds to `sets` so that those near enough are in range:
/// one far off would squeeze the samples into a sliver, and is only named.
std::vector<Deadline> deadlinesOf(std::span<const Plotted> plotted, const FigureRequest& request,
                                  std::vector<Span>& sets);

/// The stretch that is asked for, or else one that holds them all.
Span spanOf(std::span<const Plotted> plotted, const FigureRequest& request);
/// Its curves are in ns, frames or counts until this puts them on its axes.
void placeCurves(Panel& panel);
/// With its axis along the run, and any warm-up marked.
Panel panelAlong(std::span<const Plotted> plotted, const FigureRequest& request);

Panel histogramPanel(std::span<const Plotted> plotted, const FigureRequest& request,
                     const Progress& progress);
Panel percentilePanel(std::span<const Plotted> plotted, const FigureRequest& request,
                      const Progress& progress);
/// Of a group's run, each cycle is a column of its replies.
Panel timePanel(std::span<const Plotted> plotted, const FigureRequest& request,
                const Progress& progress);
/// Above a run's time plot: where its patterns recur, which cycles were traced, and where frames
/// were lost.
void addMarks(Panel& panel, const Plotted& plotted, const FigureRequest& request,
              std::size_t mostPatterns = 4);
/// These throw InputError if the run has nothing of the kind.
std::vector<Panel> foldedPanels(const Plotted& plotted, const FigureRequest& request,
                                const Progress& progress);
Panel spikePanel(const Plotted& plotted, const FigureRequest& request);
/// The time plot, and under it the devices' counters.
std::vector<Panel> counterPanels(const Plotted& plotted, const FigureRequest& request,
                                 const Progress& progress);
Panel stabilityPanel(std::span<const Plotted> plotted, const FigureRequest& request,
                     const Progress& progress);
Panel heatPanel(const Plotted& plotted, const FigureRequest& request, const Progress& progress);
Panel stagesPanel(const Plotted& plotted, const FigureRequest& request);

} // namespace takt
