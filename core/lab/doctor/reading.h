#pragma once

#include "core/lab/device/device.h"
#include "core/lab/doctor/doctor.h"

namespace takt::lab {

/// What can be told of a device without sending or changing anything. `tunings` are those that the
/// plan has for it, which fix some findings by themselves.
void readDevice(Device& device, const std::vector<const Tuning*>& tunings, const Words& interfaces,
                std::vector<Finding>& findings);

/// Those that have a device behind them, up to 16.
Words physicalInterfaces(Device& device);

} // namespace takt::lab
