#include "core/tables/causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace takt {
namespace {

/// Two crystals differ by far less.
bool isSame(double everyNs, std::optional<double> otherNs) {
    return otherNs > 0 && std::abs(everyNs / *otherNs - 1) < 0.001;
}

std::optional<std::string> causeOnDevice(const Pattern& pattern, const Run& run) {
    for (const Setting& each : run.settings) {
        const auto setting = [&](std::string_view key) {
            return std::optional<double>(run.settings.number(each.scope, key));
        };
        const std::string of = each.scope.empty() ? "" : " of " + each.scope;
        if (each.key == "timer_tick_ns" && isSame(pattern.everyNs, setting(each.key))) {
            return "the timer tick" + of + ", which has this interval";
        }
        const double runtimeUs = setting("rt_runtime_us").value_or(-1);
        const double periodUs = setting(each.key).value_or(0);
        // Throttling stalls a task for what is left of its period.
        if (each.key == "rt_period_us" && runtimeUs >= 0 && runtimeUs < periodUs &&
            isSame(pattern.everyNs, periodUs * 1e3) &&
            pattern.sizeNs > (periodUs - runtimeUs) * 1e3 / 4) {
            return "RT throttling" + of + ", which has this interval and about this size";
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> likelyCause(const Pattern& pattern, const Run& run,
                                       const Measurement& own) {
    if (std::optional<std::string> cause = causeOnDevice(pattern, run)) {
        return cause;
    }
    for (const Measurement& other : run.measurements) {
        if (other.hasCycles() && other.summary.periodNs != own.summary.periodNs &&
            isSame(pattern.everyNs, other.summary.of(&CycleSummary::fittedPeriodNs))) {
            return fmt::format("the stream {}, which has this period", other.name);
        }
    }
    return std::nullopt;
}

Table patternTable(const Run& run, const Measurement& own) {
    Table table{
        .header = {"Recurs every", "Times", "Lasts", "Size", "First at", "Likely cause"},
        .definitions = {{"Times", "The occurrences that stood out of the noise."},
                        {"Lasts", "Of the median occurrence. A single sample lasts one period."},
                        {"Size", "How far the median occurrence rises above the usual sample."},
                        {"Likely cause", "Named only where something known of the run has "
                                         "the same interval."}}};
    for (const Pattern& each : own.summary.patterns.value_or(std::vector<Pattern>())) {
        table.rows.push_back({TableCell::number(each.everyNs, formatInterval(each.everyNs)),
                              TableCell::count(each.occurrences),
                              TableCell::duration(each.duration),
                              TableCell::duration(each.sizeNs),
                              TableCell::number(static_cast<double>(each.first),
                                                formatInterval(static_cast<double>(each.first))),
                              {likelyCause(each, run, own).value_or("no evidence")}});
    }
    return table;
}

} // namespace takt
