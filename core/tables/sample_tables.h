// Tables from which to pick a frame or a stream.
#pragma once

#include "core/analysis/reduce/slice.h"
#include "core/model/run.h"
#include "core/tables/table.h"

namespace takt {

/// The worst samples of a measurement, the worst first.
struct WorstFrames {
    std::vector<Sample> samples;
    /// One for each, if they are a group's replies.
    std::vector<std::string> responders;
};

Table worstTable(const WorstFrames& worst, const Measurement& measurement);

/// The run's measurements in their order, and then the streams that were not measured.
Table streamTable(const Run& run, std::span<const OtherStream> others);

} // namespace takt
