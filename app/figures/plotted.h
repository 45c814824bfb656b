// What the makers of the kinds of panel share.
#pragma once

#include "app/figures/figure.h"

namespace takt {

inline constexpr double gap = std::numeric_limits<double>::quiet_NaN();
inline constexpr Span noSpan{std::numeric_limits<double>::infinity(),
                             -std::numeric_limits<double>::infinity()};

/// One curve to be: a run, or repeats that are pooled. Each has samples.
struct Plotted {
    std::vector<const Series*> members;
    std::string label;
    RunId colour{1};

    std::vector<const Samples*> sets() const;
};

Span widened(Span span, double value);

/// "Round trip", or more than one if their metrics differ.
std::string quantityOf(std::span<const Plotted> plotted);

/// Their deadlines, each once. Widens `values` to those that are near enough: one far off would
/// squeeze the samples into a sliver, and is only named.
std::vector<Deadline> deadlinesOf(std::span<const Plotted> plotted, Span& values);

Panel histogramPanel(std::span<const Plotted> plotted, int binCount, const Progress& progress);
Panel percentilePanel(std::span<const Plotted> plotted, const Progress& progress);
/// Of one run. If that is a group's, each cycle is a column of its replies.
Panel timePanel(const Plotted& plotted, const FigureRequest& request, const Progress& progress);

} // namespace takt
