#pragma once

#include "core/model/run.h"

namespace takt {

/// A spike's frames and CPUs in the Trace Event format, a JSON that Perfetto opens. It has no
/// payloads.
std::string perfettoTraceOf(const Run& run, const Spike& spike);

} // namespace takt
