#include "core/analysis/samples.h"

namespace takt {

Samples::Samples() : track(TrackInfo{.name = "samples", .columns = {"time", "frame", "value"}}) {}

} // namespace takt
