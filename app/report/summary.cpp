#include "app/figures/panels/plotted.h"
#include "app/report/parts.h"
#include "core/measure/verdict/verdict_words.h"
#include "core/network/network.h"
#include "core/tables/comparison.h"
#include "core/tables/facts.h"
#include "core/tables/spike_words.h"
#include "core/workbench/network_views.h"
#include "core/workbench/run_search.h"
#include "core/workbench/workbench.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

using Result = Verdict::Result;

Report::Outcome outcomeOf(std::span<const Picked> runs) {
    std::map<Result, std::int64_t> counts;
    std::set<std::optional<RunId>> seen;
    std::int64_t unjudged = 0;
    std::string reason;
    for (const Picked& picked : runs) {
        const std::optional<Verdict> verdict = verdictOf(picked.run);
        if (seen.insert(picked.run.id).second) {
            ++(verdict ? counts[verdict->result] : unjudged);
            const std::vector<std::string> reasons =
                verdict ? verdict->reasons() : std::vector<std::string>();
            reason = reasons.empty() ? reason : reasons[0];
        }
    }
    if (counts.empty()) {
        return {{}, "No verdict: no limits were set."};
    }
    const Result worst = counts.rbegin()->first;
    if (seen.size() == 1) {
        return {worst, capitalised(std::string(resultKey(worst))) +
                           (worst == Result::pass ? ": every limit was kept." : ": " + reason)};
    }
    std::vector<std::string> parts;
    for (const auto& [result, words] : {std::pair(Result::fail, "failed"),
                                        {Result::inconclusive, "inconclusive"},
                                        {Result::pass, "passed"}}) {
        if (counts.contains(result)) {
            parts.push_back(fmt::format("{} {}", counts[result], words));
        }
    }
    if (unjudged > 0) {
        parts.push_back(fmt::format("{} without limits", unjudged));
    }
    return {worst, fmt::format("{}. Of {} runs: {}.", capitalised(std::string(resultKey(worst))),
                               seen.size(), fmt::join(parts, ", "))};
}

std::string summaryOf(const Workbench& workbench, const Picked& picked, const std::string& label) {
    const Measurement& measurement = picked.measurement();
    const Summary& summary = measurement.summary;
    const Statistics& all = summary.statistics;
    std::string words = fmt::format("{}: {}", label,
                                    picked.run.measurements.size() > 1 && isOfCapture(picked.run)
                                        ? measurementTitle(measurement) + ","
                                        : std::string(metricTitle(measurement.metric)));
    if (all.min && all.max) {
        words += fmt::format(" from {} to {}", formatDuration(*all.min), formatDuration(*all.max));
    } else {
        words += all.max ? " up to " + formatDuration(*all.max) : " not known";
    }
    words += all.range && !isLatency(measurement.metric)
                 ? " (" + formatDuration(*all.range) + " peak-to-peak)"
                 : "";
    words += all.count ? ", in " + formatCount(*all.count, "sample") + "." : ".";
    words += summary.lost ? " Lost: " + formatCount(*summary.lost) + "." : "";
    words += summary.missedDeadlines
                 ? " Missed deadlines: " + formatCount(*summary.missedDeadlines) + "."
                 : "";
    words += picked.run.spikes ? " " + censusWords(*picked.run.spikes) : "";
    const std::optional<std::string> time = timeOfCapture(workbench, picked);
    return time ? words + " Captured " + *time + "." : words;
}

} // namespace

std::optional<Network> networkOf(const Workbench& workbench, const Run& run) {
    return isOneOfCapture({run}) ? workbench.network(run) : std::nullopt;
}

std::optional<std::string> timeOfCapture(const Workbench& workbench, const Picked& picked) {
    std::optional<Nanos> start;
    if (picked.run.campaign) {
        start = picked.run.created;
    } else if (const std::optional<Nanos> stated = picked.run.settings.number("", "started_ns")) {
        start = stated;
    } else if (const std::optional<Network> network = workbench.network(picked.run)) {
        start = network->start;
    } else if (picked.measurement().backing() == Backing::times) {
        Series series = workbench.loadOutline(picked);
        series = series.samples ? series : workbench.load(picked, {});
        start = series.samples ? std::optional(series.samples->start) : std::nullopt;
    }
    if (!start || !formatTimeOfDay(*start)) {
        return std::nullopt;
    }
    return formatSecond(*start) + " UTC";
}

void addSummary(Report& report, const ReportedRuns& runs) {
    constexpr std::size_t mostListed = 6;
    report.blocks.emplace_back(outcomeOf(runs.all));
    report.blocks.emplace_back(Report::Heading{"Summary"});
    std::vector<Picked> listed = runs.measured;
    if (listed.size() > mostListed) {
        std::ranges::stable_sort(
            listed, [](const auto& a, const auto& b) { return sortsBefore(a, b, SortKey::worst); });
        report.blocks.emplace_back(Report::Paragraph{
            fmt::format("The worst and the best of the {} runs:", listed.size())});
        listed.erase(listed.begin() + 1, listed.end() - 1);
    }
    Report::List list;
    for (const std::string& label : distinctLabels(listed)) {
        list.items.push_back(summaryOf(runs.workbench, listed[list.items.size()], label));
    }
    // One stream must not stand for a whole capture.
    for (const Picked& picked : listed) {
        if (const std::optional<Network> network = networkOf(runs.workbench, picked.run)) {
            list.items.insert(list.items.begin(),
                              fmt::format("{} as a whole: {}", picked.run.name,
                                          fmt::join(overviewSentences(picked.run, *network), " ")));
        }
    }
    report.blocks.emplace_back(std::move(list));
}

void addLimits(Report& report, const ReportedRuns& runs) {
    constexpr std::size_t mostChecks = 12;
    Table table{.header = {"Run", "Limit", "Result", "Finding"}};
    std::set<std::optional<RunId>> seen;
    for (const Picked& picked : runs.all) {
        const std::optional<Verdict> verdict = verdictOf(picked.run);
        if (!verdict || !seen.insert(picked.run.id).second) {
            continue;
        }
        const auto addRow = [&](const std::string& limit, Result result, const std::string& words) {
            table.rows.push_back(
                {{runLabel(picked.run)},
                 {limit},
                 {.text = std::string(resultKey(result)), .alarming = result != Result::pass},
                 {words}});
        };
        for (const Verdict::Check& check : verdict->checks) {
            if (check.worst || check.result != Result::pass ||
                verdict->checks.size() <= mostChecks) {
                addRow(check.limit, check.result, check.words);
            }
        }
        for (const Notice& doubt : verdict->doubts) {
            addRow("the run can be trusted", Result::inconclusive, doubt.text);
        }
        if (verdict->judged.size() > 1 || !verdict->leftOut.empty()) {
            table.notes.push_back(picked.run.name + ": " + scopeWords(*verdict));
        }
    }
    if (seen.size() == 1 && runs.all.size() == 1) {
        table.header.erase(table.header.begin());
        std::ranges::for_each(table.rows,
                              [](std::vector<TableCell>& row) { row.erase(row.begin()); });
    }
    if (!table.rows.empty()) {
        report.blocks.emplace_back(Report::Heading{"Limits"});
        report.blocks.emplace_back(std::move(table));
    }
}

} // namespace takt
