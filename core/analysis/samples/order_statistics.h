#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/progress.h"

#include <span>

namespace takt {

/// The samples of these ranks, which ascend from 1, among all the sets together. The sets must
/// share their `zero`. Exact, in memory that grows with the ranks and not with the samples.
std::vector<double> orderStatistics(std::span<const Samples* const> sets,
                                    std::span<const std::int64_t> ranks,
                                    const Progress& progress = {});

/// Ranks from 1 to `count`, evenly spread over the nines: every one of the highest is there.
std::vector<std::int64_t> ranksOverNines(std::int64_t count);

} // namespace takt
