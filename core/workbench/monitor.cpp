#include "core/workbench/monitor.h"

#include "core/model/text.h"
#include "core/model/units.h"
#include "core/store/run_lock.h"
#include "core/store/workspace.h"
#include "core/tables/run_tags.h"
#include "core/workbench/editing.h"
#include "core/workbench/history.h"
#include "core/workbench/rescue.h"

#include <QDateTime>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace takt {
namespace {

/// A round that starts within this of its time is not cut short.
constexpr Nanos grace = 60 * nanosPerSecond;
constexpr Nanos firstPause = 15 * nanosPerSecond;
constexpr Nanos longestPause = 600 * nanosPerSecond;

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

/// The warnings of the time may be days back in a log.
void refuseToEndQuietly(std::span<const std::string> rescued) {
    if (!rescued.empty()) {
        throw SystemError(fmt::format("{} had to go to a rescue file. {}",
                                      formatCount(std::ssize(rescued), "run"),
                                      howToImport(rescued)));
    }
}

class Monitor {
public:
    Monitor(const Workbench& workbench, const lab::Plan& plan, const MonitorClock& clock)
        : workbench_(workbench), plan_(plan), clock_(clock) {
        for (const Run& run : ownRuns()) {
            const QDateTime due =
                QDateTime::fromString(QString::fromStdString(tagOf(run, roundTag)), Qt::ISODate);
            round_ = due.isValid() ? due.toSecsSinceEpoch() * nanosPerSecond : round_;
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
            return done_.contains(std::to_string(cell.place)) || (late && left <= 0);
        });
        const double share =
            late ? std::min(1.0, static_cast<double>(left) / static_cast<double>(rest.length() + 1))
                 : 1;
        for (lab::Cell& cell : rest.cells) {
            cell.tags[monitorTag] = watchOf(cell);
            cell.tags[roundTag] = formatDate(*round_);
            for (lab::StreamPlan& stream : cell.streams) {
                stream.count = std::max<std::int64_t>(
                    1, std::llround(static_cast<double>(stream.count) * share));
            }
        }
        return rest;
    }

    void noteDone(std::span<const Run> runs) {
        for (const Run& run : runs) {
            if (run.state == RunState::complete && tagOf(run, roundTag) == formatDate(*round_) &&
                run.setup.contains(placeInPlanKey)) {
                done_.insert(run.setup.at(placeInPlanKey));
            }
        }
    }

    /// Once a round. Without it, the last verdict would stand while a device is away.
    void keepUnstarted(const lab::Plan& due, lab::Outcome& outcome) const {
        try {
            std::vector<RunData> failed = unstarted(due, outcome.problems.front());
            workbench_.existing().save(failed);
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
            tidyWatches(workbench_, plan_.name, now,
                        keep ? std::optional(now - *keep) : std::nullopt);
        });
    }

private:
    std::vector<Run> ownRuns() const {
        return runsWhere(workbench_.runs(), {{"plan", plan_.name}});
    }

    std::vector<RunData> unstarted(const lab::Plan& due, const std::string& reason) const {
        const std::vector<Run> earlier = runsWhere(ownRuns(), {{roundTag, formatDate(*round_)}});
        std::vector<RunData> failed;
        for (const lab::Cell& cell : due.cells) {
            const KeyValues::value_type place{placeInPlanKey, std::to_string(cell.place)};
            if (std::ranges::none_of(earlier, [&](const Run& run) {
                    return std::ranges::count(run.setup, place) > 0;
                })) {
                failed.push_back({{.name = cell.name,
                                   .origin = due.origin,
                                   .created = clock_.now(),
                                   .source = due.source,
                                   .tags = cell.tags,
                                   .setup = {place},
                                   .limits = cell.limits}});
                worsen(failed.back().run, RunState::failed, "not_started", reason);
            }
        }
        return failed;
    }

    /// Repeats are one watch.
    std::string watchOf(const lab::Cell& cell) const {
        const std::string name = cell.tags.contains("repeat")
                                     ? cell.name.substr(0, cell.name.rfind(", repeat"))
                                     : cell.name;
        return name.starts_with(plan_.name) ? name : plan_.name + ": " + name;
    }

    void startRound(Nanos round) {
        std::tie(round_, loaded_, pause_) = std::tuple(round, true, 0);
        done_.clear();
        noteDone(ownRuns());
    }

    const Workbench& workbench_;
    const lab::Plan& plan_;
    const MonitorClock& clock_;
    std::optional<Nanos> round_;
    bool loaded_ = false;
    /// The places in the plan that the round has a complete run of.
    std::set<std::string> done_;
    Nanos pause_ = 0;
};

} // namespace

void MonitorClock::napUntil(Nanos until) {
    std::this_thread::sleep_for(
        std::chrono::nanoseconds(std::min(until - timeNow(), nanosPerSecond / 5)));
}

void monitor(const Workbench& workbench, const lab::Plan& plan, const MonitorClock& clock,
             const lab::Listener& listener,
             const std::function<void(const lab::Outcome&)>& onChange, const Progress& progress) {
    refuseIfAttended(plan);
    workbench.establish();
    workbench.existing().refuseIfReadOnly();
    // A place in the lock file that no run's id reaches.
    const RunId place{
        static_cast<std::int64_t>(std::hash<std::string>()(plan.name) >> 3 | 1ULL << 61)};
    if (RunLock::isHeld(workbench.path(), place)) {
        throw InputError(fmt::format("Another monitor already watches '{}' into {}. Stop it, or "
                                     "give this plan another name.",
                                     plan.name, workbench.path()));
    }
    const RunLock watching(workbench.path(), place);
    Monitor watcher(workbench, plan, clock);
    watcher.tidy();
    onChange({});
    std::vector<std::string> rescued;
    while (!progress.stopRequested()) {
        if (const lab::Plan due = watcher.due(); !due.cells.empty()) {
            lab::Outcome outcome;
            watcher.noteTry();
            try {
                outcome = workbench.runPlan(due, false, listener, progress);
                std::ranges::copy(outcome.rescueFiles, std::back_inserter(rescued));
                watcher.noteDone(outcome.runs);
                watcher.tidy();
            } catch (const SystemError& error) {
                outcome.problems.emplace_back(error.what());
            }
            if (!outcome.problems.empty() && !outcome.stopped && outcome.rescueFiles.empty()) {
                watcher.keepUnstarted(due, outcome);
            }
            onChange(outcome);
        }
        const bool unfinished = !watcher.due().cells.empty();
        const Nanos began = clock.now();
        const Nanos until = unfinished ? std::min(watcher.nextRound(), began + watcher.pause())
                                       : watcher.nextRound();
        if (until > began && !progress.stopRequested()) {
            listener.step(fmt::format("{} at {}",
                                      unfinished ? "Trying again" : "The next round is due",
                                      formatDate(until)));
        }
        // If the clock is set back, what is due must be worked out again.
        while (!progress.stopRequested() && clock.now() < until && clock.now() >= began) {
            clock.wait(until);
        }
    }
    refuseToEndQuietly(rescued);
}

} // namespace takt
