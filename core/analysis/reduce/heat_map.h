#pragma once

#include "core/analysis/reduce/histogram.h"
#include "core/analysis/reduce/trace.h"

namespace takt {

/// A histogram for each of some even stretches of a run. All have the same bins.
struct HeatMap {
    double startNs = 0;
    Nanos binWidth = 1;
    /// By stretch, then by bin.
    std::vector<std::vector<std::int64_t>> counts;
};

/// Every sample must lie within the span, and there must be some.
HeatMap heatMap(const Samples& samples, Along along, Span span, std::size_t stretches, int bins,
                const Progress& progress = {});

} // namespace takt
