#pragma once

#include "core/lab/load/load.h"

namespace takt::lab {

Words stressCommand(const StressPlan& plan);
/// What it achieves is how busy each CPU is. `key` starts its set-up entries.
std::unique_ptr<Load> startStress(Device& device, const StressPlan& plan, const std::string& key);

} // namespace takt::lab
