#pragma once

#include "core/model/time.h"

#include <optional>
#include <vector>

namespace takt::lab {

/// When a monitor starts its plan.
struct Schedule {
    /// From each round to the next. Or else these minutes of each day, in local time and in order.
    std::optional<Nanos> every;
    std::vector<int> minutes;
    /// Older runs lose their samples. Without it, none do.
    std::optional<Nanos> keepSamples;

    /// When the latest round was due, in whole seconds. `earlier` is when any other was; without
    /// one, an interval starts now.
    Nanos latestRound(Nanos now, std::optional<Nanos> earlier) const;
    Nanos roundAfter(Nanos round) const;
};

} // namespace takt::lab
