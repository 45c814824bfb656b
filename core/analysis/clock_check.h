#pragma once

#include "core/analysis/samples.h"
#include "core/model/measurement.h"

namespace takt {

/// Why the two clocks behind these one-way delays are evidently not the same, if they are not.
Notices clockNotices(const Samples& delays, const Statistics& statistics);

} // namespace takt
