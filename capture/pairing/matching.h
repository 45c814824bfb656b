#pragma once

#include "capture/pairing/pairing.h"
#include "capture/pairing/seen_frame_log.h"

namespace takt {

/// Finds each frame of the first point at the second. Both are in time order. `spans` are when each
/// was being captured. The name and the interface are left to the caller.
Pairs match(const Trail& trail, const Viewpoint& first, const Viewpoint& second,
            const std::array<Extent, 2>& spans, const Progress& progress);

/// Of at most a million, evenly spread. `missing` if there are no pairs.
Nanos medianDelay(const Pairs& pairs);

} // namespace takt
