// Parts of a measurement's samples.
#pragma once

#include "core/analysis/reduce/trace.h"
#include "core/model/metric.h"

namespace takt {

struct Sample {
    /// Since the first frame.
    Nanos time = 0;
    std::int64_t frame = 0;
    double ns = 0;

    double at(Along along) const {
        return static_cast<double>(along == Along::time ? time : frame);
    }
};

/// Those within the span, ends included.
Samples slice(const Samples& samples, Along along, Span span, const Progress& progress = {});

/// The worst first. Of equals, the earliest.
std::vector<Sample> worstSamples(const Samples& samples, std::size_t most, Worst end,
                                 const Progress& progress = {});

/// Of the samples nearest to that place, the one closest to `ns`. It opens a chunk or two.
std::optional<Sample> sampleNear(const Samples& samples, Along along, double at, double ns);

} // namespace takt
