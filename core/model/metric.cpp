#include "core/model/metric.h"

#include "core/model/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace takt {
namespace {

constexpr MetricTraits ofClocks(Metric metric, const char* key, const char* title,
                                const char* definition, Worst worst, bool isTimeError = false) {
    return {.metric = metric,
            .key = key,
            .title = title,
            .definition = definition,
            .worst = worst,
            .isOfFrames = false,
            .groupNoun = "measurement",
            .isImportable = false,
            .isTimeError = isTimeError};
}

constexpr std::array metrics{
    MetricTraits{.metric = Metric::roundTrip,
                 .key = "round_trip",
                 .title = "Round trip",
                 .definition = "The reply's arrival minus the request's sending, on the client's "
                               "clock: always the whole trip, never half."},
    MetricTraits{.metric = Metric::oneWayDelay,
                 .key = "one_way_delay",
                 .title = "One-way delay",
                 .definition =
                     "The same frame's time at the later point minus that at the earlier.",
                 .spansClocks = true},
    MetricTraits{.metric = Metric::wakeupLatency,
                 .key = "wakeup_latency",
                 .title = "Wake-up latency",
                 .definition = "When the thread ran minus when it asked to.",
                 .isOfFrames = false,
                 .groupNoun = "thread"},
    MetricTraits{.metric = Metric::launchError,
                 .key = "launch_error",
                 .title = "Launch error",
                 .definition = "A frame's time minus the launch time that it asked for.",
                 .worst = Worst::farthest,
                 .spansClocks = true},
    MetricTraits{
        .metric = Metric::periodDeviation,
        .key = "period_deviation",
        .title = "Period deviation",
        .definition =
            "Cycle jitter: the time from the first frame of one cycle to that of the next, minus "
            "the nominal period, and minus the cycles that were lost in between.",
        .worst = Worst::farthest},
    MetricTraits{.metric = Metric::stageTime,
                 .key = "stage_time",
                 .title = "Time in stage",
                 .definition = "The time from one of a frame's timestamps to the next.",
                 .isImportable = false},
    MetricTraits{.metric = Metric::timeIntervalError,
                 .key = "phase_error",
                 .title = "Time interval error",
                 .definition = "TIE: a frame's time minus its place on the fitted grid. It shows "
                               "the wander that period deviation hides.",
                 .worst = Worst::farthest,
                 .isImportable = false,
                 .isTimeError = true},
    MetricTraits{.metric = Metric::responseTime,
                 .key = "response_time",
                 .title = "Response time",
                 .definition = "From a request's timestamp in the capture to its answer's. It "
                               "includes the request's own time on the wire.",
                 .isImportable = false},
    MetricTraits{.metric = Metric::sync0Margin,
                 .key = "sync0_margin",
                 .title = "Time left before SYNC0",
                 .definition =
                     "From a frame's passing an EtherCAT slave to that slave's next SYNC0, by the "
                     "distributed clock. It is negative if a SYNC0 came without a new frame.",
                 .worst = Worst::lowest,
                 .isImportable = false},
    ofClocks(Metric::timeError, "time_error", "Time error",
             "At each Sync, the master's time with its corrections minus the capture's, less the "
             "fitted line. It includes the wander of the capture's own clock.",
             Worst::farthest, true),
    ofClocks(Metric::pathDelay, "path_delay", "Path delay",
             "The mean of the two directions. In a capture it is from the tap to one responder or "
             "to the master, and in a log the daemon's own estimate.",
             Worst::highest),
    ofClocks(Metric::rateRatio, "rate_ratio", "Rate ratio less 1, per second",
             "What a clock gains on the capture's in a second, from one message to the next. 1 µs "
             "is 1 ppm.",
             Worst::farthest),
    ofClocks(Metric::residenceTime, "residence_time", "Residence time",
             "Each Sync's corrections: its time in transparent clocks, and with peer delay also on "
             "the links before them.",
             Worst::highest),
    ofClocks(Metric::clockDifference, "clock_difference", "Clock difference",
             "One end's clock minus the other's, from the peer delay messages of both. The "
             "capture's own clock cancels.",
             Worst::farthest, true),
    ofClocks(Metric::ptpOffset, "ptp_offset", "Servo offset",
             "A time daemon's own offset while it is locked, from its log. It is no independent "
             "measurement.",
             Worst::farthest, true),
};

} // namespace

std::span<const MetricTraits> allMetrics() {
    return metrics;
}

const MetricTraits& traitsOf(Metric metric) {
    return *std::ranges::find(metrics, metric, &MetricTraits::metric);
}

Metric parseMetric(std::string_view key) {
    const auto* const found = std::ranges::find(metrics, key, &MetricTraits::key);
    if (found == metrics.end()) {
        throw InputError(fmt::format("'{}' is not a known metric.", key));
    }
    return found->metric;
}

} // namespace takt
