#pragma once

#include "core/lab/device/device.h"
#include "core/lab/doctor/doctor.h"

namespace takt::lab {

/// What can be told of a device without sending or changing anything. `tunings` are those that the
/// plan has for it, which mend some findings by themselves.
void readDevice(Device& device, const std::vector<const Tuning*>& tunings,
                std::vector<Finding>& findings);

} // namespace takt::lab
