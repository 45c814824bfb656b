#include "core/workbench/keeping/workspace_import.h"

#include "core/store/workspace.h"
#include "core/workbench/keeping/recovery.h"
#include "core/workbench/output/output_file.h"

#include <fmt/core.h>

namespace takt {
namespace {

Workspace openSource(const std::string& file) {
    std::optional<Workspace> source;
    try {
        source = Workspace::openToRead(file);
    } catch (const DamagedWorkspace&) {
        throw InputError(fmt::format(
            "The workspace {} is damaged at its start, so none of its runs can be read.", file));
    }
    if (!source) {
        throw InputError(
            fmt::format("There is no workspace at {}: the file is missing or empty.", file));
    }
    return std::move(*source);
}

void labelArrivals(Workspace& workspace, std::span<const Arrival> arrivals, const Labels& labels) {
    std::vector<RunId> ids;
    for (const Arrival& each : arrivals) {
        if (each.kind != Arrival::Kind::present) {
            ids.push_back(each.id);
        }
    }
    workspace.relabel(ids, [&](Run& run) {
        if (labels.name) {
            run.name = *labels.name + (arrivals.size() > 1 ? " " + run.name : "");
        }
        for (const auto& [key, value] : labels.tags) {
            run.tags[key] = value;
        }
    });
}

} // namespace

bool isWorkspaceFile(const std::string& path) {
    return endingOf(path) == workspaceEnding || isDatabaseFile(path);
}

std::vector<RunId> runsOffered(const std::string& file, const Labels& labels) {
    if (labels.origin != Origin::measured) {
        throw InputError(fmt::format(
            "{} is a workspace, and its runs keep their origin. Leave out --origin.", file));
    }
    std::vector<RunId> ids = openSource(file).runIds();
    if (ids.empty()) {
        throw InputError(
            fmt::format("The workspace {} has no runs to import, or none that can be read.", file));
    }
    return ids;
}

Imported importRuns(Workspace& workspace, const std::string& file, std::span<const RunId> offered,
                    const Labels& labels, const Progress& progress) {
    const auto [arrivals, damage] =
        workspace.takeRuns(openSource(file), offered, {}, progress.part(0, 0.8));
    if (arrivals.empty()) {
        throw InputError(damage.back());
    }
    if (labels.name || !labels.tags.empty()) {
        labelArrivals(workspace, arrivals, labels);
    }
    std::vector<Run> runs;
    Steps steps(progress.part(0.8, 1), arrivals.size());
    for (const auto& [id, kind] : arrivals) {
        Run& run = runs.emplace_back(upToDate(workspace, id, steps.next()));
        if (kind == Arrival::Kind::present) {
            run.notices.push_back(
                note("already_here",
                     fmt::format("It is here already, as run {}, and was not added again.",
                                 number(id))));
        }
    }
    return {runs, damage};
}

} // namespace takt
