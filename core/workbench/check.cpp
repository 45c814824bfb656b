#include "core/workbench/check.h"

#include "core/measure/verdict/limit_check.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/workbench/pick.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

/// Each stream, thread or responder is held against its namesake.
void setBaselines(Limit& limit, const Run& baseline, const Measurement& main) {
    setBaseline(limit, runLabel(baseline), main);
    const Bound bound = parseLimit(limit.text);
    limit.baselines.clear();
    for (const Measurement* each : subjectsOf(limit, baseline)) {
        if (const std::optional<double> value = bound.statistic->of(each->summary);
            bound.relative && value) {
            limit.baselines.emplace_back(each->name, *value);
        }
    }
}

/// A metric's key stands for all that have it.
std::string subjectName(const Run& run, const std::optional<std::string>& wanted) {
    if (!wanted || run.measurements.empty()) {
        return {};
    }
    const auto hasKey = [&](const Measurement& each) { return metricKey(each.metric) == *wanted; };
    return std::ranges::count_if(run.measurements, hasKey) > 1
               ? *wanted
               : pick(run, wanted).measurement().name;
}

} // namespace

void takeBaseline(Limit& limit, const Run& baseline) {
    const Picked picked =
        pick(baseline, limit.measurement.empty() ? std::nullopt : std::optional(limit.measurement));
    setBaselines(limit, baseline, picked.measurement());
}

std::vector<Limit> limitsFor(const Run& run, std::span<const std::string> texts,
                             const std::optional<std::string>& measurement,
                             const std::optional<Run>& baseline) {
    const bool measured = !run.measurements.empty();
    std::vector<Limit> limits;
    for (const std::string& text : texts) {
        Limit& limit = limits.emplace_back(
            Limit{std::string(withoutBlankEnds(text)), subjectName(run, measurement)});
        if (!parseLimit(text).relative) {
            continue;
        }
        if (!baseline) {
            throw InputError(
                fmt::format("'{}' needs a baseline run. Give --baseline RUN.", limit.text));
        }
        const Picked other = pick(*baseline, measurement);
        if (const Metric metric = other.measurement().metric;
            measured && metric != pick(run, measurement).measurement().metric) {
            throw InputError(fmt::format("The baseline, {}, is a {}, and {} is not.",
                                         baseline->name, lowerCase(metricTitle(metric)), run.name));
        }
        setBaselines(limit, *baseline, other.measurement());
    }
    return limits;
}

} // namespace takt
