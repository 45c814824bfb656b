#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

namespace takt {

/// A time or a duration. It may become a double only after an origin has been subtracted: at
/// today's date a double steps by about 240 ns. Times are never negative, so any two subtract.
using Nanos = std::int64_t;

inline constexpr Nanos nanosPerMicrosecond = 1000;
inline constexpr Nanos nanosPerMillisecond = 1'000'000;
inline constexpr Nanos nanosPerSecond = 1'000'000'000;

/// Stands for "no value" in columns and per-frame code. Elsewhere that is std::optional.
inline constexpr std::int64_t missing = std::numeric_limits<std::int64_t>::min();

__extension__ using Int128 = __int128;

/// A time read from outside, or `missing` if it is before 1970 or after 2262.
constexpr Nanos usableTime(Int128 time) {
    return time < 0 || time > std::numeric_limits<Nanos>::max() ? missing
                                                                : static_cast<Nanos>(time);
}

inline Nanos timeNow() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// a - b modulo 2^64, for values that may be anything.
constexpr std::int64_t wrappingDifference(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}

} // namespace takt
