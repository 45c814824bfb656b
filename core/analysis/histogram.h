#pragma once

#include "core/analysis/samples.h"
#include "core/model/progress.h"

namespace takt {

/// Even bins that cover every sample, from the smallest to the largest.
struct Histogram {
    /// The lower edge of the first bin.
    double startNs = 0;
    Nanos binWidth = 1;
    std::vector<std::int64_t> counts;
};

/// A width that shows these samples, on one axis, in at most about so many bins. Where it can, it
/// is a whole number of each one's steps: any other width draws a comb that is not in the data.
Nanos chooseBinWidth(std::span<const Samples* const> sets, int bins);

/// `binWidth` is rounded up to a whole number of the samples' steps.
Histogram histogram(const Samples& samples, Nanos binWidth, const Progress& progress = {});

} // namespace takt
