#pragma once

#include "core/lab/plan/section.h"
#include "core/lab/plan/tuning.h"

namespace takt::lab {

/// One device's table under [tuning].
Tuning readTuning(const Section& section);

} // namespace takt::lab
