#include "core/workbench/keeping/recovery.h"

#include "core/import/measure_again.h"
#include "core/import/recording_import.h"
#include "core/lab/watch.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/store/workspace.h"
#include "core/workbench/keeping/damage.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

void keepIfPossible(Workspace& workspace, RunData& data) {
    try {
        workspace.saveIfFree(data);
    } catch (const SystemError&) {
        // Only a cache: a run that cannot be written still gives the right statistics, more slowly.
        return;
    }
}

RunData remainsOf(const Run& run, const Tracks& stored) {
    const Salvage sound = salvage(run, stored);
    RunData data{run, sound.tracks};
    worsen(data.run, RunState::partial, "unfinished",
           "The workbench ended, or could no longer save, before this run was over. It has what "
           "was saved until then.");
    if (!sound.warning.empty()) {
        data.run.notices.push_back(doubt("damaged", sound.warning));
    }
    return data;
}

/// Its tracks are replaced, so no one else may be reading them for the same purpose.
void finishDeadWatch(Workspace& workspace, Run& run) {
    std::optional<RunData> data;
    const auto finish = [&] {
        data = remainsOf(run, workspace.tracks(*run.id));
        // Or the chunks that could not be read would go with the drafts.
        data->run.readInPart |= std::ranges::count(data->run.notices, "damaged", &Notice::code) > 0;
        lab::finishWatch(*data);
    };
    try {
        if (!workspace.takeOver(*run.id)) {
            return;
        }
        if (run = workspace.run(*run.id).value_or(run); run.state == RunState::running) {
            finish();
            workspace.replaceTracks(*data);
            run = data->run;
        }
    } catch (const SystemError& error) {
        if (!data) {
            finish();
        }
        run = data->run;
        run.readInPart = true;
        run.notices.push_back(
            note("workspace_unwritable",
                 std::string(error.what()) +
                     " Until it can be written, this run has statistics but no plots."));
        for (Measurement& each : run.measurements) {
            each.recipe.reset();
        }
    }
}

void finishDead(Workspace& workspace, Run& run) {
    const Tracks stored = workspace.tracks(*run.id);
    // After the tracks: it may have ended properly since it was read, or been finished by another.
    if (run = workspace.run(*run.id).value_or(run); run.state != RunState::running) {
        return;
    }
    if (lab::hasDrafts(stored)) {
        finishDeadWatch(workspace, run);
        return;
    }
    RunData data = remainsOf(run, stored);
    measureProbeStreams(data);
    data.tracks.clear();
    keepIfPossible(workspace, data);
    run = std::move(data.run);
}

void summariseAgain(Workspace& workspace, Run& run) {
    RunData data{run, workspace.tracks(*run.id)};
    measureAgain(data);
    keepIfPossible(workspace, data);
    run = std::move(data.run);
}

} // namespace

void bringUpToDate(Workspace& workspace, Run& run) {
    const bool died = run.state == RunState::running && !workspace.isLive(*run.id);
    try {
        if (died) {
            finishDead(workspace, run);
        } else if (isStale(run)) {
            summariseAgain(workspace, run);
        }
    } catch (const RunChanged&) {
        // Whoever replaced its tracks has brought it up to date.
        run = workspace.run(*run.id).value_or(run);
    } catch (const InputError& error) {
        run.readInPart = true;
        run.state = died ? RunState::partial : run.state;
        run.notices.push_back(
            doubt("not_measured_again",
                  std::string("Its statistics could not be worked out again. ") + error.what()));
    }
}

Run upToDate(Workspace& workspace, RunId id) {
    std::optional<Run> run = workspace.run(id);
    if (!run) {
        throw InputError(fmt::format("Run {} has been deleted.", number(id)));
    }
    bringUpToDate(workspace, *run);
    return std::move(*run);
}

std::vector<Run> upToDateRuns(Workspace& workspace) {
    std::vector<Run> all = workspace.runs();
    for (Run& run : all) {
        bringUpToDate(workspace, run);
    }
    return all;
}

} // namespace takt
