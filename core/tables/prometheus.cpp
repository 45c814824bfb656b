#include "core/analysis/verdict.h"
#include "core/tables/history.h"

#include <fmt/core.h>

namespace takt {
namespace {

using Value = std::optional<double>;

std::string labelValue(std::string_view text) {
    std::string value;
    for (const char letter : singleLine(text)) {
        value += letter == '"' || letter == '\\' ? "\\" : "";
        value += letter;
    }
    return value;
}

Value seconds(Nanos time) {
    return static_cast<double>(time) / nanosPerSecond;
}

Value verdictNumber(const History& history) {
    const std::optional<Verdict> verdict =
        history.latest ? verdictOf(*history.latest) : std::nullopt;
    return verdict ? Value(static_cast<int>(verdict->result)) : std::nullopt;
}

struct Gauge {
    const char* name;
    const char* help;
    /// Otherwise it is given once for each watch.
    bool ofSpan;
    Value (*of)(const History&);
};

using H = const History&;

const std::vector<Gauge> gauges{
    {"max_seconds", "The maximum of maxima.", true,
     [](H h) { return h.windows.empty() ? Value() : seconds(h.worst()->max); }},
    {"cycles", "The samples behind it.", true, [](H h) { return Value(h.cycles()); }},
    {"lost_frames", "In the runs that reach into the span.", true,
     [](H h) { return Value(h.lost); }},
    {"missed_deadlines", "In the runs that reach into the span.", true,
     [](H h) { return Value(h.missedDeadlines); }},
    {"latest_max_seconds", "The maximum of the latest five minutes that were measured.", false,
     [](H h) { return h.windows.empty() ? Value() : seconds(h.windows.back().max); }},
    {"latest_timestamp_seconds", "When those five minutes began.", false,
     [](H h) { return h.windows.empty() ? Value() : seconds(h.windows.back().start); }},
    {"verdict", "Of the latest run: 0 is pass, 1 inconclusive and 2 fail.", false, verdictNumber}};

} // namespace

std::string prometheusText(std::span<const History> histories) {
    std::string text;
    for (const Gauge& gauge : gauges) {
        text += fmt::format("# HELP taktlab_{0} {1}\n# TYPE taktlab_{0} gauge\n", gauge.name,
                            gauge.help);
        for (std::size_t index = 0; index < histories.size(); ++index) {
            const History& each = histories[index];
            const bool longest =
                index + 1 == histories.size() || histories[index + 1].name != each.name;
            if (const Value value = gauge.of(each); value && (gauge.ofSpan || longest)) {
                text += fmt::format(
                    R"(taktlab_{}{{watch="{}",metric="{}",origin="{}"{}}} {})"
                    "\n",
                    gauge.name, labelValue(each.name), metricKey(each.metric),
                    originKey(each.origin),
                    gauge.ofSpan
                        ? fmt::format(R"(,span="{}")", wordFor(each.to - each.from, historySpans()))
                        : "",
                    *value);
            }
        }
    }
    return text;
}

} // namespace takt
