// What Workbench offers at the bench.
#include "capture/live/live_interface.h"
#include "core/lab/campaign/agenda.h"
#include "core/model/text.h"
#include "core/monitor/read_histories.h"
#include "core/workbench/check.h"
#include "core/workbench/keeping/rescue.h"
#include "core/workbench/keeping/room.h"
#include "core/workbench/keeping/run_keeper.h"
#include "core/workbench/locations.h"
#include "core/workbench/workbench.h"

#include <fmt/core.h>

namespace takt {

lab::Outcome Workbench::runPlan(const lab::Plan& plan, bool resume, const lab::Listener& listener,
                                const Progress& progress) const {
    refuseIfUnusable();
    RunKeeper keeper(path_, std::bind_front(&Workbench::create, this), listener);
    lab::Plan judged = plan;
    for (lab::Cell& cell : judged.cells) {
        for (Limit& limit : cell.limits) {
            if (!limit.baselineRun.empty()) {
                takeBaseline(limit, find(limit.baselineRun, progress.silent()));
            }
        }
    }
    const std::vector<Run> earlier = resume ? analysed(runs(), progress) : std::vector<Run>();
    refuseWithoutRoom(lab::makeAgenda(judged, earlier, 0).cells, path_);
    lab::Outcome outcome = lab::runPlan(judged, earlier, keeper, programDir(), listener, progress);
    outcome.rescueFiles = keeper.rescueFiles();
    return outcome;
}

Run Workbench::watch(const lab::WatchOptions& options, const Labels& labels,
                     const lab::Listener& listener, const Progress& progress) const {
    refuseIfUnusable();
    RunKeeper keeper(path_, std::bind_front(&Workbench::create, this), listener);
    Run labelled;
    labels.applyTo(labelled);
    RunData data = lab::watch(options, labelled, keeper, listener, progress);
    if (!data.run.awaitsAnalysis) {
        keeper.finishWithNewTracks(data);
    }
    return std::move(data.run);
}

WorkspaceAccess Workbench::access(const Progress& progress) const {
    return {path_, std::bind_front(&Workbench::existing, this),
            [this, progress = progress.silent()] { return analysed(runs(), progress); },
            std::bind_front(&Workbench::tellOfDamage, this)};
}

void Workbench::monitor(const lab::Plan& plan, const MonitorClock& clock,
                        const lab::Listener& listener,
                        const std::function<void(const lab::Outcome&)>& onChange,
                        const Progress& progress) const {
    refuseIfAttended(plan);
    establish();
    std::vector<std::string> rescued;
    const auto run = [&](const lab::Plan& due) {
        lab::Outcome outcome = runPlan(due, false, listener, progress);
        std::ranges::copy(outcome.rescueFiles, std::back_inserter(rescued));
        return outcome;
    };
    keepSchedule(access({}), plan, clock, run, listener, onChange, progress);
    // The warnings of the time may be days back in a log.
    if (!rescued.empty()) {
        throw SystemError(fmt::format("{} had to go to a rescue file. {}",
                                      formatCount(std::ssize(rescued), "run"),
                                      howToImport(rescued)));
    }
}

std::vector<History> Workbench::histories(std::span<const Nanos> spans, Nanos now,
                                          const std::optional<std::string>& onlyName,
                                          const Progress& progress) const {
    return readHistories(access(progress), spans, now, onlyName, progress);
}

std::vector<lab::Rehearsal> Workbench::dryRun(const lab::Plan& plan, bool resume,
                                              const Progress& progress) const {
    const std::vector<Run> earlier = resume ? analysed(runs(), progress) : std::vector<Run>();
    refuseWithoutRoom(lab::makeAgenda(plan, earlier, 0).cells, path_);
    return lab::dryRun(plan, earlier, programDir(), progress);
}

std::vector<lab::Finding> Workbench::examine(const lab::Plan& plan, const lab::Listener& listener,
                                             const Progress& progress,
                                             lab::Transcript* transcript) {
    return lab::examine(plan, programDir(), listener, progress, transcript);
}

std::vector<lab::Finding> Workbench::examine(const lab::DevicePlan& device,
                                             const lab::Listener& listener,
                                             const Progress& progress,
                                             lab::Transcript* transcript) {
    return lab::examine(device, programDir(), listener, progress, transcript);
}

lab::Restored Workbench::restore(const std::vector<lab::DevicePlan>& devices,
                                 const Progress& progress) {
    return lab::restore(devices, programDir(), progress);
}

lab::DeviceFacts Workbench::survey(const lab::DevicePlan& device, const Progress& progress) {
    return lab::survey(device, programDir(), progress);
}

std::vector<lab::SeenStream> Workbench::streamsOn(const lab::DevicePlan& device,
                                                  const Progress& progress) {
    return lab::streamsOn(device, programDir(), progress);
}

std::vector<std::string> Workbench::interfaces() {
    return LiveInterface::names();
}

} // namespace takt
