#pragma once

#include "core/lab/plan/plan.h"

#include <span>

namespace takt {

/// About how many bytes some runs take.
struct Room {
    double inWorkspace = 0;
    /// At once, while the longest is made and analysed.
    double inSpillFile = 0;
};

Room roomFor(std::span<const lab::Cell> cells);

/// Throws SystemError if the workspace's disk, or the spill file's, has less than that free.
void refuseWithoutRoom(std::span<const lab::Cell> cells, const std::string& workspace);

} // namespace takt
