#include "core/lab/run/runner.h"

#include "core/analysis/measure.h"
#include "core/import/probe_measurements.h"
#include "core/import/recording_import.h"
#include "core/lab/run/review.h"
#include "core/lab/run/traffic.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <utility>

namespace takt::lab {
namespace {

using namespace std::chrono_literals;

constexpr auto pollInterval = 10ms;
constexpr auto liveInterval = 500ms;
constexpr auto saveInterval = 1s;
// For frames that are still on their way, or in the capture's buffers.
constexpr auto linger = 1500ms;
constexpr std::size_t liveChunks = 3;

class CellRun {
public:
    CellRun(Bench& bench, const Cell& cell, RunStore& store, const Listener& listener,
            const Progress& progress, Live live)
        : bench_(bench), cell_(cell), store_(store), listener_(listener), progress_(progress),
          live_(std::move(live)), setup_(bench, cell, false) {}

    /// False if no later cell can be run.
    bool run(const std::string& campaign, Outcome& outcome) {
        const Plan& plan = bench_.plan();
        data_.run = {.name = cell_.name,
                     .state = RunState::running,
                     .origin = plan.origin,
                     .source = plan.source,
                     .tags = cell_.tags};
        data_.run.tags["campaign"] = campaign;
        if (plan.capture && plan.capture->tapFile && cell_.kind == TestKind::periodic) {
            data_.run.setup["capture"] = "tap-file";
        }
        std::optional<std::string> fault;
        bool reachable = true;
        try {
            measure();
        } catch (const Cancelled&) {
            outcome.stopped = true;
        } catch (const std::runtime_error& error) {
            fault = error.what();
            reachable = dynamic_cast<const LinkLost*>(&error) == nullptr;
        }
        outcome.stopped = outcome.stopped || progress_.stopRequested();

        if (fault) {
            outcome.problems.push_back(cell_.name + ": " + *fault);
        }
        // First, because the guards undo by themselves if this process ends, and nothing saves.
        if (data_.run.id) {
            finish(fault, reachable, outcome);
        }
        listener_.step("Putting the devices back");
        std::vector<std::string> notUndone = bench_.undo();
        std::erase(notUndone, fault);
        outcome.problems.insert(outcome.problems.end(), notUndone.begin(), notUndone.end());
        return reachable && notUndone.empty() && !outcome.stopped;
    }

private:
    template <typename Condition>
    void pollWhile(Condition condition) {
        for (;;) {
            setup_.poll();
            traffic_->poll();
            if (!condition()) {
                return;
            }
            std::this_thread::sleep_for(pollInterval);
        }
    }

    void measure() {
        setup_.apply(listener_, progress_);
        setup_.readBefore(data_);
        traffic_.emplace(bench_, cell_, setup_, data_);
        pollWhile([&] {
            progress_.throwIfCancelled();
            return !traffic_->ready();
        });
        listener_.step(
            fmt::format("Running {} of {}: {}", live_.index + 1, live_.total, cell_.name));
        data_.run.created = timeNow();
        store_.save(data_);
        traffic_->startSending();
        bool stopping = false;
        pollWhile([&] {
            if (progress_.stopRequested() && !std::exchange(stopping, true)) {
                traffic_->stopSending();
            }
            keepUp();
            return traffic_->sending();
        });
        pollWhile([&, until = Clock::now() + linger] {
            return !traffic_->allSeen() && Clock::now() < until;
        });
        traffic_->stopLooking();
        pollWhile([&] { return traffic_->looking(); });
        tell();
        setup_.readAfter(data_.run);
    }

    void keepUp() {
        const Clock::time_point now = Clock::now();
        if (now >= nextSave_) {
            nextSave_ = now + saveInterval;
            data_.run.frames = 0;
            for (const LiveStream& stream : traffic_->counts()) {
                *data_.run.frames += stream.sent.value_or(0);
            }
            store_.save(data_);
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
        live_.streams = traffic_->counts();
        Measurement main = mainMeasurement(data_.tracks, probeStreams(data_.tracks).at(0));
        const auto& whole = data_.tracks[main.recipe->track];
        const auto latest = std::make_shared<TrackView>(whole->info());
        latest->add(whole, whole->chunkCount() - std::min(whole->chunkCount(), liveChunks));
        main.recipe->track = 0;
        main.recipe->stream.reset();
        Measured measured = takt::measure({latest}, main.metric, *main.recipe);
        main.summary = std::move(measured.summary);
        const std::optional<Observer>& observer = latest->info().observer;
        if (main.metric == Metric::periodDeviation) {
            main.summary.stampSource =
                observer ? observer->stamps : std::string(stamp_sources::sender);
        }
        main.summary.lost = std::max(main.summary.lost, live_.streams[0].dropped);
        live_.recent = {data_.run};
        live_.samples.reset();
        if (measured.samples.count() > 0) {
            live_.recent.run.measurements = {std::move(main)};
            live_.samples = std::make_shared<Samples>(std::move(measured.samples));
        }
        listener_.onLive(live_);
    }

    void finish(const std::optional<std::string>& fault, bool reachable, Outcome& outcome) {
        Run& run = data_.run;
        run.state = std::max(run.state, RunState::complete);
        if (fault) {
            worsen(run, reachable ? RunState::failed : RunState::partial, *fault);
        }
        traffic_->conclude();
        measureProbeStreams(data_);
        review(cell_, run);
        store_.save(data_);
        if (!fault && (run.state == RunState::failed ||
                       (run.state == RunState::partial && !outcome.stopped))) {
            outcome.problems.push_back(fmt::format("{}: {}", run.name, run.warnings.front()));
        }
        outcome.runs.push_back(run);
        if (listener_.onRun) {
            listener_.onRun(run);
        }
    }

    Bench& bench_;
    const Cell& cell_;
    RunStore& store_;
    const Listener& listener_;
    const Progress& progress_;
    Live live_;
    RunData data_;
    Setup setup_;
    std::optional<Traffic> traffic_;
    Clock::time_point nextSave_;
    Clock::time_point nextLive_;
};

} // namespace

Outcome runCells(Bench& bench, std::span<const Cell> cells, RunStore& store,
                 const Listener& listener, const Progress& progress) {
    const std::string campaign = formatDate(timeNow());
    Outcome outcome;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        if (!CellRun(bench, cells[index], store, listener, progress, {index, cells.size()})
                 .run(campaign, outcome)) {
            if (!outcome.stopped && index + 1 < cells.size()) {
                outcome.problems.push_back(
                    fmt::format("Not run: {}{}.", cells[index + 1].name,
                                index + 2 < cells.size() ? " and all after it" : ""));
            }
            break;
        }
    }
    return outcome;
}

Outcome runPlan(const Plan& plan, RunStore& store, const std::filesystem::path& programs,
                const Listener& listener, const Progress& progress) {
    try {
        Bench bench(plan, false, programs, listener, progress);
        if (plan.capture && plan.capture->tapFile && listener.awaitTap) {
            listener.awaitTap();
        }
        return runCells(bench, plan.cells, store, listener, progress);
    } catch (const Cancelled&) {
        return {.stopped = true};
    }
}

std::vector<Rehearsal> dryRun(const Plan& plan, const std::filesystem::path& programs,
                              const Progress& progress) {
    Bench bench(plan, true, programs, {}, progress);
    std::vector<Rehearsal> all;
    for (const Cell& cell : plan.cells) {
        Setup setup(bench, cell, true);
        setup.apply({}, progress);
        for (const auto& [name, tuner] : setup.tuners()) {
            all.push_back({cell.name, name, tuner.changes(), tuner.undoSteps()});
        }
    }
    return all;
}

} // namespace takt::lab
