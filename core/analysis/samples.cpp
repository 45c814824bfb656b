#include "core/analysis/samples.h"

namespace takt {

Samples::Samples() : track(TrackInfo{.name = "samples", .columns = {"time", "frame", "value"}}) {}

Samples Samples::withoutRows() const {
    Samples empty;
    empty.zero = zero;
    empty.start = start;
    empty.step = step;
    return empty;
}

} // namespace takt
