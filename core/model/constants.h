// Facts of clocks and links that several layers need.
#pragma once

#include <cstdint>

namespace takt {

/// TAI's lead over UTC since 2017, in seconds.
inline constexpr std::int64_t usualTaiOffset = 37;

constexpr double nsPerByteAt(std::int64_t bitsPerSecond) {
    return 8e9 / static_cast<double>(bitsPerSecond);
}

} // namespace takt
