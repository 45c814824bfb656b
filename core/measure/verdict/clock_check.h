#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/measurement.h"

namespace takt {

/// Why the two clocks behind a delay, or the two timestamps of a round trip, are evidently not the
/// same, if they are not. The samples may be absent.
Notices clockNotices(const Measurement& measurement, const Samples& delays,
                     const Progress& progress = {});

} // namespace takt
