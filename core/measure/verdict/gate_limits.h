// A limit on violations is about a run's gates, and not about one of its measurements.
#pragma once

#include "core/measure/verdict/verdict.h"

namespace takt {

/// Of its latest check against a schedule, or else of its plan's streams. Empty if it has neither.
std::optional<CheckedGates> gatesOf(const Run& run);

/// Empty if every frame's place is certain.
std::optional<Notice> uncertaintyNotice(const GateCounts& counts);

} // namespace takt
