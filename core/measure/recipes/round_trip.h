#pragma once

#include "core/measure/measure.h"

namespace takt {

/// The first reply to each request gives a sample: a round trip, or a part of one.
Measured measureReplies(const Tracks& tracks, Metric metric, const Recipe& recipe,
                        const Progress& progress);

} // namespace takt
