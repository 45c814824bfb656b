#include "core/monitor/history.h"

#include <algorithm>

namespace takt {
namespace {

constexpr Nanos hour = 3600 * nanosPerSecond;
constexpr Nanos day = 24 * hour;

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

} // namespace takt
