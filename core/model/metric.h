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
    timeIntervalError,
    responseTime,
    sync0Margin,
    timeError,
    pathDelay,
    rateRatio,
    residenceTime,
    clockDifference,
    ptpOffset
};

/// Which end of a distribution is the bad one.
enum class Worst { highest, farthest, lowest };

/// All that depends on the metric alone.
struct MetricTraits {
    Metric metric;
    /// In JSON, options and the workspace.
    const char* key;
    const char* title;
    const char* definition;
    Worst worst = Worst::highest;
    /// Its samples are of frames, which can be lost. Else they are of a thread or a clock.
    bool isOfFrames = true;
    /// What one of a run's several such measurements is of.
    const char* groupNoun = "stream";
    /// Its two times come from different clocks, unless the run says otherwise. See clocksOf.
    bool spansClocks = false;
    /// A column of a table can hold it.
    bool isImportable = true;
    /// It is one clock's error against another, so it has an MTIE and a TDEV.
    bool isTimeError = false;

    /// What is counted.
    std::string itemNoun() const { return isOfFrames ? "frame" : "sample"; }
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
/// It is judged by its largest value, and not by its spread about an ideal.
inline bool isLatency(Metric metric) {
    return traitsOf(metric).worst == Worst::highest;
}

} // namespace takt
