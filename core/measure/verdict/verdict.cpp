#include "core/measure/verdict/verdict.h"

#include "core/measure/verdict/clocks.h"
#include "core/measure/verdict/gate_limits.h"
#include "core/measure/verdict/limit_check.h"
#include "core/model/stops.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace takt {
namespace {

using Result = Verdict::Result;

class Judge {
public:
    explicit Judge(const Run& run) : run_(run) {
        for (const Limit& limit : run.limits) {
            apply(limit);
        }
    }

    Verdict verdict() {
        weighRun();
        for (const Measurement& each : run_.measurements) {
            if (const auto found = bounded_.find(&each); found != bounded_.end()) {
                verdict_.judged.push_back(each.name);
                weigh(each, found->second);
            } else {
                verdict_.leftOut.push_back({each.name, each.role});
            }
        }
        verdict_.unmeasured = run_.unmeasured;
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

    void applyToGates(const Limit& limit, const Bound& bound) {
        const std::optional<CheckedGates> gates = gatesOf(run_);
        verdict_.checks.emplace_back(checkOfGates(limit, bound, gates)).worst = true;
        if (!gates) {
            return;
        }
        for (const Notice& notice : gates->doubts) {
            if (notice.isDoubt()) {
                add(notice);
            }
        }
        const auto doubtUnlessCovered = [&](std::int64_t GateCounts::*count, const char* key,
                                            const char* what) {
            const std::int64_t frames = gates->counts.*count;
            if (frames > 0 && std::ranges::none_of(run_.limits, [&](const Limit& each) {
                    return parseLimit(each.text).statistic->ofGates == count;
                })) {
                add(doubt(key,
                          fmt::format("{} {}, and no limit covers that. To allow it, add {}<={}.",
                                      formatCount(frames, "frame"), what, key, frames)));
            }
        };
        doubtUnlessCovered(&GateCounts::missedWindows, "missed_windows", "left in a later window");
        doubtUnlessCovered(&GateCounts::violations, "violations", "broke the schedule");
    }

    void apply(const Limit& limit) {
        const Bound bound = parseLimit(limit.text);
        if (bound.statistic->ofGates != nullptr) {
            applyToGates(limit, bound);
            return;
        }
        const std::string_view key = bound.statistic->key;
        std::vector<const Measurement*> subjects = subjectsOf(limit, run_);
        // Without a counter, what these count shows in the intervals, which other limits judge.
        if (const auto lacks =
                [&](const Measurement* each) {
                    return each->summary.of(&CycleSummary::gaps) &&
                           !bound.statistic->of(each->summary);
                };
            (key == "duplicates" || key == "reordered" || key == "restarts") &&
            !std::ranges::all_of(subjects, lacks)) {
            std::erase_if(subjects, lacks);
        }
        const auto first = std::ssize(verdict_.checks);
        for (const Measurement* subject : subjects) {
            const Verdict::Check& check =
                verdict_.checks.emplace_back(checkOf(limit, bound, *subject));
            Keys& keys = bounded_[subject];
            if (bound.upper != (key == "min" || key == "frames")) {
                keys.insert(key);
            }
            if ((key == "abs_max" || key == "max" || key == "range") && bound.upper &&
                check.bound &&
                static_cast<double>(subject->summary.of(&CycleSummary::burstOverrun).value_or(0)) >
                    std::abs(*check.bound)) {
                overrunning_.insert(subject);
            }
            const std::optional<Nanos> step = subject->summary.resolution;
            if (bound.statistic->isDuration && step && check.bound.value_or(0) != 0 &&
                2 * static_cast<double>(*step) > std::abs(*check.bound)) {
                add(doubt(
                    "coarse_timestamps",
                    fmt::format("The timestamps' resolution, {}, is over half of the limit in "
                                "{}. Record with finer timestamps, or widen the limit.",
                                formatDuration(static_cast<double>(*step)), limit.text)));
            }
        }
        if (subjects.empty()) {
            verdict_.checks.push_back({.limit = limit.text,
                                       .result = Result::inconclusive,
                                       .words = "Nothing was measured for " + limit.text + "."});
        }
        const auto badness = [&](const Verdict::Check& each) {
            const double above = each.value && each.bound ? *each.value - *each.bound : 0;
            return std::tuple(each.result, each.value.has_value(), bound.upper ? above : -above);
        };
        std::ranges::max_element(verdict_.checks.begin() + first, verdict_.checks.end(), {},
                                 badness)
            ->worst = true;
    }

    void add(Notice notice) {
        if (told_.insert(notice.text).second) {
            verdict_.doubts.push_back(std::move(notice));
        }
    }

    void weighRun() {
        if (run_.state != RunState::complete) {
            add(doubt("incomplete", fmt::format("The run is {}.", stateKey(run_.state))));
        }
        const bool whole = std::ranges::any_of(run_.limits, [](const Limit& each) {
            return each.measurement.empty() && parseLimit(each.text).statistic->ofGates == nullptr;
        });
        for (const Notice& notice : run_.notices) {
            if (notice.isDoubt()) {
                add(notice);
            } else if (notice.code == notice_codes::lockLost &&
                       std::ranges::any_of(bounded_, [&](const auto& each) {
                           return clocksOf(*each.first, run_) == Clocks::two;
                       })) {
                add(doubt(notice.code, notice.text + " What was judged needs it. Run it again once "
                                                     "the clocks hold."));
            }
        }
        for (const Notice& notice : whole ? run_.unmeasured.doubts : Notices()) {
            add(notice);
        }
        std::vector<const Measurement*> ofAnyLength;
        for (const auto& [measurement, keys] : bounded_) {
            if (!keys.contains("frames")) {
                ofAnyLength.push_back(measurement);
            }
        }
        for (Notice& stop : stopNotices(ofAnyLength)) {
            add(std::move(stop));
        }
    }

    void weigh(const Measurement& measurement, const Keys& keys) {
        const Summary& summary = measurement.summary;
        const bool several = bounded_.size() > 1;
        for (const auto& [key, count] :
             {std::pair("lost", summary.lost), std::pair("reordered", summary.reordered)}) {
            if (count > 0 && !keys.contains(key)) {
                add(doubt(
                    key, fmt::format(
                             "{0} {1} {2}{3}, and no limit covers that. To allow it, add {2}<={4}.",
                             formatCount(*count, "frame"), count == 1 ? "was" : "were", key,
                             several ? " in " + measurement.name : "", *count)));
            }
        }
        // Period deviation sees only a cycle's first frame.
        if (overrunning_.contains(&measurement) && !keys.contains("longest_burst")) {
            add(doubt(
                "burst_overrun",
                fmt::format("A burst{} took {} longer than usual, so its later frames were "
                            "later than the limit allows its first. To allow it, add "
                            "longest_burst<={}ns.",
                            several ? " of " + measurement.name : "",
                            formatDuration(static_cast<double>(*summary.cycles->burstOverrun)),
                            summary.cycles->longestBurst.value_or(0))));
        }
        for (Notice& notice : measurement.allNotices()) {
            const bool settled =
                notice.code == notice_codes::stoppedEarly ||
                (notice.code == notice_codes::restart && keys.contains("restarts"));
            if (notice.isDoubt() && !settled) {
                notice.text.insert(0, several ? measurement.name + ": " : "");
                add(std::move(notice));
            }
        }
        if (!isLatency(measurement.metric) && keys.contains("max") && !keys.contains("min") &&
            !keys.contains("abs_max") && !keys.contains("range") && verdict_.warnings.empty()) {
            verdict_.warnings.push_back(fmt::format(
                "{} has a sign, and a limit on max alone lets early frames pass. Use abs_max, or "
                "limit min too.",
                metricTitle(measurement.metric)));
        }
    }

    const Run& run_;
    Verdict verdict_;
    /// The statistics of each that are bounded on their bad side.
    std::map<const Measurement*, Keys> bounded_;
    std::set<const Measurement*> overrunning_;
    std::set<std::string> told_;
};

} // namespace

std::vector<std::string> Verdict::reasons() const {
    std::vector<std::string> all =
        result == Result::inconclusive ? textsOf(doubts) : std::vector<std::string>();
    for (const bool worst : {true, false}) {
        for (const Check& check : checks) {
            if (check.result == result && check.worst == worst &&
                (worst || result != Result::pass)) {
                all.push_back(check.words);
            }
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
