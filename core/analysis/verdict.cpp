#include "core/analysis/verdict.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace takt {
namespace {

using Result = Verdict::Result;

/// Those that it names, or else the main one of each stream, which come first. A wake-up test is
/// only as good as its worst thread.
std::vector<const Measurement*> subjectsOf(const Limit& limit, const Run& run) {
    std::vector<const Measurement*> subjects;
    std::set<std::optional<std::uint64_t>> streams;
    for (const Measurement& each : run.measurements) {
        const auto stream = each.recipe ? each.recipe->stream : std::nullopt;
        if (limit.measurement.empty()
                ? streams.insert(stream).second || (each.metric == Metric::wakeupLatency &&
                                                    run.measurements[0].metric == each.metric)
                : each.name == limit.measurement || metricKey(each.metric) == limit.measurement) {
            subjects.push_back(&each);
        }
    }
    return subjects;
}

std::optional<double> boundOf(const Limit& limit, const Bound& bound, const Summary& summary) {
    const std::optional<double> base = bound.relative  ? limit.baseline
                                       : bound.percent ? std::optional<double>(summary.frames)
                                                       : 0;
    if (!base) {
        return std::nullopt;
    }
    const double amount = bound.percent ? std::abs(*base) * bound.value / 100 : bound.value;
    return bound.relative ? *base + amount : amount;
}

Verdict::Check checkOf(const Limit& limit, const Bound& bound, const Measurement& measurement) {
    Verdict::Check check{limit.text, measurement.name, Result::inconclusive,
                         bound.figure->of(measurement.summary),
                         boundOf(limit, bound, measurement.summary)};
    const Readings* readings = measurement.recipe && measurement.recipe->readings
                                   ? &*measurement.recipe->readings
                                   : nullptr;
    if (!check.value && check.bound && bound.upper && readings != nullptr &&
        readings->overflows > 0 && std::string_view(bound.figure->key).starts_with("p") &&
        bound.figure->isDuration && *check.bound < static_cast<double>(readings->overflowsFrom)) {
        check.result = Result::fail;
        check.words = fmt::format("{} lies past the histogram's end at {}, above the limit of {}.",
                                  bound.figure->key,
                                  formatDuration(static_cast<double>(readings->overflowsFrom)),
                                  formatDuration(*check.bound));
        return check;
    }
    if (!check.value || !check.bound) {
        check.words =
            fmt::format("{} is not known, so {} cannot be checked.", bound.figure->key, limit.text);
        return check;
    }
    const double room = bound.upper ? *check.bound - *check.value : *check.value - *check.bound;
    const bool kept = bound.strict ? room > 0 : room >= 0;
    // Two figures that differ must not be printed alike.
    const bool close = formatDuration(*check.value) == formatDuration(*check.bound);
    const auto shown = [&](double value) {
        return !bound.figure->isDuration ? formatNumber(value, 1)
               : close                   ? formatExactDuration(value)
                                         : formatDuration(value);
    };
    const char* beyond = bound.upper ? "above" : "below";
    check.result = kept ? Result::pass : Result::fail;
    check.words = fmt::format(
        "{} is {}, {} the limit of {}{}.", bound.figure->key, shown(*check.value),
        kept        ? "within"
        : room == 0 ? "at"
                    : beyond,
        shown(*check.bound),
        bound.relative ? fmt::format(" ({} had {})", limit.baselineRun, shown(*limit.baseline))
                       : "");
    return check;
}

/// Such as "talker.ptp4l".
std::vector<std::string> lostLocks(const Run& run) {
    std::vector<std::string> daemons;
    for (const auto& [key, value] : run.setup) {
        if (value == "lock lost" && key.ends_with(afterRunSuffix)) {
            daemons.push_back(key.substr(0, key.size() - afterRunSuffix.size()));
        }
    }
    return daemons;
}

class Judge {
public:
    explicit Judge(const Run& run) : run_(run) {
        if (run.state != RunState::complete) {
            verdict_.doubts.push_back(fmt::format("The run is {}.", stateKey(run.state)));
        }
        for (const Notice& notice : run.notices) {
            if (notice.isDoubt()) {
                verdict_.doubts.push_back(notice.text);
            }
        }
        for (const Limit& limit : run.limits) {
            const std::vector<const Measurement*> subjects = subjectsOf(limit, run);
            for (const Measurement* subject : subjects) {
                apply(limit, *subject);
            }
            if (subjects.empty()) {
                verdict_.checks.push_back(
                    {.limit = limit.text,
                     .result = Result::inconclusive,
                     .words = "Nothing was measured for " + limit.text + "."});
            }
        }
    }

    Verdict verdict() {
        for (const auto& [measurement, keys] : bounded_) {
            weigh(*measurement, keys);
        }
        verdict_.result = verdict_.doubts.empty() ? Result::pass : Result::inconclusive;
        for (Verdict::Check& check : verdict_.checks) {
            verdict_.result = std::max(verdict_.result, check.result);
            if (bounded_.size() > 1 && !check.measurement.empty()) {
                check.words.insert(0, check.measurement + ": ");
            }
        }
        return std::move(verdict_);
    }

private:
    using Keys = std::set<std::string_view>;

    void apply(const Limit& limit, const Measurement& measurement) {
        const Bound bound = parseLimit(limit.text);
        const Verdict::Check& check =
            verdict_.checks.emplace_back(checkOf(limit, bound, measurement));
        Keys& keys = bounded_[&measurement];
        if (bound.upper != (bound.figure->key == std::string_view("min"))) {
            keys.insert(bound.figure->key);
        }
        const std::optional<Nanos> step = measurement.summary.resolution;
        if (bound.figure->isDuration && step && check.bound.value_or(0) != 0 &&
            2 * static_cast<double>(*step) > std::abs(*check.bound)) {
            verdict_.doubts.push_back(
                fmt::format("The stamps' step, {}, is over half of the limit in {}.",
                            formatDuration(static_cast<double>(*step)), limit.text));
        }
    }

    void weigh(const Measurement& measurement, const Keys& keys) {
        const Summary& summary = measurement.summary;
        const std::string where = bounded_.size() > 1 ? " in " + measurement.name : "";
        for (const auto& [key, count] :
             {std::pair("lost", summary.lost), std::pair("reordered", summary.reordered)}) {
            if (count > 0 && !keys.contains(key)) {
                verdict_.doubts.push_back(fmt::format(
                    "{0} {1} {2}{3}, and no limit covers that. To allow it, add {2}<={4}.",
                    formatCount(*count, "frame"), count == 1 ? "was" : "were", key, where, *count));
            }
        }
        for (const Notice& notice : measurement.allNotices()) {
            if (notice.isDoubt()) {
                verdict_.doubts.push_back(notice.text);
            }
        }
        if (needsSync(measurement)) {
            for (const std::string& daemon : lostLocks(run_)) {
                verdict_.doubts.push_back(daemon + " lost its lock, and the measurement needs it.");
            }
        }
        if (!isLatency(measurement.metric) && keys.contains("max") && !keys.contains("min") &&
            !keys.contains("abs_max") && !keys.contains("range")) {
            verdict_.warnings.push_back(fmt::format(
                "{} has a sign, and a limit on max alone lets early frames pass. Use abs_max, or "
                "limit min too.",
                metricTitle(measurement.metric)));
        }
    }

    /// Offloaded launch times are kept by the NIC's clock, so even their period rests on the sync.
    bool needsSync(const Measurement& measurement) const {
        const bool offloaded = std::ranges::any_of(run_.setup, [](const auto& entry) {
            return entry.first.ends_with("etf_offload") && entry.second == "on";
        });
        return measurement.metric == Metric::oneWayDelay ||
               measurement.metric == Metric::launchError ||
               (measurement.metric == Metric::stageTime && measurement.recipe &&
                measurement.recipe->referenceTrack) ||
               (measurement.metric == Metric::periodDeviation && offloaded);
    }

    const Run& run_;
    Verdict verdict_;
    /// The figures of each that are bounded on their bad side.
    std::map<const Measurement*, Keys> bounded_;
};

} // namespace

std::vector<std::string> Verdict::reasons() const {
    std::vector<std::string> all =
        result == Result::inconclusive ? doubts : std::vector<std::string>();
    for (const Check& check : checks) {
        if (check.result == result) {
            all.push_back(check.words);
        }
    }
    return all;
}

std::string_view resultKey(Verdict::Result result) {
    return result == Result::pass ? "pass" : result == Result::fail ? "fail" : "inconclusive";
}

std::optional<Verdict> verdictOf(const Run& run) {
    return run.limits.empty() || run.state == RunState::running
               ? std::nullopt
               : std::optional(Judge(run).verdict());
}

} // namespace takt
