#pragma once

#include "core/analysis/reduce/trace.h"

namespace takt {

/// Even bins that cover every sample, from the smallest to the largest.
struct Histogram {
    /// The lower edge of the first bin.
    double startNs = 0;
    Nanos binWidth = 1;
    std::vector<std::int64_t> counts;
};

/// From the smallest sample to the largest.
Span extentOf(std::span<const Samples* const> sets);

/// A width that shows these samples, on one axis, in at most about so many bins. Where it can, it
/// is a whole number of each one's steps: any other width draws a comb that is not in the data.
Nanos chooseBinWidth(std::span<const Samples* const> sets, int bins);

/// Edges for bins that cover every sample and grow with their distance from zero, each by about
/// `growth` of that, and are no narrower than `leastWidth`. Each is a whole number of steps.
std::vector<double> growingEdges(std::span<const Samples* const> sets, double leastWidth,
                                 double growth);
/// One fewer than the edges, which ascend and cover every sample.
std::vector<std::int64_t> countsBetween(const Samples& samples, std::span<const double> edges,
                                        const Progress& progress = {});

/// `binWidth` is rounded up to a whole number of the samples' steps.
Histogram histogram(const Samples& samples, Nanos binWidth, const Progress& progress = {});

} // namespace takt
