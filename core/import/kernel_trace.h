#pragma once

#include "core/model/spike.h"

#include <optional>
#include <string_view>

namespace takt {

/// From the text of one CPU's ftrace buffer that ends in the probe's mark. The stream and the
/// device are left to the caller, and the frame is the probe's sequence number. Empty without a
/// mark.
std::optional<Spike> readSpike(std::string_view trace);

} // namespace takt
