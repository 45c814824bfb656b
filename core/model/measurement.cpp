#include "core/model/measurement.h"

#include "core/model/error.h"

#include <fmt/core.h>

#include <array>

namespace takt {
namespace {

struct MetricNames {
    std::string_view key;
    std::string_view title;
};

// In the order of the enum.
constexpr std::array<MetricNames, 7> metrics{{{"period_deviation", "Period deviation"},
                                              {"round_trip", "Round trip"},
                                              {"one_way_delay", "One-way delay"},
                                              {"wakeup_latency", "Wake-up latency"},
                                              {"launch_error", "Launch error"},
                                              {"stage_time", "Time in stage"},
                                              {"phase_error", "Phase error"}}};

} // namespace

std::string_view metricKey(Metric metric) {
    return metrics.at(static_cast<std::size_t>(metric)).key;
}

std::string_view metricTitle(Metric metric) {
    return metrics.at(static_cast<std::size_t>(metric)).title;
}

bool isLatency(Metric metric) {
    return metric != Metric::periodDeviation && metric != Metric::launchError &&
           metric != Metric::phaseError;
}

Backing Measurement::backing() const {
    if (!recipe) {
        return Backing::summary;
    }
    if (summary.binned) {
        return Backing::histogram;
    }
    return recipe->timeColumn.empty() ? Backing::order : Backing::times;
}

Notices Measurement::allNotices() const {
    Notices all = summary.notices;
    all.insert(all.end(), notices.begin(), notices.end());
    return all;
}

Metric parseMetric(std::string_view key) {
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        if (metrics[index].key == key) {
            return static_cast<Metric>(index);
        }
    }
    throw InputError(fmt::format("'{}' is not a known metric.", key));
}

} // namespace takt
