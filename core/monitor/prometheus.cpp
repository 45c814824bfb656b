#include "core/measure/verdict/verdict.h"
#include "core/model/utf8.h"
#include "core/monitor/history.h"

#include <fmt/core.h>

#include <map>

namespace takt {
namespace {

using Value = std::optional<double>;

std::string labelValue(std::string_view text) {
    std::string value;
    for (const char letter : validUtf8(singleLine(text))) {
        value += letter == '"' || letter == '\\' ? "\\" : "";
        value += letter;
    }
    return value;
}

Value seconds(Nanos time) {
    return static_cast<double>(time) / nanosPerSecond;
}

std::optional<Verdict> latestVerdict(const History& history) {
    return history.latest ? verdictOf(*history.latest) : std::nullopt;
}

/// By their further labels. Prometheus refuses a file that has a series twice.
using Series = std::map<std::string, int>;

Series checksOf(const Verdict& verdict) {
    Series series;
    for (const Verdict::Check& check : verdict.checks) {
        int& result = series[fmt::format(R"(measurement="{}",limit="{}")",
                                         labelValue(check.measurement), labelValue(check.limit))];
        result = std::max(result, static_cast<int>(check.result));
    }
    return series;
}

Series doubtsOf(const Verdict& verdict) {
    Series series;
    for (const Notice& each : verdict.doubts) {
        ++series[fmt::format(R"(code="{}")", labelValue(each.code))];
    }
    return series;
}

Series omissionsOf(const Verdict& verdict) {
    Series series;
    for (const Verdict::Omission& each : verdict.leftOut) {
        series[fmt::format(R"(measurement="{}",role="{}")", labelValue(each.name),
                           roleKey(each.role))] = 1;
    }
    return series;
}

Value verdictNumber(const History& history) {
    const std::optional<Verdict> verdict = latestVerdict(history);
    return verdict ? Value(static_cast<int>(verdict->result)) : std::nullopt;
}

struct Gauge {
    const char* name;
    const char* help;
    /// Otherwise it is given once for each history.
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
    {"runs_without_samples", "The runs in the span that measured nothing.", true,
     [](H h) { return Value(h.runs - h.runsWithSamples); }},
    {"latest_max_seconds", "The maximum of the latest five minutes that were measured.", false,
     [](H h) { return h.windows.empty() ? Value() : seconds(h.windows.back().max); }},
    {"latest_timestamp_seconds", "When those five minutes began.", false,
     [](H h) { return h.windows.empty() ? Value() : seconds(h.windows.back().start); }},
    {"verdict", "Of the latest run: 0 is pass, 1 inconclusive and 2 fail.", false, verdictNumber}};

std::string headOf(const char* name, const char* help) {
    return fmt::format("# HELP taktlab_{0} {1}\n# TYPE taktlab_{0} gauge\n", name, help);
}

std::string lineOf(const char* name, const History& history, const std::string& labels,
                   double value) {
    return fmt::format(R"(taktlab_{}{{watch="{}",metric="{}",origin="{}"{}{}}} {})"
                       "\n",
                       name, labelValue(history.name), metricKey(history.metric),
                       originKey(history.origin), labels.empty() ? "" : ",", labels, value);
}

} // namespace

std::string prometheusText(std::span<const History> histories) {
    const auto isLongest = [&](const History& each) {
        return &each == &histories.back() || (&each + 1)->name != each.name;
    };
    std::string text;
    for (const Gauge& gauge : gauges) {
        text += headOf(gauge.name, gauge.help);
        for (const History& each : histories) {
            if (const Value value = gauge.of(each); value && (gauge.ofSpan || isLongest(each))) {
                text +=
                    lineOf(gauge.name, each,
                           gauge.ofSpan ? fmt::format(R"(span="{}")",
                                                      wordFor(each.to - each.from, historySpans()))
                                        : "",
                           *value);
            }
        }
    }
    for (const auto& [name, help, of] :
         {std::tuple("check", "Each limit on each measurement of the latest run, as the verdict.",
                     &checksOf),
          {"doubts", "Those that keep the latest run from passing.", &doubtsOf},
          {"left_out", "The latest run's measurements that no limit judged.", &omissionsOf}}) {
        text += headOf(name, help);
        for (const History& each : histories) {
            for (const auto& [labels, value] :
                 isLongest(each) ? of(latestVerdict(each).value_or(Verdict())) : Series()) {
                text += lineOf(name, each, labels, value);
            }
        }
    }
    return text;
}

} // namespace takt
