#pragma once

#include <span>
#include <string>
#include <string_view>

namespace takt {

/// A report has them in this order.
enum class Metric {
    periodDeviation,
    roundTrip,
    oneWayDelay,
    wakeupLatency,
    launchError,
    stageTime,
    timeIntervalError
};

/// All that depends on the metric alone.
struct MetricTraits {
    Metric metric;
    /// In JSON, options and the workspace.
    const char* key;
    const char* title;
    const char* definition;
    /// It is judged by its largest value, and not by its spread about an ideal.
    bool isLatency = true;
    /// Its samples are of frames, which can be lost. Else they are of a thread's cycles.
    bool isOfFrames = true;
    /// Its two times come from different clocks, unless the run says otherwise. See clocksOf.
    bool spansClocks = false;
    /// A column of a table can hold it.
    bool isImportable = true;

    /// What is counted, and what several of those belong to.
    std::string itemNoun() const { return isOfFrames ? "frame" : "sample"; }
    std::string groupNoun() const { return isOfFrames ? "stream" : "thread"; }
};

std::span<const MetricTraits> allMetrics();
const MetricTraits& traitsOf(Metric metric);
/// Throws InputError for a key that no metric has.
Metric parseMetric(std::string_view key);

inline std::string_view metricKey(Metric metric) {
    return traitsOf(metric).key;
}
inline std::string_view metricTitle(Metric metric) {
    return traitsOf(metric).title;
}
inline bool isLatency(Metric metric) {
    return traitsOf(metric).isLatency;
}

} // namespace takt
