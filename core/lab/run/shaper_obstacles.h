#pragma once

#include "core/lab/run/obstacles.h"

namespace takt::lab {

/// What a ptp4l on the interface needs of its queue.
struct PtpNeeds {
    std::int64_t priority = 0;
    /// For a send timestamp.
    Nanos patience = 0;
};

/// Windows that are too short for the device's frames, shapers that cannot carry them, and whatever
/// would starve PTP.
Obstacles shaperObstacles(const Cell& cell, const std::string& device, const Tuning& tuning,
                          std::optional<std::int64_t> linkRate, const std::optional<PtpNeeds>& ptp);

} // namespace takt::lab
