#pragma once

#include "core/analysis/cycles/cycle_walk.h"

namespace takt {

/// What a pass over a stream found, once its summary is whole. Times count from the capture's
/// first frame, or else from the stream's.
Notices cycleNotices(const CycleWalk& walk, const StreamInfo& stream, bool sentByProbe);

} // namespace takt
