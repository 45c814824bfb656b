#include "core/lab/run/runner.h"

#include "core/import/recording_import.h"
#include "core/lab/doctor/doctor.h"
#include "core/lab/load/load.h"
#include "core/lab/run/counters.h"
#include "core/lab/run/observation.h"
#include "core/lab/run/probe_traffic.h"
#include "core/lab/run/review.h"
#include "core/measure/counters.h"
#include "core/measure/setup_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace takt::lab {
namespace {

using namespace std::chrono_literals;

constexpr auto pollInterval = 10ms;
constexpr auto liveInterval = 500ms;
constexpr auto saveInterval = 1s;
// For frames that are still on their way, or in the capture's buffers.
constexpr auto linger = 1500ms;
constexpr std::int64_t framesSoonAnalysed = 1'000'000;

class CellRun {
public:
    CellRun(Bench& bench, const Cell& cell, RunStore& store, const Listener& listener,
            const Progress& progress, const Place& place)
        : bench_(bench), cell_(cell), store_(store), listener_(listener), progress_(progress),
          place_(place), setup_(bench, cell, false) {}

    /// False if no later cell can be run.
    bool run(Outcome& outcome) {
        const Plan& plan = bench_.plan();
        data_.run = plan.runOf(cell_);
        data_.run.tags["campaign"] = data_.run.campaign->started = place_.campaign;
        if (plan.capture && plan.capture->tapFile && cell_.kind.isOneWay()) {
            data_.run.provenance.expectsTapFile = true;
        }
        if (cell_.trace) {
            data_.run.provenance.traceThreshold = cell_.trace->threshold;
        }
        std::optional<std::string> fault;
        RunState faulted = RunState::failed;
        try {
            measure();
        } catch (const Cancelled&) {
            outcome.stopped = true;
        } catch (const std::runtime_error& error) {
            fault = error.what();
            const bool noRoom = dynamic_cast<const SpillFailed*>(&error) != nullptr;
            faulted = noRoom || dynamic_cast<const RunCut*>(&error) != nullptr ? RunState::partial
                                                                               : faulted;
            last_ = last_ || noRoom || dynamic_cast<const LinkLost*>(&error) != nullptr;
        }
        outcome.stopped = outcome.stopped || progress_.stopRequested();

        if (fault) {
            outcome.problems.push_back(cell_.name + ": " + *fault);
        }
        const auto unlessUnsaved = [&](const auto& work) {
            try {
                work();
            } catch (const RunCut& unsaved) {
                if (unsaved.what() != fault) {
                    outcome.problems.emplace_back(unsaved.what());
                }
            }
        };
        // First, because the guards undo by themselves if this process ends, and nothing saves.
        bool concluded = false;
        unlessUnsaved([&] {
            if (begun_) {
                conclude(fault, faulted);
                concluded = true;
            } else if (fault && (loading_ || place_.total > 1) && !outcome.stopped) {
                keepAsFailed(*fault, outcome);
            }
        });
        listener_.step("Putting the devices back");
        std::vector<std::string> notUndone = bench_.undo();
        std::erase(notUndone, fault);
        if (concluded) {
            unlessUnsaved([&] { finish(fault.has_value(), outcome); });
        }
        outcome.problems.insert(outcome.problems.end(), notUndone.begin(), notUndone.end());
        return !last_ && notUndone.empty() && !outcome.stopped;
    }

private:
    template <typename Condition>
    void pollWhile(Condition condition) {
        for (;;) {
            setup_.poll();
            for (const auto& load : loads_) {
                load->poll();
            }
            std::ranges::for_each(counters_, &Counters::poll);
            if (traffic_) {
                traffic_->poll();
            }
            if (!condition()) {
                return;
            }
            std::this_thread::sleep_for(pollInterval);
        }
    }

    void save(RunData& data) {
        try {
            hasNewTracks_ ? store_.finishWithNewTracks(data) : store_.save(data);
        } catch (const std::runtime_error& error) {
            last_ = true;
            throw RunCut(error.what());
        }
    }

    void load() {
        loading_ = true;
        loads_ = startLoads(bench_, cell_.load);
        if (!loads_.empty()) {
            listener_.step("Starting the load");
        }
        pollWhile([&] {
            progress_.throwIfCancelled();
            return !std::ranges::all_of(loads_, &Load::running);
        });
    }

    void startCounters() {
        for (const std::string& name : bench_.plan().devicesOf(cell_)) {
            if (cell_.countersEvery) {
                data_.run.provenance.countersEvery = cell_.countersEvery;
                data_.tracks.push_back(
                    counters_.emplace_back(bench_.device(name), *cell_.countersEvery).track());
            }
        }
    }

    void measure() {
        for (const std::string& name : bench_.plan().devicesOf(cell_)) {
            for (const std::string& words : warningsOf(bench_.device(name), bench_.plan())) {
                addDeviceWarning(data_.run, name, words);
            }
        }
        setup_.apply(listener_, progress_);
        setup_.readBefore(data_);
        setup_.greetNeighbours(listener_, progress_);
        startCounters();
        if (cell_.observe) {
            traffic_ = std::make_unique<Observation>(bench_, cell_, setup_, data_, listener_);
        } else {
            traffic_ = std::make_unique<ProbeTraffic>(bench_, cell_, setup_, data_);
        }
        pollWhile([&] {
            progress_.throwIfCancelled();
            return !traffic_->ready() || std::ranges::any_of(counters_, [](const Counters& each) {
                return each.track()->rowCount() == 0;
            });
        });
        // Last, as it slows everything that comes after it.
        load();
        listener_.step(
            fmt::format("Running {} of {}: {}", place_.index + 1, place_.total, cell_.name));
        for (const auto& each : loads_) {
            each->begin(data_);
        }
        data_.run.created = timeNow();
        save(data_);
        begun_ = true;
        traffic_->startSending();
        bool stopping = false;
        pollWhile([&] {
            if (progress_.stopRequested() && !std::exchange(stopping, true)) {
                traffic_->stopSending();
            }
            keepUp();
            return traffic_->sending();
        });
        // Now, and again below, as what follows may take long.
        save(data_);
        for (const auto& each : std::exchange(loads_, {})) {
            each->end(data_.run);
        }
        pollWhile([&, until = Clock::now() + linger] {
            return !traffic_->allSeen() && Clock::now() < until;
        });
        traffic_->stopLooking();
        pollWhile([&] { return traffic_->looking(); });
        save(data_);
        tell();
        setup_.readAfter(data_.run, traffic_->shareSent());
    }

    void keepUp() {
        const Clock::time_point now = Clock::now();
        if (now >= nextSave_) {
            nextSave_ = now + saveInterval;
            data_.run.frames = traffic_->frames();
            save(data_);
        }
        if (now >= nextLive_) {
            nextLive_ = now + liveInterval;
            tell();
        }
    }

    void tell() {
        if (!listener_.onLive) {
            return;
        }
        Live live{.index = place_.index, .total = place_.total};
        if (cell_.length() > 0) {
            const auto ran =
                static_cast<Nanos>(traffic_->shareSent() * static_cast<double>(cell_.length()));
            live.left = cell_.length() - ran + place_.after;
            live.done = static_cast<double>(place_.before + ran) /
                        static_cast<double>(place_.before + ran + *live.left);
        }
        traffic_->tell(live);
        listener_.onLive(live);
    }

    /// It measured nothing, but without it a campaign's table would look whole.
    void keepAsFailed(const std::string& fault, Outcome& outcome) {
        RunData empty;
        empty.run = data_.run;
        empty.run.created = timeNow();
        empty.run.state = RunState::complete;
        worsen(empty.run, RunState::failed, "not_started", fault);
        save(empty);
        announce(empty.run, outcome);
    }

    void announce(const Run& run, Outcome& outcome) const {
        outcome.runs.push_back(run);
        if (listener_.onRun) {
            listener_.onRun(run);
        }
    }

    /// Stores all that the analysis needs, so that the devices need not wait for that.
    void conclude(const std::optional<std::string>& fault, RunState faulted) {
        Run& run = data_.run;
        run.state = std::max(run.state, RunState::complete);
        if (fault) {
            worsen(run, faulted, "device_failed", *fault);
        }
        traffic_->conclude();
        reviewSetUp(cell_, run);
        data_.run.frames = traffic_->frames();
        run.provenance.unanalysed = true;
        save(data_);
    }

    /// False if it was stopped, or has no room to work in.
    bool analysed(Outcome& outcome) {
        try {
            hasNewTracks_ = traffic_->analyse(listener_.analysis());
            return true;
        } catch (const Cancelled&) {
            outcome.stopped = true;
        } catch (const SpillFailed& failure) {
            if (!std::exchange(last_, true)) {
                outcome.problems.push_back(cell_.name + ": " + failure.what());
            }
        }
        return false;
    }

    void finish(bool faulted, Outcome& outcome) {
        Run& run = data_.run;
        if (run.frames > framesSoonAnalysed) {
            listener_.step("Analysing " + run.name);
        }
        if (analysed(outcome)) {
            save(data_);
        } else {
            showAsAwaitingAnalysis(run);
        }
        if (!faulted && (run.state == RunState::failed ||
                         (run.state == RunState::partial && !outcome.stopped))) {
            outcome.problems.push_back(fmt::format("{}: {}", run.name, run.notices.front().text));
        }
        announce(run, outcome);
    }

    Bench& bench_;
    const Cell& cell_;
    RunStore& store_;
    const Listener& listener_;
    const Progress& progress_;
    const Place& place_;
    RunData data_;
    Setup setup_;
    std::unique_ptr<Traffic> traffic_;
    Loads loads_;
    std::deque<Counters> counters_;
    bool loading_ = false;
    bool hasNewTracks_ = false;
    /// There is a run to finish. It has no id yet if saving has been blocked all along.
    bool begun_ = false;
    /// A device or the workspace is lost.
    bool last_ = false;
    Clock::time_point nextSave_;
    Clock::time_point nextLive_;
};

} // namespace

bool runCell(Bench& bench, const Cell& cell, const Place& place, RunStore& store,
             const Listener& listener, const Progress& progress, Outcome& outcome) {
    return CellRun(bench, cell, store, listener, progress, place).run(outcome);
}

} // namespace takt::lab
