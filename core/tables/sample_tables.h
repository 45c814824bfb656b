// Tables from which to pick a frame or a stream.
#pragma once

#include "core/analysis/slice.h"
#include "core/model/run.h"
#include "core/tables/table.h"

namespace takt {

Table worstTable(std::span<const Sample> worst, const Measurement& measurement);

/// The run's measurements in their order, and then the streams that were not measured.
Table streamTable(const Run& run, std::span<const OtherStream> others);

} // namespace takt
