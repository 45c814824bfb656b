// Durations as people type and read them.
#pragma once

#include "core/model/time.h"

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace takt {

/// "400us", "0.5 ms", "1s", in ns. Throws InputError unless it is from the least to a day.
double parseDuration(std::string_view text, double leastNs = 1);
/// A duration or a rate ("4800Hz", "8 kHz"), in ns.
double parsePeriod(std::string_view text, double leastNs = 1);

/// The whole number that a text starts with, such as the 100 of "100Mb/s".
std::optional<std::int64_t> leadingNumber(std::string_view text);
/// The whole number that a text is, with nothing after it.
std::optional<std::int64_t> wholeNumber(std::string_view text);

/// "100Mbit", "2.5 Gbit/s", in bit/s. Throws InputError unless it is from 1 kbit/s to
/// 1 Tbit/s.
std::int64_t parseBitRate(std::string_view text);
/// "99.8 Mbit/s"
std::string formatBitRate(double bitsPerSecond);

struct TimeUnit {
    std::string_view symbol;
    double ns = 1;
};

/// The largest of ns, µs, ms and s in which the magnitude is at least 1.
TimeUnit unitFor(double ns);

/// Rounded for a glance: "55 ns", "12.7 ns", "23.46 µs".
std::string formatDuration(double ns);
template <std::same_as<Nanos> Whole>
std::string formatDuration(Whole ns) {
    return formatDuration(static_cast<double>(ns));
}
/// To a thousandth of a nanosecond: "1.000006 ms".
std::string formatExactDuration(double ns);
/// For what recurs: "4 ms", "5 s", "5.3 min", "1.02 h".
std::string formatInterval(double ns);
/// For a wait: "40 s", "12 min", "3 h 5 min".
std::string formatWait(Nanos time);
/// "2026-12-25T17:20:53Z"
std::string formatDate(Nanos time);
/// "2026-12-25 17:20", and with the seconds. Both are in UTC.
std::string formatMinute(Nanos time);
std::string formatSecond(Nanos time);
/// "17:20:53.000120000", in UTC. Empty before the year 2000, as such a clock was never set.
std::optional<std::string> formatTimeOfDay(Nanos time);

} // namespace takt
