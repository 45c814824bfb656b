// A run's settings as a reader would say them. Scripts get their keys.
#pragma once

#include "core/model/setup.h"

namespace takt {

/// "talker: CPU governor"
std::string settingTitle(const Setting& setting);
/// With its unit: "400 µs" for a `margin_ns` of 400000.
std::string settingValue(const Setting& setting, const std::string& value);
/// It only serves to tell runs or boots apart, or is told elsewhere.
bool isBookkeeping(const Setting& setting);

} // namespace takt
