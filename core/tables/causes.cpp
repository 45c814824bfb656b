#include "core/tables/causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace takt {
namespace {

std::string timeText(Nanos time) {
    return formatDuration(static_cast<double>(time));
}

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

std::string titleOf(const Culprit& culprit) {
    return culprit.kind == "task"    ? "the task " + culprit.name
           : culprit.kind == "probe" ? "the probe itself"
                                     : culprit.name;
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

std::vector<Culprit> culpritsOf(const Spike& spike) {
    std::vector<Culprit> all;
    for (const Spike::Slice& slice : spike.slices) {
        if (slice.to > 0) {
            const auto known = std::ranges::find(all, slice.name, &Culprit::name);
            (known != all.end() ? *known : all.emplace_back(Culprit{slice.kind, slice.name}))
                .time += slice.to - std::max<Nanos>(slice.from, 0);
        }
    }
    std::ranges::stable_sort(all, std::greater(), &Culprit::time);
    return all;
}

std::string spikeWords(const Spike& spike) {
    const std::vector<Culprit> culprits = culpritsOf(spike);
    std::string words = fmt::format("Frame {} was done {} after it was due.",
                                    formatCount(spike.frame), timeText(spike.late));
    const std::string cpu = fmt::format("CPU {} of {}", spike.cpu, spike.device);
    if (!culprits.empty()) {
        words += culprits[0].kind == "idle"
                     ? fmt::format(" {} was idle for {} of that: the time went in firmware, a "
                                   "hypervisor or a sleep state, or in waiting for a reply.",
                                   cpu, timeText(culprits[0].time))
                     : fmt::format(" On {}, {} took {} of that.", cpu, titleOf(culprits[0]),
                                   timeText(culprits[0].time));
    }
    const Nanos unseen = spike.slices.empty() ? spike.late : spike.slices.front().from;
    return unseen > 0 ? words + fmt::format(" The trace lacks its first {}.", timeText(unseen))
                      : words;
}

Table spikeTable(std::span<const Spike> spikes) {
    Table table{
        .header = {"Traced frame", "Late by", "CPU", "Longest on it", "For"},
        .definitions = {{"Late by", "From when the cycle was due until its work was done."}}};
    for (const Spike& spike : spikes) {
        const std::vector<Culprit> culprits = culpritsOf(spike);
        table.rows.push_back(
            {TableCell::count(spike.frame),
             TableCell::duration(spike.late),
             {fmt::format("{} of {}", spike.cpu, spike.device)},
             {culprits.empty() ? "unknown" : titleOf(culprits[0])},
             culprits.empty() ? TableCell::unknown() : TableCell::duration(culprits[0].time)});
    }
    return table;
}

} // namespace takt
