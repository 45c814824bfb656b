#include "core/monitor/monitor.h"

#include "core/model/units.h"
#include "core/monitor/retention.h"
#include "core/monitor/run_digest.h"
#include "core/store/run_lock.h"
#include "core/store/until_stored.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <thread>

namespace takt {
namespace {

/// A round that starts within this of its time is not cut short.
constexpr Nanos grace = 60 * nanosPerSecond;
constexpr Nanos firstPause = 15 * nanosPerSecond;
constexpr Nanos longestPause = 600 * nanosPerSecond;

/// "2026-12-25 19:10:00 CET", as a schedule's times of day are local.
std::string formatLocalDate(Nanos time) {
    const std::time_t seconds = time / nanosPerSecond;
    std::tm fields{};
    localtime_r(&seconds, &fields);
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T %Z", &fields)};
}

class Monitor {
public:
    Monitor(const WorkspaceAccess& access, const lab::Plan& plan, const MonitorClock& clock)
        : access_(access), plan_(plan), clock_(clock) {
        for (const Run& run : ownRuns()) {
            round_ = roundOf(run)->due ? roundOf(run)->due : round_;
        }
    }

    /// What is still to be run of the latest round, cut to the time that it has left.
    lab::Plan due() {
        const Nanos now = clock_.now();
        if (const Nanos latest = plan_.schedule->latestRound(now, round_);
            round_ != latest || !loaded_) {
            startRound(latest);
        }
        lab::Plan rest = plan_;
        const Nanos left = *round_ + plan_.length() - now;
        const bool late = now - *round_ > grace;
        std::erase_if(rest.cells, [&](const lab::Cell& cell) {
            return done_.contains(static_cast<std::int64_t>(cell.place)) || (late && left <= 0);
        });
        const double share =
            late ? std::min(1.0, static_cast<double>(left) / static_cast<double>(rest.length() + 1))
                 : 1;
        for (lab::Cell& cell : rest.cells) {
            cell.round = {historyOf(cell), round_};
            cell.tags["monitor"] = cell.round->history;
            cell.tags["round"] = formatDate(*round_);
            if (cell.observe) {
                cell.observe->duration =
                    std::max<Nanos>(1, std::llround(static_cast<double>(cell.length()) * share));
            }
            for (lab::StreamPlan& stream : cell.streams) {
                stream.count = std::max<std::int64_t>(
                    1, std::llround(static_cast<double>(stream.count) * share));
            }
        }
        return rest;
    }

    void noteDone(std::span<const Run> runs) {
        for (const Run& run : runs) {
            if (run.state == RunState::complete && isOfRound(run)) {
                done_.insert(run.campaign->place.value_or(0));
            }
        }
    }

    /// Once a round. Without it, the last verdict would stand while a device is away.
    void keepUnstarted(const lab::Plan& due, lab::Outcome& outcome) const {
        try {
            std::vector<RunData> failed = unstarted(due, outcome.problems.front());
            access_.open().save(failed);
        } catch (const std::runtime_error& error) {
            outcome.problems.emplace_back(error.what());
        }
    }

    Nanos nextRound() const { return plan_.schedule->roundAfter(*round_); }

    /// Before the next try. None before a round's first.
    Nanos pause() const { return pause_; }
    void noteTry() { pause_ = std::clamp(2 * pause_, firstPause, longestPause); }

    void tidy() const {
        const Nanos now = clock_.now();
        const std::optional<Nanos> keep = plan_.schedule->keepSamples;
        untilStored([&] {
            applyRetention(access_, plan_.name, now,
                           keep ? std::optional(now - *keep) : std::nullopt);
        });
    }

private:
    std::vector<Run> ownRuns() const {
        std::vector<Run> runs = access_.runs();
        std::erase_if(runs, [&](const Run& run) {
            return roundOf(run) == nullptr || run.campaign->plan != plan_.name;
        });
        return runs;
    }

    bool isOfRound(const Run& run) const {
        return roundOf(run) != nullptr && roundOf(run)->due == round_;
    }

    std::vector<RunData> unstarted(const lab::Plan& due, const std::string& reason) const {
        const std::vector<Run> earlier = ownRuns();
        std::vector<RunData> failed;
        for (const lab::Cell& cell : due.cells) {
            Run made = due.runOf(cell);
            if (std::ranges::none_of(earlier, [&](const Run& run) {
                    return isOfRound(run) && run.campaign->place == made.campaign->place;
                })) {
                made.created = clock_.now();
                failed.push_back({std::move(made)});
                worsen(failed.back().run, RunState::failed, "not_started", reason);
            }
        }
        return failed;
    }

    /// Repeats share one.
    std::string historyOf(const lab::Cell& cell) const {
        const std::string& name = cell.nameOfRepeats;
        return name.starts_with(plan_.name) ? name : plan_.name + ": " + name;
    }

    void startRound(Nanos round) {
        std::tie(round_, loaded_, pause_) = std::tuple(round, true, 0);
        done_.clear();
        noteDone(ownRuns());
    }

    const WorkspaceAccess& access_;
    const lab::Plan& plan_;
    const MonitorClock& clock_;
    std::optional<Nanos> round_;
    bool loaded_ = false;
    /// The places in the plan that the round has a complete run of.
    std::set<std::int64_t> done_;
    Nanos pause_ = 0;
};

} // namespace

void MonitorClock::napUntil(Nanos until) {
    std::this_thread::sleep_for(
        std::chrono::nanoseconds(std::min(until - timeNow(), nanosPerSecond / 5)));
}

void refuseIfAttended(const lab::Plan& plan) {
    if (!plan.schedule) {
        throw InputError(fmt::format(R"({} has no schedule. Add [schedule], with every = "12h" or )"
                                     R"(at = ["07:10", "19:10"].)",
                                     plan.source));
    }
    if ((plan.capture && plan.capture->tapFile) ||
        std::ranges::any_of(plan.cells,
                            [](const lab::Cell& each) { return !each.request.empty(); })) {
        throw InputError(fmt::format(
            "{} has 'ask' or a tap's file, and nobody is there to answer a monitor.", plan.source));
    }
}

void keepSchedule(const WorkspaceAccess& access, const lab::Plan& plan, const MonitorClock& clock,
                  const std::function<lab::Outcome(const lab::Plan&)>& runPlan,
                  const lab::Listener& listener,
                  const std::function<void(const lab::Outcome&)>& onChange,
                  const Progress& progress) {

    access.open().refuseIfReadOnly();
    // A place in the lock file that no run's id reaches.
    const RunId place{
        static_cast<std::int64_t>(std::hash<std::string>()(plan.name) >> 3 | 1ULL << 61)};
    if (RunLock::isHeld(access.path, place)) {
        // Not the plan's fault, so that a service tries again.
        throw SystemError(fmt::format("Another monitor already runs '{}' into {}. Stop it, or "
                                      "give this plan another name.",
                                      plan.name, access.path));
    }
    const RunLock held(access.path, place);
    Monitor monitor(access, plan, clock);
    monitor.tidy();
    onChange({});

    while (!progress.stopRequested()) {
        if (const lab::Plan due = monitor.due(); !due.cells.empty()) {
            lab::Outcome outcome;
            monitor.noteTry();
            try {
                outcome = runPlan(due);

                monitor.noteDone(outcome.runs);
                monitor.tidy();
            } catch (const SystemError& error) {
                outcome.problems.emplace_back(error.what());
            }
            if (!outcome.problems.empty() && !outcome.stopped && outcome.rescueFiles.empty()) {
                monitor.keepUnstarted(due, outcome);
            }
            onChange(outcome);
        }
        const bool unfinished = !monitor.due().cells.empty();
        const Nanos began = clock.now();
        const Nanos until = unfinished ? std::min(monitor.nextRound(), began + monitor.pause())
                                       : monitor.nextRound();
        if (until > began && !progress.stopRequested()) {
            listener.step(fmt::format("{} at {}",
                                      unfinished ? "Trying again" : "The next round is due",
                                      formatLocalDate(until)));
        }
        // If the clock is set back, what is due must be worked out again.
        while (!progress.stopRequested() && clock.now() < until && clock.now() >= began) {
            clock.wait(until);
        }
    }
}

} // namespace takt
