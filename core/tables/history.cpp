#include "core/tables/history.h"

#include "core/tables/verdict_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

constexpr Nanos hour = 3600 * nanosPerSecond;
constexpr Nanos day = 24 * hour;

std::string minuteOf(Nanos time) {
    return formatDate(time).substr(0, 16).replace(10, 1, " ") + " UTC";
}

} // namespace

const Vocabulary<Nanos>& historySpans() {
    static const Vocabulary<Nanos> spans{
        {"30h", 30 * hour}, {"week", 7 * day}, {"month", 31 * day}, {"year", 366 * day}};
    return spans;
}

std::vector<Nanos> everySpan() {
    std::vector<Nanos> spans;
    for (const auto& each : historySpans()) {
        spans.push_back(each.second);
    }
    return spans;
}

std::string spanTitle(Nanos span) {
    return "The last " + (span < 2 * day ? "30 hours" : wordFor(span, historySpans()));
}

std::int64_t History::cycles() const {
    std::int64_t all = 0;
    for (const TimeWindow& window : windows) {
        all += window.samples;
    }
    return all;
}

const TimeWindow* History::worst() const {
    return windows.empty() ? nullptr : &*std::ranges::max_element(windows, {}, &TimeWindow::max);
}

std::string History::label() const {
    return runLabel({.name = name, .origin = origin});
}

std::vector<Fact> historyFacts(const History& history) {
    const auto fact = [](const char* label, const Cell& cell, std::string definition) {
        const std::string words = cell.kind == Cell::Kind::unknown ? "unknown" : cell.text;
        return Fact{label, words, words, std::move(definition), cell.alarming};
    };
    const TimeWindow* worst = history.worst();
    std::vector<Fact> facts{
        fact("Max of maxima", worst != nullptr ? Cell::duration(worst->max) : Cell::unknown(),
             "The worst sample in this time; of a metric with a sign, the largest magnitude."),
        fact("When", worst != nullptr ? Cell{minuteOf(worst->start)} : Cell::unknown(),
             "The start of the five minutes that had it."),
        fact("Cycles", Cell::count(history.cycles()), "The samples behind the maxima."),
        fact("Lost", Cell::trouble(history.lost),
             "In the runs that reach into this time and have ended."),
        fact("Missed", Cell::trouble(history.missedDeadlines),
             "Missed deadlines, in the same runs.")};
    if (history.warnedRuns > 0) {
        facts.push_back(fact("Runs with warnings", Cell::trouble(history.warnedRuns),
                             "Such as a load that faltered, or a setting that did not hold. Each "
                             "run's page has its own."));
    }
    if (history.latest && !history.latest->limits.empty()) {
        const Cell verdict = verdictCell(*history.latest);
        facts.push_back(fact("Latest verdict", verdict, verdict.definition));
    }
    return facts;
}

Table historyTable(std::span<const History> histories) {
    Table table{.header = {"Watch", "Time", "Runs", "With warnings", "Max of maxima", "When",
                           "Cycles", "Lost", "Missed", "Latest verdict"}};
    for (const History& each : histories) {
        const TimeWindow* worst = each.worst();
        table.rows.push_back({{each.label()},
                              {spanTitle(each.to - each.from)},
                              Cell::count(each.runs),
                              Cell::trouble(each.warnedRuns),
                              worst != nullptr ? Cell::duration(worst->max) : Cell::unknown(),
                              worst != nullptr ? Cell{minuteOf(worst->start)} : Cell::unknown(),
                              Cell::count(each.cycles()),
                              Cell::trouble(each.lost),
                              Cell::trouble(each.missedDeadlines),
                              each.latest ? verdictCell(*each.latest) : Cell::unknown()});
    }
    return table;
}

Table changeTable(const History& history) {
    Table table{.header = {"Mark", "From", "Change"}};
    for (const History::Change& change : history.changes) {
        table.rows.push_back({Cell::count(std::ssize(table.rows) + 1),
                              {minuteOf(change.time)},
                              {fmt::format("{}", fmt::join(change.words, "; "))}});
    }
    return table;
}

} // namespace takt
