#pragma once

#include "core/lab/device/device.h"

namespace takt::lab {

/// Why this tuning would stop ssh on the interface that carries it, if it would.
std::optional<std::string> threatToSsh(const Tuning& tuning);

/// Throws if the tuning would cut the device off from one of these addresses.
void protectSsh(Device& device, const Tuning& tuning, const Words& peerAddresses);

} // namespace takt::lab
