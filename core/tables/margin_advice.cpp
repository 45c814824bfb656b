#include "core/tables/margin_advice.h"

#include "core/measure/streams/frame_account.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt {
namespace {

// Frames that the NIC has in good time leave within this of each other's launch error.
constexpr Nanos launchSpread = 1000;

std::string settingText(const Run& run, const FrameAccount& account, const std::string& key) {
    return run.settings.value(account.name, key).value_or(run.settings.value("", key).value_or(""));
}

std::optional<Nanos> settingNumber(const Run& run, const FrameAccount& account,
                                   const std::string& key) {
    return leadingNumber(settingText(run, account, key));
}

void gather(std::span<const Run> runs, MarginAdvice& advice) {
    std::map<std::pair<Nanos, Nanos>, MarginTrial> trials;
    for (const Run& run : runs) {
        if (run.state == RunState::failed) {
            continue;
        }
        for (const Measurement& each : run.measurements) {
            if (const Statistics& found = each.summary.statistics;
                each.metric == Metric::wakeupLatency && found.max) {
                advice.worstWakeUp =
                    std::max(advice.worstWakeUp.value_or(0), static_cast<Nanos>(*found.max));
                advice.wakeUps += found.count.value_or(0);
            }
        }
        for (const FrameAccount& account : frameAccounts(run)) {
            const std::optional<Nanos> margin = settingNumber(run, account, "margin_ns");
            const std::optional<Nanos> delta = settingNumber(run, account, "delta_ns");
            if (margin && delta && account.fates.attempted() > 0) {
                MarginTrial& trial =
                    trials.try_emplace({*margin, *delta}, MarginTrial{*margin, *delta})
                        .first->second;
                trial.frames += account.fates.attempted();
                trial.late += account.fates.droppedLate;
                trial.expired += account.fates.droppedExpired;
                if (account.nicLaunchError && account.nicLaunchError->max &&
                    settingText(run, account, "etf_offload") == "on") {
                    trial.worstLaunch = std::max(trial.worstLaunch.value_or(INT64_MIN),
                                                 static_cast<Nanos>(*account.nicLaunchError->max));
                    trial.leftLate =
                        trial.leftLate || account.nicLaunchError->p50 > mostNicLatencyNs;
                }
            }
        }
    }
    for (const auto& entry : trials) {
        advice.trials.push_back(entry.second);
    }
}

/// Against the best trial, which has whatever the NIC itself and other traffic add.
void markLateLaunches(MarginAdvice& advice) {
    Nanos best = INT64_MAX - launchSpread;
    for (const MarginTrial& trial : advice.trials) {
        best = trial.dropped() == 0 ? std::min(best, trial.worstLaunch.value_or(best)) : best;
    }
    for (MarginTrial& trial : advice.trials) {
        trial.leftLate = trial.leftLate || trial.worstLaunch > best + launchSpread;
    }
}

bool leftEarly(const Run& run) {
    return std::ranges::any_of(frameAccounts(run), [&](const FrameAccount& account) {
        return settingText(run, account, "etf_offload") == "on" && account.nicLaunchError &&
               account.nicLaunchError->min.value_or(0) < -mostNicLeadNs;
    });
}

void choose(MarginAdvice& advice) {
    for (const MarginTrial& candidate : advice.trials) {
        std::int64_t frames = 0;
        std::int64_t dropped = 0;
        for (const MarginTrial& each : advice.trials) {
            if (each.margin >= candidate.margin && each.delta >= candidate.delta) {
                frames += each.frames;
                dropped += each.dropped() + (each.leftLate ? 1 : 0);
            }
        }
        if (dropped == 0 && candidate.margin >= candidate.delta + advice.worstWakeUp.value_or(0)) {
            advice.safe = candidate;
            advice.framesBehind = frames;
            return;
        }
    }
}

} // namespace

MarginAdvice adviseMargin(std::span<const Run> runs) {
    MarginAdvice advice;
    gather(runs, advice);
    markLateLaunches(advice);
    const bool unheld = std::ranges::any_of(runs, leftEarly);
    if (!unheld) {
        choose(advice);
    }
    std::vector<std::string>& words = advice.words;
    if (advice.worstWakeUp) {
        words.push_back(fmt::format("The worst of {} was {} late.",
                                    formatCount(advice.wakeUps, "wake-up"),
                                    formatDuration(*advice.worstWakeUp)));
    }
    if (advice.safe) {
        // The rule of three.
        words.push_back(
            fmt::format("Use a margin of {} and a delta of {}, the smallest safe values tried. "
                        "None of {} was dropped with them, "
                        "and none of {} with them or larger ones. If drops come at random, that "
                        "puts them under 1 in {}, at "
                        "95 % confidence; a longer run, or another load, may find a later wake-up.",
                        formatDuration(advice.safe->margin), formatDuration(advice.safe->delta),
                        formatCount(advice.safe->frames, "frame"), formatCount(advice.framesBehind),
                        formatCount(std::max<std::int64_t>(1, advice.safe->frames / 3))));
    } else if (unheld) {
        words.emplace_back("No value is safe, as the NIC sent frames before their launch time. See "
                           "`takt doctor`.");
    } else if (!advice.trials.empty()) {
        words.emplace_back("None of the values tried is safe. Try a larger delta where frames "
                           "expired or left late, and margins above delta plus the worst wake-up.");
    }
    for (const Run& run : runs) {
        if (const std::string caveat = originCaveat(run);
            !caveat.empty() && std::ranges::count(words, caveat) == 0) {
            words.push_back(caveat);
        }
    }
    return advice;
}

Table marginTable(const MarginAdvice& advice) {
    Table table{.header = {"Margin", "Delta", "Frames", "Too late", "Expired"},
                .notes = advice.words};
    const bool offloaded = std::ranges::any_of(
        advice.trials, [](const MarginTrial& each) { return each.worstLaunch.has_value(); });
    if (offloaded) {
        table.header.emplace_back("Worst launch error");
    }
    for (const MarginTrial& trial : advice.trials) {
        table.rows.push_back({TableCell::duration(static_cast<double>(trial.margin)),
                              TableCell::duration(static_cast<double>(trial.delta)),
                              TableCell::count(trial.frames), TableCell::count(trial.late),
                              TableCell::count(trial.expired)});
        if (offloaded) {
            table.rows.back().push_back(
                TableCell::duration(std::optional<double>(trial.worstLaunch)));
            table.rows.back().back().alarming = trial.leftLate;
        }
    }
    return table;
}

} // namespace takt
