#pragma once

#include "core/lab/tuning/drivers.h"

namespace takt::lab {

/// Why this tuning would stop ssh on the interface that carries it, if it would.
std::optional<std::string> threatToSsh(const Tuning& tuning, const Driver& driver);

/// The way to one of these addresses leads through the device's interface.
bool carriesSsh(Device& device, const Words& peerAddresses);

/// The refusal, if the tuning would cut the device off from one of them.
std::optional<std::string> sshObstacle(Device& device, const Tuning& tuning, const Driver& driver,
                                       const Words& peerAddresses);

} // namespace takt::lab
