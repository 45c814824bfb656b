#include "core/workbench/history_views.h"

#include "core/measure/measure.h"
#include "core/tables/verdict_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

std::string minuteOf(Nanos time) {
    return formatMinute(time) + " UTC";
}

} // namespace

std::vector<Fact> historyFacts(const History& history) {
    const auto fact = [](const char* label, const TableCell& cell, std::string definition) {
        const std::string words = cell.kind == TableCell::Kind::unknown ? "unknown" : cell.text;
        return Fact{label, words, words, std::move(definition), cell.alarming};
    };
    const TimeWindow* worst = history.worst();
    std::vector<Fact> facts{
        fact("Max of maxima",
             worst != nullptr ? TableCell::duration(worst->max) : TableCell::unknown(),
             "The worst sample in this time; of a metric with a sign, the largest magnitude."),
        fact("When", worst != nullptr ? TableCell{minuteOf(worst->start)} : TableCell::unknown(),
             "The start of the five minutes that had it."),
        fact("Cycles", TableCell::count(history.cycles()), "The samples behind the maxima."),
        fact("Lost", TableCell::trouble(history.lost),
             "In the runs that reach into this time and have ended."),
        fact("Missed", TableCell::trouble(history.missedDeadlines),
             "Missed deadlines, in the same runs.")};
    if (history.warnedRuns > 0) {
        facts.push_back(fact("Runs with warnings", TableCell::trouble(history.warnedRuns),
                             "Such as a load that faltered, or a setting that did not hold. Each "
                             "run's page has its own."));
    }
    if (history.latest && !history.latest->limits.empty()) {
        const TableCell verdict = verdictCell(*history.latest);
        facts.insert(facts.begin(), fact("Latest verdict", verdict, verdict.definition));
    }
    return facts;
}

Table historyTable(std::span<const History> histories) {
    Table table{.header = {"History", "Time", "Runs", "With warnings", "Max of maxima", "When",
                           "Cycles", "Lost", "Missed", "Latest verdict"}};
    for (const History& each : histories) {
        const TimeWindow* worst = each.worst();
        table.rows.push_back(
            {{each.label()},
             {spanTitle(each.to - each.from)},
             TableCell::count(each.runs),
             TableCell::trouble(each.warnedRuns),
             worst != nullptr ? TableCell::duration(worst->max) : TableCell::unknown(),
             worst != nullptr ? TableCell{minuteOf(worst->start)} : TableCell::unknown(),
             TableCell::count(each.cycles()),
             TableCell::trouble(each.lost),
             TableCell::trouble(each.missedDeadlines),
             each.latest ? verdictCell(*each.latest) : TableCell::unknown()});
    }
    return table;
}

Table changeTable(const History& history) {
    Table table{.header = {"Mark", "From", "Change"}};
    for (const History::Change& change : history.changes) {
        table.rows.push_back({TableCell::count(std::ssize(table.rows) + 1),
                              {minuteOf(change.time)},
                              {fmt::format("{}", fmt::join(change.words, "; "))}});
    }
    return table;
}

Series seriesOf(const History& history) {
    const Tracks tracks = Digest{.bins = history.bins}.tracks();
    Measurement measurement{.name = history.name,
                            .metric = history.metric,
                            .recipe = Recipe{.track = 1, .kind = Readings{.binned = true}}};
    if (isLatency(history.metric)) {
        measurement.recipe->as<Readings>()->statistics.max =
            std::max(history.worst()->max, history.bins.back().first);
    }
    if (history.latest && !history.latest->measurements.empty()) {
        measurement.recipe->deadline = history.latest->measurements[0].summary.deadline;
    }
    auto samples = std::make_shared<Samples>(summarise(tracks, measurement));
    return {{{.name = history.name,
              .origin = history.origin,
              .measurements = {measurement},
              .limits = history.latest ? history.latest->limits : std::vector<Limit>()}},
            std::move(samples)};
}

} // namespace takt
