#include "core/model/metric.h"

#include "core/model/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace takt {
namespace {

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
                 .isOfFrames = false},
    MetricTraits{.metric = Metric::launchError,
                 .key = "launch_error",
                 .title = "Launch error",
                 .definition = "A frame's time minus the launch time that it asked for.",
                 .isLatency = false,
                 .spansClocks = true},
    MetricTraits{
        .metric = Metric::periodDeviation,
        .key = "period_deviation",
        .title = "Period deviation",
        .definition =
            "Cycle jitter: the time from the first frame of one cycle to that of the next, minus "
            "the nominal period, and minus the cycles that were lost in between.",
        .isLatency = false},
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
                 .isLatency = false,
                 .isImportable = false},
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
