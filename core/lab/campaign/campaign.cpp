#include "core/lab/campaign/campaign.h"

#include "core/lab/campaign/agenda.h"
#include "core/lab/campaign/kernel.h"
#include "core/lab/load/load.h"
#include "core/lab/run/setup.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <random>

namespace takt::lab {
namespace {

class Campaign {
public:
    Campaign(const Plan& plan, Agenda agenda, const std::filesystem::path& programs,
             const Listener& listener, const Progress& progress)
        : plan_(plan), agenda_(std::move(agenda)), programs_(programs), listener_(listener),
          progress_(progress) {
        for (const Cell& cell : agenda_.cells) {
            whole_ += cell.length();
        }
    }

    Outcome run(RunStore& store) {
        outcome_.kept = agenda_.kept;
        if (!agenda_.kept.empty()) {
            listener_.step(fmt::format("The campaign of {} has {} and lacks {}", agenda_.campaign,
                                       formatCount(std::ssize(agenda_.kept), "complete run"),
                                       agenda_.cells.size()));
        }
        try {
            runAll(store);
        } catch (const Cancelled&) {
            outcome_.stopped = true;
        }
        return std::move(outcome_);
    }

private:
    void runAll(RunStore& store) {
        const std::vector<Cell>& cells = agenda_.cells;
        if (cells.empty()) {
            return;
        }
        connect();
        if (plan_.capture && plan_.capture->tapFile) {
            awaitTap();
        }
        putBootedFirst(*bench_, agenda_.cells);
        for (std::size_t index = 0; index < cells.size(); ++index) {
            if (!runOne(index, store)) {
                if (!outcome_.stopped && index + 1 < cells.size()) {
                    outcome_.problems.push_back(
                        fmt::format("Not run: {}{}. `takt run --resume` does what is missing.",
                                    cells[index + 1].name,
                                    index + 2 < cells.size() ? " and all after it" : ""));
                }
                return;
            }
            done_ += cells[index].length();
        }
    }

    /// Nobody need answer: `takt attach` will show whether the tap was recording.
    void awaitTap() const {
        try {
            listener_.ask("Start the tap's recording now, and leave it running to the end.");
        } catch (const SystemError& error) {
            listener_.step(std::string(error.what()) + " The tap is taken to be recording.");
        }
    }

    /// False if no later cell can be run.
    bool runOne(std::size_t index, RunStore& store) {
        const Cell& cell = agenda_.cells[index];
        if (!cell.request.empty() && std::exchange(lastRequest_, cell.request) != cell.request) {
            try {
                listener_.ask(cell.request);
            } catch (const SystemError& error) {
                outcome_.problems.push_back(fmt::format(
                    "{}: {} Go on with --resume, in a terminal.", cell.name, error.what()));
                return false;
            }
        }
        try {
            provideKernels(cell);
        } catch (const SystemError& error) {
            outcome_.problems.push_back(fmt::format("{}: {}", cell.name, error.what()));
            return reconnect();
        }
        const std::size_t after = agenda_.cells.size() - index - 1;
        const Nanos overhead = timed_ > 0 ? overheads_ / timed_ : 0;
        const Place place{agenda_.campaign, index, agenda_.cells.size(), done_,
                          whole_ - done_ - cell.length() + overhead * static_cast<Nanos>(after)};
        if (place.total > 1) {
            listener_.step(fmt::format("Setting up {} of {}, with about {} left", index + 1,
                                       place.total,
                                       formatWait(place.after + cell.length() + overhead)));
        }
        const Clock::time_point begun = Clock::now();
        const bool goOn = runCell(*bench_, cell, place, store, listener_, progress_, outcome_);
        // One that failed early tells nothing of how long setting up and undoing take.
        if (const Nanos extra =
                std::chrono::nanoseconds(Clock::now() - begun).count() - cell.length();
            extra > 0) {
            overheads_ += extra;
            ++timed_;
        }
        return goOn;
    }

    void provideKernels(const Cell& cell) {
        const std::vector<WrongKernel> wrong = wrongKernels(*bench_, cell);
        for (const WrongKernel& each : wrong) {
            if (!plan_.device(each.device).ssh) {
                throw SystemError(each.words() + ". Boot that, and go on with --resume.");
            }
            if (std::ranges::count(tried_, std::pair(each.device, each.rule)) > 0) {
                throw SystemError(each.words() + ".");
            }
        }
        if (wrong.empty()) {
            return;
        }
        for (const WrongKernel& each : wrong) {
            tried_.emplace_back(each.device, each.rule);
        }
        startReboots(*bench_, wrong, listener_, progress_);
        bench_.reset();
        for (const WrongKernel& each : wrong) {
            awaitKernel(plan_.device(each.device), each, programs_, listener_, progress_);
        }
        connect();
        tried_.clear();
    }

    void connect() {
        // First, as a device has only one guard at a time.
        bench_.reset();
        bench_ = std::make_unique<Bench>(plan_, false, programs_, listener_, progress_);
    }

    bool reconnect() {
        try {
            if (!bench_ || !bench_->reachable()) {
                connect();
            }
            return true;
        } catch (const SystemError& error) {
            outcome_.problems.emplace_back(error.what());
            return false;
        }
    }

    const Plan& plan_;
    Agenda agenda_;
    const std::filesystem::path& programs_;
    const Listener& listener_;
    const Progress& progress_;
    std::unique_ptr<Bench> bench_;
    Outcome outcome_;
    std::string lastRequest_;
    /// Kernels that could not be had, which later cells do not wait for again.
    std::vector<std::pair<std::string, KernelRule>> tried_;
    Nanos whole_ = 0;
    Nanos done_ = 0;
    Nanos overheads_ = 0;
    std::int64_t timed_ = 0;
};

} // namespace

Outcome runPlan(const Plan& plan, std::span<const Run> earlier, RunStore& store,
                const std::filesystem::path& programs, const Listener& listener,
                const Progress& progress) {
    Agenda agenda = makeAgenda(plan, earlier, std::random_device()());
    if (!earlier.empty() && agenda.kept.empty()) {
        listener.step("No complete run matches the plan as it is now, so all are still to do");
    }
    Campaign campaign(plan, std::move(agenda), programs, listener, progress);
    return campaign.run(store);
}

std::vector<Rehearsal> dryRun(const Plan& plan, std::span<const Run> earlier,
                              const std::filesystem::path& programs, const Progress& progress) {
    Bench bench(plan, true, programs, {}, progress);
    std::vector<Rehearsal> all;
    std::vector<Cell> cells = makeAgenda(plan, earlier, std::random_device()()).cells;
    putBootedFirst(bench, cells);
    for (const Cell& cell : cells) {
        const std::vector<WrongKernel> wrong = wrongKernels(bench, cell);
        for (const WrongKernel& each : wrong) {
            all.push_back(
                {cell.name,
                 each.device,
                 {"# " + singleLine(each.words()) + ". Its tuning can be shown only then.",
                  each.rule.reboot.value_or("# You would be asked to boot it.")}});
        }
        if (!wrong.empty()) {
            continue;
        }
        Setup setup(bench, cell, true);
        setup.apply({}, progress);
        for (const auto& [name, tuner] : setup.tuners()) {
            all.push_back({cell.name, name, tuner.changes(), tuner.undoSteps()});
            for (const Words& command : loadCommands(cell.load, name)) {
                all.back().changes.push_back(shellText(command) + " &");
            }
            if (cell.observe && cell.observe->device == name && !cell.observe->program.empty()) {
                all.back().changes.push_back(shellText(cell.observe->programWords()) + " &");
            }
        }
    }
    return all;
}

} // namespace takt::lab
