// MTIE and TDEV. docs/ptp.md defines them.
#pragma once

#include "core/analysis/samples/samples.h"

namespace takt {

struct Stability {
    struct Point {
        /// The observation interval, in steps.
        std::int64_t steps = 0;
        double mtieNs = 0;
        /// It needs three such intervals in a row.
        std::optional<double> tdevNs;
    };

    /// The usual time between samples.
    double stepNs = 0;
    /// Missing samples part the series into so many. No interval reaches across a gap.
    std::int64_t stretches = 0;
    /// At 1, 2, 5, 10, 20 steps and so on.
    std::vector<Point> points;
};

/// Of samples that are a clock's time error.
Stability stabilityOf(const Samples& samples, const Progress& progress = {});

} // namespace takt
