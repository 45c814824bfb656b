#include "core/workbench/workbench.h"

#include "core/import/delay.h"
#include "core/import/import_file.h"
#include "core/model/units.h"
#include "core/store/workspace.h"
#include "core/workbench/example.h"
#include "core/workbench/keeping/recovery.h"
#include "core/workbench/keeping/workspace_import.h"
#include "core/workbench/locations.h"
#include "core/workbench/output/output_guard.h"
#include "core/workbench/output/run_export.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace takt {
namespace {

constexpr double measuringShare = 0.85;
constexpr std::string_view takenAsId = "taken_as_id";

ImportOptions fingerprinted(ImportOptions options) {
    options.fingerprinted = true;
    return options;
}

void warnOfRepeats(std::span<Run> made, const std::vector<Run>& all) {
    for (Run& run : made) {
        const auto earlier = std::ranges::find_if(all, [&](const Run& other) {
            return other.id < run.id && other.provenance.content == run.provenance.content.value();
        });
        if (earlier != all.end()) {
            run.notices.push_back(
                note("imported_before", fmt::format("The same file was imported before, as run {}, "
                                                    "'{}'. This is a new run all the same.",
                                                    number(*earlier->id), earlier->name)));
        }
    }
}

} // namespace

void Labels::applyTo(Run& run) const {
    run.name = name.value_or(run.name);
    run.tags = tags;
    run.origin = origin != Origin::measured ? origin : run.origin;
}

Workbench::Workbench(const std::optional<std::string>& path)
    : path_(path ? *path : defaultWorkspacePath().string()), isDefault_(!path) {
    if (path_.empty()) {
        throw InputError("The workspace's file name is empty.");
    }
    guardWorkspace(path_);
}

void Workbench::establish() const {
    if (!Workspace::openExisting(path_)) {
        refuseIfUnusable();
        create(Workspace::usualPatience);
    }
}

std::vector<Run> Workbench::import(std::span<const std::string> files, const ImportOptions& options,
                                   const Labels& labels, const Progress& progress) const {
    refuseIfUnusable();
    std::vector<std::string> recordings;
    std::vector<std::pair<std::string, std::vector<RunId>>> offers;
    for (const std::string& file : files) {
        if (isWorkspaceFile(file)) {
            offers.emplace_back(file, runsOffered(file, labels));
        } else {
            recordings.push_back(file);
        }
    }
    if (recordings.empty() && !offers.empty() && options.saysHowToRead()) {
        throw InputError(fmt::format("{} is a workspace, and its runs are taken as they are. Leave "
                                     "out the options for reading a file.",
                                     offers[0].first));
    }
    std::vector<RunData> runs;
    const std::vector<std::vector<std::string>> groups = filesByRun(recordings, options.joining);
    for (const std::vector<std::string>& group : groups) {
        const Progress step = progress.part(0, measuringShare).step(runs.size(), groups.size());
        Run& run = runs.emplace_back(importJoined(group, fingerprinted(options), step)).run;
        const std::string stem = run.name;
        labels.applyTo(run);
        run.name += labels.name && groups.size() > 1 ? " " + stem : "";
    }
    std::vector<Run> made;
    if (!runs.empty()) {
        made = store(std::move(runs), groups, progress.part(measuringShare, 1));
        warnOfRepeats(made, existing().runs());
    }
    for (const auto& [file, ids] : offers) {
        Workspace workspace = create(Workspace::usualPatience);
        Imported imported =
            importRuns(workspace, file, ids, labels, made.empty() ? progress : progress.part(1, 1));
        std::ranges::for_each(imported.damage, std::bind_front(&Workbench::tellOfDamage, this));
        std::ranges::move(imported.runs, std::back_inserter(made));
    }
    return made;
}

Run Workbench::importDelay(const std::string& earlier, const std::optional<std::string>& later,
                           const ImportOptions& options, const Labels& labels,
                           const Progress& progress) const {
    refuseIfUnusable();
    std::vector<RunData> runs{
        measureDelay(earlier, later, fingerprinted(options), progress.part(0, measuringShare))
            .data};
    labels.applyTo(runs[0].run);
    std::vector<Run> made = store(std::move(runs), {std::vector{earlier, later.value_or(earlier)}},
                                  progress.part(measuringShare, 1));
    warnOfRepeats(made, existing().runs());
    return made.front();
}

std::vector<Run> Workbench::example(const Progress& progress) const {
    std::vector<Run> present = runs();
    std::erase_if(present, [](const Run& run) { return !run.provenance.isExample; });
    if (!present.empty()) {
        return analysed(std::move(present), progress);
    }
    std::vector<RunData> made = exampleRuns(progress.part(0, measuringShare));
    std::vector<std::vector<std::string>> files;
    for (const RunData& data : made) {
        files.push_back({data.run.source});
    }
    return store(std::move(made), std::move(files), progress.part(measuringShare, 1));
}

Preview Workbench::preview(const std::string& file, const ImportOptions& options,
                           const Progress& progress) {
    return previewFile(file, options, progress);
}

Attachment Workbench::attach(std::span<const std::string> files, const AttachOptions& options,
                             const Progress& progress) const {
    Workspace workspace = existing();
    return attachFiles(workspace, files, options, progress);
}

Workspace Workbench::existing() const {
    std::optional<Workspace> workspace = Workspace::openExisting(path_);
    if (!workspace) {
        throw InputError(
            fmt::format("There is no workspace at {}. Import a file to make it.", path_));
    }
    return std::move(*workspace);
}

void Workbench::refuseIfUnusable() const {
    const std::filesystem::path folder = std::filesystem::absolute(path_).parent_path();
    if (const std::optional<Workspace> workspace = Workspace::openExisting(path_)) {
        workspace->refuseIfReadOnly();
    } else if (!isDefault_ && ::access(folder.c_str(), W_OK) != 0) {
        throw InputError(
            fmt::format("Cannot make the workspace {}: {}.", path_, std::strerror(errno)));
    }
}

Workspace Workbench::create(std::chrono::milliseconds patience) const {
    if (isDefault_) {
        // If this fails, opening the workspace says so.
        std::error_code ignored;
        std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), ignored);
    }
    return Workspace::openOrCreate(path_, patience);
}

std::vector<Run> Workbench::store(std::vector<RunData> runs,
                                  std::vector<std::vector<std::string>> files,
                                  const Progress& progress) const {
    progress.throwIfCancelled();
    for (RunData& data : runs) {
        data.run.created = timeNow();
    }
    for (std::vector<std::string>& own : files) {
        own = sourcesOf(own);
    }
    create(Workspace::usualPatience).save(runs, progress, files);
    std::vector<Run> stored;
    stored.reserve(runs.size());
    for (RunData& data : runs) {
        stored.push_back(std::move(data.run));
    }
    return stored;
}

std::vector<Run> Workbench::runs() const {
    const std::optional<Workspace> workspace = Workspace::openExisting(path_);
    return workspace ? listedRuns(*workspace) : std::vector<Run>();
}

std::vector<Run> Workbench::analysed(std::vector<Run> listed, const Progress& progress) const {
    if (std::ranges::none_of(listed, &Run::awaitsAnalysis)) {
        return listed;
    }
    Workspace workspace = existing();
    return upToDate(workspace, std::move(listed), progress);
}

Run Workbench::find(const std::string& idOrName, const Progress& progress) const {
    Run listed = lookUp(idOrName);
    if (!listed.awaitsAnalysis) {
        return listed;
    }
    Workspace workspace = existing();
    Run run = upToDate(workspace, *listed.id, progress);
    std::ranges::copy_if(listed.notices, std::back_inserter(run.notices),
                         [](const Notice& each) { return each.code == takenAsId; });
    return run;
}

void Workbench::exportRuns(std::span<const RunId> ids, const std::string& file,
                           const Progress& progress, bool withPayloads) const {
    std::ranges::for_each(takt::exportRuns(existing(), ids, file, withPayloads, progress),
                          std::bind_front(&Workbench::tellOfDamage, this));
}

Run Workbench::lookUp(const std::string& idOrName) const {
    const Workspace workspace = existing();
    const std::optional<std::int64_t> id = wholeNumber(idOrName);
    std::optional<Run> run = id ? workspace.run(RunId{*id}) : std::nullopt;
    std::vector<RunId> named = workspace.runsNamed(idOrName);
    if (constexpr std::string_view last = "@last"; named.empty() && idOrName.ends_with(last)) {
        named = workspace.runsNamed(idOrName.substr(0, idOrName.size() - last.size()));
        named.erase(named.begin(), named.end() - (named.empty() ? 0 : 1));
    }
    std::vector<std::int64_t> ids(named.size());
    std::transform(named.begin(), named.end(), ids.begin(), number);
    if (run) {
        if (!named.empty() && run->name != idOrName) {
            run->notices.push_back(
                note(takenAsId, fmt::format("'{}' was taken as an id. The run of that name has "
                                            "the id {}.",
                                            idOrName, fmt::join(ids, ", "))));
        }
    } else if (named.size() == 1) {
        run = workspace.run(named.front());
    } else if (!named.empty()) {
        throw InputError(
            fmt::format("{0} runs are named '{1}'. Give one's id: {2}. Or say '{1}@last'.",
                        named.size(), idOrName, fmt::join(ids, ", ")));
    }
    if (!run) {
        throw InputError(fmt::format(
            "No run in {} has the id or name '{}'. 'takt list' shows them.", path_, idOrName));
    }
    return asListed(workspace, std::move(*run));
}

std::vector<OtherStream> Workbench::otherStreams(const Run& run) const {
    if (run.awaitsAnalysis) {
        return {};
    }
    return takt::otherStreams({run, existing().tracks(run.id.value())});
}

} // namespace takt
