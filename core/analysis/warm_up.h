#pragma once

#include "core/model/track.h"

namespace takt {

/// The same tracks in the same places, without the rows of each probe's warm-up cycles.
Tracks withoutWarmUp(const Tracks& tracks);

} // namespace takt
