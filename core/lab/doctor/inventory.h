#pragma once

#include "core/lab/device/device.h"

namespace takt::lab {

/// Runs the commands whose output only a bug report needs, for the device's transcript. They change
/// nothing, and it does not matter if one fails.
void takeInventory(Device& device, const Words& interfaces);

} // namespace takt::lab
