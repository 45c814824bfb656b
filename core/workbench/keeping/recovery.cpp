#include "core/workbench/keeping/recovery.h"

#include "core/import/measure_again.h"
#include "core/lab/run/review.h"
#include "core/lab/watch.h"
#include "core/store/until_stored.h"
#include "core/store/workspace.h"
#include "core/workbench/keeping/damage.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

Run storedRun(const Workspace& workspace, RunId id) {
    std::optional<Run> run = workspace.run(id);
    if (!run) {
        throw InputError(fmt::format("Run {} has been deleted.", number(id)));
    }
    return std::move(*run);
}

bool isUnfinished(const Run& run) {
    return run.state == RunState::running || run.provenance.unanalysed;
}

void noteDeath(Run& run) {
    run.provenance.unanalysed = true;
    worsen(run, RunState::partial, "unfinished",
           "The workbench ended, or could no longer save, before this run was over. It has what "
           "was saved until then.");
}

bool needsAnalysis(const Run& run) {
    return run.provenance.unanalysed || isStale(run);
}

void keepIfPossible(Workspace& workspace, RunData& data) {
    data.tracks.clear();
    try {
        workspace.saveIfFree(data);
    } catch (const SystemError&) {
        // Only a cache: a run that cannot be written still gives the right statistics, more slowly.
        return;
    }
}

void finishStoredWatch(Workspace& workspace, RunData& data, const Progress& progress) {
    Run& run = data.run;
    // Or the chunks that could not be read would go with the drafts.
    run.readInPart |= std::ranges::count(run.notices, notice_codes::damaged, &Notice::code) > 0;
    lab::finishWatch(data, progress);
    try {
        workspace.replaceTracks(data);
    } catch (const RunChanged&) {
        throw;
    } catch (const SystemError& error) {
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

Run analysed(Workspace& workspace, const Run& run, const Progress& progress) {
    RunData data{run, workspace.tracks(*run.id)};
    if (!run.provenance.unanalysed) {
        measureAgain(data, progress);
        keepIfPossible(workspace, data);
        return std::move(data.run);
    }
    Salvage sound = salvage(run, data.tracks, progress.part(0, 0.2));
    if (!sound.warning.empty()) {
        data.tracks = std::move(sound.tracks);
        worsen(data.run, RunState::partial, notice_codes::damaged, sound.warning);
    }
    if (run.provenance.observing || lab::hasDrafts(data.tracks)) {
        finishStoredWatch(workspace, data, progress.part(0.2, 1));
    } else {
        lab::analyse(data, progress.part(0.2, 1));
        keepIfPossible(workspace, data);
    }
    return std::move(data.run);
}

/// It is running while its maker is at it, be it only with the analysis; and partial if that died.
Run asItStands(const Workspace& workspace, Run run) {
    if (!isUnfinished(run)) {
        return run;
    }
    if (workspace.isLive(*run.id)) {
        run.state = RunState::running;
        run.provenance.unanalysed = false;
        return run;
    }
    // It may have ended properly since it was read.
    run = workspace.run(*run.id).value_or(run);
    if (run.state == RunState::running) {
        noteDeath(run);
    }
    return run;
}

} // namespace

Run asListed(const Workspace& workspace, Run run) {
    run = asItStands(workspace, std::move(run));
    if (needsAnalysis(run)) {
        showAsAwaitingAnalysis(run);
    }
    return run;
}

std::vector<Run> listedRuns(const Workspace& workspace) {
    std::vector<Run> all = workspace.runs();
    for (Run& run : all) {
        if (isUnfinished(run) || isStale(run)) {
            run = asListed(workspace, std::move(run));
        }
    }
    return all;
}

Run listedRun(const Workspace& workspace, RunId id) {
    return asListed(workspace, storedRun(workspace, id));
}

Run upToDate(Workspace& workspace, RunId id, const Progress& progress) {
    Run run = asItStands(workspace, storedRun(workspace, id));
    if (!needsAnalysis(run)) {
        return run;
    }
    const std::shared_ptr<RunLock> claim = workspace.claimAnalysis(id, progress);
    return untilStored([&] {
        run = asItStands(workspace, storedRun(workspace, id));
        try {
            return needsAnalysis(run) ? analysed(workspace, run, progress) : run;
        } catch (const InputError& error) {
            run.readInPart = true;
            run.notices.push_back(doubt(
                "not_measured_again",
                std::string("Its statistics could not be worked out again. ") + error.what()));
            return run;
        }
    });
}

std::vector<Run> upToDate(Workspace& workspace, std::vector<Run> listed, const Progress& progress) {
    Steps steps(progress,
                static_cast<std::size_t>(std::ranges::count(listed, true, &Run::awaitsAnalysis)));
    std::erase_if(listed,
                  [&](const Run& run) { return run.awaitsAnalysis && !workspace.run(*run.id); });
    for (Run& run : listed) {
        if (run.awaitsAnalysis) {
            run = upToDate(workspace, *run.id, steps.next());
        }
    }
    return listed;
}

} // namespace takt
