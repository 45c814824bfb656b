#include "core/model/units.h"

#include "core/model/error.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ctime>
#include <optional>

namespace takt {
namespace {

struct TypedUnit {
    std::string_view symbol;
    int exponent;
    bool isRate;
    double multiple = 1;
};

// Both the micro sign and the Greek mu turn up, depending on the keyboard.
constexpr std::array<TypedUnit, 12> typedUnits{{{"ns", 0, false},
                                                {"us", 3, false},
                                                {"\u00b5s", 3, false},
                                                {"\u03bcs", 3, false},
                                                {"ms", 6, false},
                                                {"s", 9, false},
                                                {"min", 10, false, 6},
                                                {"h", 11, false, 36},
                                                {"hz", 0, true},
                                                {"khz", 3, true},
                                                {"mhz", 6, true},
                                                {"ghz", 9, true}}};

constexpr double dayNs = 86'400e9;

/// A number's digits, and its unit in lower case and without spaces.
std::pair<std::string_view, std::string> split(std::string_view text) {
    const std::size_t start = std::min(text.find_first_not_of(' '), text.size());
    const std::size_t end = std::min(text.find_first_not_of("0123456789.", start), text.size());
    std::string symbol;
    for (const char c : text.substr(end)) {
        if (c != ' ') {
            symbol += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        }
    }
    return {text.substr(start, end - start), symbol};
}

/// Scaling in the text keeps 1.1 ms at exactly 1,100,000 ns; multiplying would not.
std::optional<double> scaled(std::string_view digits, int exponent) {
    const auto number = fmt::format("{}e{}", digits, exponent);
    const char* last = number.data() + number.size();
    double value = 0;
    return std::from_chars(number.data(), last, value).ptr == last ? std::optional(value)
                                                                   : std::nullopt;
}

std::optional<double> toNanoseconds(std::string_view text, bool allowRate) {
    const auto [digits, symbol] = split(text);
    for (const TypedUnit& unit : typedUnits) {
        if (unit.symbol == symbol && (allowRate || !unit.isRate)) {
            const std::optional<double> value = scaled(digits, unit.exponent);
            if (!value) {
                return std::nullopt;
            }
            return unit.isRate && value > 0 ? 1e9 / *value : *value * unit.multiple;
        }
    }
    return std::nullopt;
}

double parse(std::string_view text, bool allowRate, double leastNs) {
    const std::optional<double> ns = toNanoseconds(text, allowRate);
    if (!ns) {
        throw InputError(fmt::format("'{}' is not a {}. Give a positive number, with a point for "
                                     "any decimals, and a unit: 250ns, 125us, 0.5ms, 1s{}.",
                                     singleLine(text), allowRate ? "period" : "duration",
                                     allowRate ? ", 4800Hz or 8kHz" : ""));
    }
    if (*ns < leastNs || *ns > dayNs) {
        throw InputError(fmt::format("'{}' is not between {} ns and one day.", text, leastNs));
    }
    return *ns;
}

} // namespace

double parseDuration(std::string_view text, double leastNs) {
    return parse(text, false, leastNs);
}

double parsePeriod(std::string_view text, double leastNs) {
    return parse(text, true, leastNs);
}

std::optional<std::int64_t> leadingNumber(std::string_view text) {
    std::int64_t value = 0;
    const bool read = std::from_chars(text.begin(), text.end(), value).ec == std::errc();
    return read && value != missing ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> wholeNumber(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::int64_t parseBitRate(std::string_view text) {
    const auto [digits, symbol] = split(text);
    std::optional<double> rate;
    for (const auto& [prefix, exponent] : {std::pair('k', 3), {'m', 6}, {'g', 9}}) {
        // Not "Mbps", which tc reads as bytes, nor "MB/s".
        if (symbol == prefix + std::string("bit") || symbol == prefix + std::string("bit/s")) {
            rate = scaled(digits, exponent);
        }
    }
    if (!rate || *rate < 1e3 || *rate > 1e12) {
        throw InputError(fmt::format("'{}' is not a rate. Give a number and a unit: 500kbit, "
                                     "100Mbit or 2.5Gbit.",
                                     singleLine(text)));
    }
    return std::llround(*rate);
}

std::string formatBitRate(double bitsPerSecond) {
    const auto [symbol, scale] = bitsPerSecond >= 1e9   ? std::pair("Gbit/s", 1e9)
                                 : bitsPerSecond >= 1e6 ? std::pair("Mbit/s", 1e6)
                                                        : std::pair("kbit/s", 1e3);
    return fmt::format("{} {}", formatNumber(bitsPerSecond / scale, 3), symbol);
}

TimeUnit unitFor(double ns) {
    for (const TimeUnit unit : {TimeUnit{"s", 1e9}, TimeUnit{"ms", 1e6}, TimeUnit{"µs", 1e3}}) {
        if (std::abs(ns) >= unit.ns) {
            return unit;
        }
    }
    return {"ns", 1};
}

std::string formatDuration(double ns) {
    // What would be rounded to 1,000 takes the next unit.
    const TimeUnit unit = unitFor(ns * 1.00005);
    const double value = ns / unit.ns;
    int decimals = 1;
    if (unit.ns > 1 && std::abs(value) < 100) {
        decimals = std::abs(value) < 10 ? 3 : 2;
    }
    return fmt::format("{} {}", formatNumber(value, decimals), unit.symbol);
}

std::string formatExactDuration(double ns) {
    const TimeUnit unit = unitFor(std::round(ns * 1000) / 1000);
    const int decimals = 3 + static_cast<int>(std::lround(std::log10(unit.ns)));
    return fmt::format("{} {}", formatNumber(ns / unit.ns, decimals), unit.symbol);
}

std::string formatInterval(double ns) {
    constexpr double minute = 60e9;
    constexpr double hour = 60 * minute;
    if (ns < 2 * minute) {
        return formatDuration(ns);
    }
    return ns < hour * 0.99 ? formatNumber(ns / minute, 2) + " min"
                            : formatNumber(ns / hour, 2) + " h";
}

std::string formatWait(Nanos time) {
    const std::int64_t seconds = (time + nanosPerSecond - 1) / nanosPerSecond;
    const std::int64_t minutes = (seconds + 30) / 60;
    if (seconds < 100) {
        return fmt::format("{} s", seconds);
    }
    if (constexpr std::int64_t day = 1440; minutes >= 2 * day && minutes % day == 0) {
        return fmt::format("{} days", minutes / day);
    }
    return minutes < 60 ? fmt::format("{} min", minutes)
                        : fmt::format("{} h {} min", minutes / 60, minutes % 60);
}

std::optional<std::string> formatTimeOfDay(Nanos time) {
    constexpr Nanos year2000 = 946'684'800 * nanosPerSecond;
    if (time < year2000) {
        return std::nullopt;
    }
    return fmt::format("{}.{:09}", formatDate(time).substr(11, 8), time % nanosPerSecond);
}

std::string formatMinute(Nanos time) {
    return formatSecond(time).substr(0, 16);
}

std::string formatSecond(Nanos time) {
    return formatDate(time).substr(0, 19).replace(10, 1, " ");
}

std::string formatDate(Nanos time) {
    const std::time_t seconds = time / nanosPerSecond;
    std::tm fields{};
    gmtime_r(&seconds, &fields);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &fields)};
}

} // namespace takt
