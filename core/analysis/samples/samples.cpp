#include "core/analysis/samples/samples.h"

namespace takt {

Samples::Samples() : track(TrackInfo{.name = "samples", .columns = {"time", "frame", "value"}}) {}

std::int64_t Samples::count() const {
    std::int64_t sum = 0;
    for (const auto& each : counts) {
        sum += each.second;
    }
    return counts.empty() ? track.rowCount() : sum;
}

Samples Samples::withoutRows() const {
    Samples empty;
    empty.zero = zero;
    empty.start = start;
    empty.step = step;
    return empty;
}

} // namespace takt
