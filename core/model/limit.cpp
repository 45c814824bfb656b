#include "core/model/limit.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace takt {
namespace {

using Value = std::optional<double>;
using S = const Summary&;

Value absMax(S s) {
    const Statistics& all = s.statistics;
    return all.min && all.max ? Value(std::max(*all.max, -*all.min)) : std::nullopt;
}

/// Without a reply nothing was in time either, so a zero would look better than it is.
Value lateness(S s, std::optional<std::int64_t> count) {
    return s.statistics.count == 0 ? std::nullopt : count;
}

Value none(S /*summary*/) {
    return std::nullopt;
}

constexpr std::array<Bounded, 23> boundable{{
    {"max", true, [](S s) { return s.statistics.max; }},
    {"abs_max", true, absMax},
    {"min", true, [](S s) { return s.statistics.min; }},
    {"mean", true, [](S s) { return s.statistics.mean; }},
    {"range", true, [](S s) { return s.statistics.range; }},
    {"stddev", true, [](S s) { return s.statistics.stddev; }},
    {"p50", true, [](S s) { return s.statistics.p50; }, true},
    {"p99", true, [](S s) { return s.statistics.p99; }, true},
    {"p99.9", true, [](S s) { return s.statistics.p999; }, true},
    {"longest_interval", true, [](S s) { return Value(s.of(&CycleSummary::longestInterval)); }},
    {"longest_burst", true,
     [](S s) { return s.cycles ? Value(s.cycles->longestBurst.value_or(0)) : std::nullopt; }},
    {"lost", false, [](S s) { return Value(s.lost); }},
    {"missed_in_a_row", false, [](S s) { return Value(s.of(&CycleSummary::missedInARow)); }},
    {"missed_deadlines", false, [](S s) { return lateness(s, s.missedDeadlines); }},
    {"late_cycles", false, [](S s) { return lateness(s, s.of(&ReplySummary::lateCycles)); }},
    {"duplicates", false, [](S s) { return Value(s.duplicates); }},
    {"reordered", false, [](S s) { return Value(s.reordered); }},
    {"restarts", false, [](S s) { return Value(s.of(&CycleSummary::restarts)); }},
    {"pauses", false, [](S s) { return Value(s.of(&CycleSummary::pauses)); }},
    {"frames", false, [](S s) { return Value(s.frames); }},
    {"count", false, [](S s) { return Value(s.statistics.count); }},
    {.key = "violations", .of = none, .ofGates = &GateCounts::violations},
    {.key = "missed_windows", .of = none, .ofGates = &GateCounts::missedWindows},
}};

[[noreturn]] void refuse(std::string_view text, const std::string& why) {
    std::string keys;
    for (const Bounded& each : boundable) {
        keys += fmt::format("{}{}", keys.empty() ? "" : ", ", each.key);
    }
    throw InputError(fmt::format(
        "'{}' is not a limit: {}. Write max<=500us, min>=-1us, lost<=0, lost<=0.1%, "
        "p99<=baseline+10% or mean<baseline+5us, in quotes for a shell. The statistics are {}.",
        singleLine(text), why, keys));
}

/// In lower case, without blanks, and with the signs that a word processor makes put back.
std::string plainForm(std::string_view text) {
    std::string plain = lowerCase(text);
    for (const auto& [old, fresh] : {std::pair<std::string_view, const char*>("≤", "<="),
                                     {"≥", ">="},
                                     {"−", "-"},
                                     {"\u00a0", ""},
                                     {"\t", ""},
                                     {" ", ""}}) {
        for (std::size_t at = 0; (at = plain.find(old, at)) != std::string::npos;) {
            plain.replace(at, old.size(), fresh);
        }
    }
    return plain;
}

bool take(std::string_view& rest, std::string_view start) {
    const bool found = rest.starts_with(start);
    rest.remove_prefix(found ? start.size() : 0);
    return found;
}

Value amountIn(std::string_view text, const Bound& bound) {
    double plain = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), plain, std::chars_format::fixed);
    if (error != std::errc() || text.find_first_of("0123456789.") != 0) {
        return std::nullopt;
    }
    if (end == text.data() + text.size()) {
        // "1.000" may be a thousand.
        const bool whole = text.find('.') == std::string_view::npos;
        return bound.percent || plain == 0 || (whole && !bound.statistic->isDuration)
                   ? Value(plain)
                   : std::nullopt;
    }
    try {
        return bound.statistic->isDuration && !bound.percent ? Value(parseDuration(text, 0))
                                                             : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

Bound parseLimit(std::string_view text) {
    const std::string plain = plainForm(text);
    const std::size_t sign = plain.find_first_of("<>");
    if (sign == std::string::npos) {
        refuse(text, "it has none of <=, <, >= and >");
    }
    const std::string_view key = std::string_view(plain).substr(0, sign);
    const auto* const statistic = std::ranges::find(boundable, key, &Bounded::key);
    if (statistic == boundable.end()) {
        refuse(text, fmt::format("there is no statistic '{}'", singleLine(key)));
    }
    std::string_view rest = std::string_view(plain).substr(sign + 1);
    Bound bound{.statistic = statistic, .upper = plain[sign] == '<', .strict = !take(rest, "=")};
    bound.relative = take(rest, "baseline");
    if (bound.relative && statistic->ofGates != nullptr) {
        refuse(text, fmt::format("{} takes no baseline", key));
    }
    if (bound.relative && rest.empty()) {
        return bound;
    }
    const bool negative = take(rest, "-");
    const bool hasSign = negative || take(rest, "+");
    bound.percent = rest.ends_with('%');
    const Value amount = amountIn(rest.substr(0, rest.size() - (bound.percent ? 1 : 0)), bound);
    if (!amount || (bound.relative ? !hasSign : bound.percent && statistic->isDuration)) {
        refuse(text,
               fmt::format("{} takes {}", key,
                           statistic->isDuration ? "a time with its unit, and a point for decimals"
                                                 : "a whole number or a percentage"));
    }
    bound.value = negative ? -*amount : *amount;
    return bound;
}

void setBaseline(Limit& limit, const std::string& run, const Measurement& baseline) {
    if (const Bound bound = parseLimit(limit.text); bound.relative) {
        limit.baselineRun = run;
        limit.baseline = bound.statistic->of(baseline.summary);
        if (!limit.baseline) {
            throw InputError(
                fmt::format("The baseline, {}, has no {}.", run, bound.statistic->key));
        }
    }
}

} // namespace takt
