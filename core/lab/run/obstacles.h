// What stands in a plan's way on a device, as far as reading can tell. Nothing is changed.
#pragma once

#include "core/lab/device/daemons.h"
#include "core/lab/run/bench.h"
#include "core/lab/tuning/drivers.h"

namespace takt::lab {

/// Each text says what is wrong, and in its later sentences what to do.
using Obstacles = std::vector<std::string>;

/// Throws SystemError, with all of them, if there is one.
void refuse(const Device& device, const Obstacles& obstacles);

/// True too if the plan names none for it.
bool hasItsInterface(Device& device);

/// Those to the plan as a whole.
Obstacles obstaclesOn(Bench& bench, Device& device, bool readOnly);

/// A device's interface, and who else has a use for it.
struct Surroundings {
    /// Only as much as the cell can have to do with.
    static Surroundings read(Device& device, const Cell& cell);

    NicFacts nic;
    std::vector<Daemon> daemons;
};

/// Those to one cell's tuning, once its first commands have run.
Obstacles obstaclesTo(const Plan& plan, const Cell& cell, Device& device,
                      const Surroundings& found);

/// What does not stop the cell, but may spoil it.
Notices cautionsFor(Bench& bench, const Cell& cell, Device& device, const Surroundings& found);

/// Hardware timestamps on frames that the NIC holds would leave none for a ptp4l.
bool timestampsStarvePtp(const Tuning& tuning, Device& device, const Surroundings& found);

} // namespace takt::lab
