#pragma once

#include "core/analysis/reduce/trace.h"

namespace takt {

/// The samples at one place in an interval, whichever time round.
struct FoldColumn {
    /// From the occurrence, which is in the middle of the interval.
    double atNs = 0;
    double minNs = 0;
    double meanNs = 0;
    double maxNs = 0;
};

/// Those that have samples, in order. `centre` is the time of one occurrence since the first frame.
/// `part` is in ns from the occurrence.
std::vector<FoldColumn> fold(const Samples& samples, double everyNs, double centre, int columnCount,
                             std::optional<Span> part = {}, const Progress& progress = {});

} // namespace takt
