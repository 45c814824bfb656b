#include "core/measure/verdict/limit_check.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace takt {
namespace {

using Result = Verdict::Result;

std::optional<double> baselineOf(const Limit& limit, const Measurement& measurement) {
    const auto own = std::ranges::find(limit.baselines, measurement.name,
                                       &std::pair<std::string, double>::first);
    return own != limit.baselines.end() ? own->second : limit.baseline;
}

std::optional<double> boundOf(const Limit& limit, const Bound& bound,
                              const Measurement& measurement) {
    const std::optional<double> base = bound.relative ? baselineOf(limit, measurement)
                                       : bound.percent
                                           ? std::optional<double>(measurement.summary.frames)
                                           : 0;
    if (!base) {
        return std::nullopt;
    }
    const double amount = bound.percent ? std::abs(*base) * bound.value / 100 : bound.value;
    return bound.relative ? *base + amount : amount;
}

/// A probe's stream may be seen in several places, and the best comes first.
bool isLesserView(const Measurement& measurement, const Run& run,
                  std::set<std::uint64_t>& streamsSeen) {
    if (measurement.summary.isOfOneResponder()) {
        return false;
    }
    // Retention leaves no recipes, and what is left of each stream's account must tell.
    if (run.provenance.samplesDropped) {
        return &measurement != run.measurements.data() && !measurement.summary.fates;
    }
    return measurement.recipe && measurement.recipe->stream &&
           !streamsSeen.insert(*measurement.recipe->stream).second;
}

Verdict::Check judgedByGaps(Verdict::Check check, const Bound& bound, std::int64_t gaps) {
    const double spare = *check.bound - static_cast<double>(gaps);
    const bool kept = bound.strict ? spare > 0 : spare >= 0;
    check.result = kept ? Result::pass : Result::inconclusive;
    check.words =
        gaps == 0 ? "There is no counter, but also no gap in which a frame could have been lost."
                  : fmt::format("There is no counter to tell loss from delay, and its gaps have "
                                "room for {}.{}",
                                formatCount(gaps, "frame"),
                                kept ? "" : fmt::format(" To allow that, add lost<={}.", gaps));
    return check;
}

/// It has its value and its bound.
Verdict::Check weighed(Verdict::Check check, const Limit& limit, const Bound& bound,
                       std::optional<double> baseline) {
    const double room = bound.upper ? *check.bound - *check.value : *check.value - *check.bound;
    const bool kept = bound.strict ? room > 0 : room >= 0;
    // Two statistics that differ must not be printed alike.
    const bool close = formatDuration(*check.value) == formatDuration(*check.bound);
    const auto shown = [&](double value) {
        return !bound.statistic->isDuration ? formatNumber(value, 1)
               : close                      ? formatExactDuration(value)
                                            : formatDuration(value);
    };
    const char* beyond = bound.upper ? "above" : "below";
    check.result = kept ? Result::pass : Result::fail;
    check.words = fmt::format(
        "{} is {}, {} the limit of {}{}.", bound.statistic->key, shown(*check.value),
        kept        ? "within"
        : room == 0 ? "at"
                    : beyond,
        shown(*check.bound),
        bound.relative ? fmt::format(" ({} had {})", limit.baselineRun, shown(*baseline)) : "");
    return check;
}

} // namespace

std::vector<const Measurement*> subjectsOf(const Limit& limit, const Run& run) {
    std::vector<const Measurement*> subjects;
    std::set<std::uint64_t> streams;
    for (const Measurement& each : run.measurements) {
        if (limit.measurement.empty()
                ? each.metric == run.measurements[0].metric && !isLesserView(each, run, streams)
                : each.name == limit.measurement || metricKey(each.metric) == limit.measurement) {
            subjects.push_back(&each);
        }
    }
    const auto isCyclic = [](const Measurement* each) { return each->role == Role::cyclic; };
    if (std::ranges::any_of(subjects, isCyclic)) {
        std::erase_if(subjects, std::not_fn(isCyclic));
    }
    return subjects;
}

Verdict::Check checkOf(const Limit& limit, const Bound& bound, const Measurement& measurement) {
    Verdict::Check check{limit.text, measurement.name, Result::inconclusive,
                         bound.statistic->of(measurement.summary),
                         boundOf(limit, bound, measurement)};
    const auto* readings = measurement.recipeAs<Readings>();
    if (!check.value && check.bound && bound.upper && readings != nullptr &&
        readings->overflows > 0 && bound.statistic->isPercentile &&
        *check.bound < static_cast<double>(readings->overflowsFrom)) {
        check.result = Result::fail;
        check.words = fmt::format("{} lies past the histogram's end at {}, above the limit of {}.",
                                  bound.statistic->key,
                                  formatDuration(static_cast<double>(readings->overflowsFrom)),
                                  formatDuration(*check.bound));
        return check;
    }
    const std::optional<std::int64_t> gaps = measurement.summary.of(&CycleSummary::gaps);
    if (gaps && check.bound && bound.upper && bound.statistic->key == std::string_view("lost")) {
        return judgedByGaps(std::move(check), bound, *gaps);
    }
    if (!check.value || !check.bound) {
        check.words = fmt::format("{} is not known, so {} cannot be checked.", bound.statistic->key,
                                  limit.text);
        return check;
    }
    return weighed(std::move(check), limit, bound, baselineOf(limit, measurement));
}

Verdict::Check checkOfGates(const Limit& limit, const Bound& bound,
                            const std::optional<CheckedGates>& gates) {
    Verdict::Check check{.limit = limit.text, .result = Result::inconclusive};
    if (!gates) {
        check.words =
            fmt::format("{} is not known, as the run has not been checked against a gate schedule.",
                        bound.statistic->key);
        return check;
    }
    check.value = gates->counts.*bound.statistic->ofGates;
    check.bound =
        bound.value * (bound.percent ? static_cast<double>(gates->counts.frames) / 100 : 1);
    check = weighed(std::move(check), limit, bound, {});
    // Those that were found can break a limit, but cannot show that it holds.
    if (const auto blind =
            std::ranges::find(gates->doubts, notice_codes::windowsUnknown, &Notice::code);
        blind != gates->doubts.end() && check.result == Result::pass &&
        bound.statistic->ofGates == &GateCounts::missedWindows) {
        return {.limit = limit.text, .result = Result::inconclusive, .words = blind->text};
    }
    return check;
}

} // namespace takt
