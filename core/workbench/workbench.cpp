#include "core/workbench/workbench.h"

#include "core/analysis/measure.h"
#include "core/store/workspace.h"
#include "core/workbench/example.h"
#include "core/workbench/locations.h"
#include "core/workbench/pick.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>

namespace takt {
namespace {

constexpr double measuringShare = 0.85;

Workspace existing(const std::string& path) {
    std::optional<Workspace> workspace = Workspace::openExisting(path);
    if (!workspace) {
        throw InputError(
            fmt::format("There is no workspace at {}. Import a file to make it.", path));
    }
    return std::move(*workspace);
}

/// Makes the summaries again that an older analysis left.
void bringUpToDate(Workspace& workspace, Run& run) {
    std::optional<Tracks> tracks;
    for (Measurement& each : run.measurements) {
        if (each.recipe && each.analysisVersion < analysisVersion) {
            if (!tracks) {
                tracks = workspace.tracks(run.id.value());
            }
            each.summary = measure(*tracks, each.metric, *each.recipe).summary;
            each.analysisVersion = analysisVersion;
        }
    }
    if (tracks) {
        try {
            workspace.updateSummaries(run);
        } catch (const SystemError&) {
            // Only a cache: a read-only workspace still gives the right figures, more slowly.
            return;
        }
    }
}

} // namespace

Workbench::Workbench(const std::optional<std::string>& path)
    : path_(path ? *path : defaultWorkspacePath().string()), isDefault_(!path) {
    if (path_.empty()) {
        throw InputError("The workspace's file name is empty.");
    }
}

std::vector<Run> Workbench::import(std::span<const std::string> files, const ImportOptions& options,
                                   const Labels& labels, const Progress& progress) const {
    // A wrong workspace is refused now, not after a long read.
    Workspace::openExisting(path_);
    std::vector<RunData> runs;
    for (const std::string& file : files) {
        const Progress step = progress.part(0, measuringShare).step(runs.size(), files.size());
        Run& run = runs.emplace_back(importFile(file, options, step)).run;
        if (labels.name) {
            run.name =
                files.size() == 1 ? *labels.name : fmt::format("{} {}", *labels.name, run.name);
        }
        run.tags = labels.tags;
        run.origin = labels.origin;
    }
    return store(std::move(runs), progress.part(measuringShare, 1));
}

std::vector<Run> Workbench::example(const Progress& progress) const {
    std::vector<Run> present = runs();
    std::erase_if(present, [](const Run& run) {
        return std::find(run.tags.begin(), run.tags.end(), exampleTag) == run.tags.end();
    });
    if (!present.empty()) {
        return present;
    }
    return store(exampleRuns(progress.part(0, measuringShare)), progress.part(measuringShare, 1));
}

std::vector<Run> Workbench::store(std::vector<RunData> runs, const Progress& progress) const {
    progress.throwIfCancelled();
    if (isDefault_) {
        // If this fails, opening the workspace says so.
        std::error_code ignored;
        std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), ignored);
    }
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    for (RunData& data : runs) {
        data.run.created = now.count();
    }
    Workspace::openOrCreate(path_).add(runs, progress);
    std::vector<Run> stored;
    stored.reserve(runs.size());
    for (RunData& data : runs) {
        stored.push_back(std::move(data.run));
    }
    return stored;
}

std::vector<Run> Workbench::runs() const {
    std::optional<Workspace> workspace = Workspace::openExisting(path_);
    if (!workspace) {
        return {};
    }
    std::vector<Run> all = workspace->runs();
    for (Run& run : all) {
        bringUpToDate(*workspace, run);
    }
    return all;
}

Run Workbench::find(const std::string& idOrName) const {
    Workspace workspace = existing(path_);
    const std::optional<std::int64_t> id = wholeNumber(idOrName);
    std::optional<Run> run = id ? workspace.run(RunId{*id}) : std::nullopt;
    const std::vector<RunId> named = workspace.runsNamed(idOrName);
    std::vector<std::int64_t> ids(named.size());
    std::transform(named.begin(), named.end(), ids.begin(), number);
    if (run) {
        if (!named.empty() && run->name != idOrName) {
            run->warnings.push_back(fmt::format("'{}' was taken as an id. The run of that name has "
                                                "the id {}.",
                                                idOrName, fmt::join(ids, ", ")));
        }
    } else if (named.size() == 1) {
        run = workspace.run(named.front());
    } else if (!named.empty()) {
        throw InputError(fmt::format("{} runs are named '{}'. Give one's id: {}.", named.size(),
                                     idOrName, fmt::join(ids, ", ")));
    }
    if (!run) {
        throw InputError(fmt::format(
            "No run in {} has the id or name '{}'. 'takt list' shows them.", path_, idOrName));
    }
    bringUpToDate(workspace, *run);
    return std::move(*run);
}

std::vector<OtherStream> Workbench::otherStreams(const Run& run) const {
    return takt::otherStreams({run, existing(path_).tracks(run.id.value())});
}

Series Workbench::load(Picked picked, const Progress& progress) const {
    const Measurement& measurement = picked.measurement();
    std::shared_ptr<const Samples> samples;
    if (measurement.recipe) {
        const Tracks tracks = existing(path_).tracks(picked.run.id.value());
        samples = std::make_shared<Samples>(
            measure(tracks, measurement.metric, *measurement.recipe, progress).samples);
    }
    return {std::move(picked), std::move(samples)};
}

} // namespace takt
