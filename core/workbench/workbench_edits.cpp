// What the user changes after a run: labels, adjustments, the trash and saved figures.
#include "core/import/capture_import.h"
#include "core/import/stream_roles.h"
#include "core/measure/measure.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/store/workspace.h"
#include "core/workbench/keeping/editing.h"
#include "core/workbench/keeping/recovery.h"
#include "core/workbench/workbench.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr double mostBins = 5000;

std::vector<Run> stored(const Workspace& workspace, std::span<const RunId> ids) {
    std::vector<Run> runs;
    for (const RunId id : ids) {
        runs.push_back(listedRun(workspace, id));
    }
    return runs;
}

Run editRun(Workspace workspace, RunId id, const std::function<void(RunData&)>& change) {
    workspace.refuseIfReadOnly();
    return untilStored([&] {
        RunData data{upToDate(workspace, id)};
        refuseToEdit(data.run);
        data.tracks = workspace.tracks(id);
        change(data);
        workspace.save({&data, 1});
        return std::move(data.run);
    });
}

bool canBeCut(const Measurement& measurement) {
    return measurement.backing() == Backing::times && !measurement.recipe->stream;
}

void refuseUnsuitable(const Measurement& measurement, const Adjustment& adjustment) {
    if (!measurement.recipe) {
        throw InputError("This run is a summary without samples, so nothing can be adjusted.");
    }
    if (adjustment.periodNs && !measurement.hasCycles()) {
        throw InputError("Only a period deviation is measured against a period.");
    }
    if (adjustment.warmUp && measurement.backing() != Backing::times) {
        throw InputError("No warm-up can be left out. " + whyNotAlong(measurement));
    }
    if (adjustment.until && !canBeCut(measurement)) {
        throw InputError("The end cannot be left out. " +
                         (measurement.recipe->stream ? "A probe's run has the length of its plan."
                                                     : whyNotAlong(measurement)));
    }
    if (adjustment.deadline && !isLatency(measurement.metric)) {
        throw InputError("A deadline is for a latency, such as a round trip.");
    }
}

void refuseUseless(const Measurement& adjusted) {
    const Adjustment chosen = adjusted.adjustment();
    const Statistics& statistics = adjusted.summary.statistics;
    if (chosen.until && statistics.count == 0) {
        throw InputError(fmt::format("An end at {} leaves no samples.",
                                     formatDuration(static_cast<double>(*chosen.until))));
    }
    if (chosen.warmUp && statistics.count == 0) {
        throw InputError(fmt::format("A warm-up of {} leaves no samples.",
                                     formatDuration(static_cast<double>(*chosen.warmUp))));
    }
    const double least = statistics.range.value_or(0) / mostBins;
    if (chosen.binWidth && static_cast<double>(*chosen.binWidth) < least) {
        throw InputError(fmt::format("That makes over {} bins. Give {} or more.",
                                     formatNumber(mostBins), formatDuration(least * 1.01 + 1)));
    }
}

bool isAlike(const Measurement& one, const Measurement& other) {
    return one.metric == other.metric && one.recipe->stream == other.recipe->stream &&
           one.stage() == other.stage() &&
           (one.recipe->stream || one.recipe->track == other.recipe->track ||
            one.metric == Metric::wakeupLatency);
}

void applyAdjustment(RunData& data, std::size_t position, const Adjustment& adjustment,
                     const Progress& progress) {
    std::vector<Measurement>& all = data.run.measurements;
    const Measurement chosen = all.at(position);
    refuseUnsuitable(chosen, adjustment);
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (!all[index].recipe) {
            continue;
        }
        Adjustment own = isAlike(chosen, all[index]) ? adjustment : all[index].adjustment();
        own.warmUp = all[index].backing() == Backing::times ? adjustment.warmUp : std::nullopt;
        own.until = canBeCut(all[index]) ? adjustment.until : std::nullopt;
        readjust(data.tracks, all[index], own, progress.step(index, all.size()));
    }
    refuseUseless(all[position]);
    if ((chosen.hasCycles() || chosen.isDerived()) && !chosen.recipe->stream) {
        noteUnmeasured(data);
    }
}

} // namespace

void addTag(KeyValues& tags, std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::string key(withoutBlankEnds(text.substr(0, equals)));
    if (key.empty() || equals == std::string_view::npos) {
        throw InputError(
            fmt::format("'{}' is not of the form KEY=VALUE, such as kernel=6.1-rt.", text));
    }
    if (!tags.emplace(key, withoutBlankEnds(text.substr(equals + 1))).second) {
        throw InputError(fmt::format("The key '{}' is given twice.", key));
    }
}

std::string checkedName(std::string_view name) {
    if (withoutBlankEnds(name).empty()) {
        throw InputError("A name cannot be empty.");
    }
    return std::string(withoutBlankEnds(name));
}

std::vector<Run> Workbench::relabel(std::span<const RunId> ids, const Relabelling& change) const {
    Workspace workspace = existing();
    workspace.relabel(ids, [&](Run& run) {
        run.name = change.name ? checkedName(*change.name) : run.name;
        run.notes = change.notes.value_or(run.notes);
        if (change.limits) {
            std::erase_if(run.limits, std::not_fn(&Limit::fromPlan));
            std::ranges::copy(*change.limits, std::back_inserter(run.limits));
        }
        for (const std::string& key : change.removedTags) {
            run.tags.erase(key);
        }
        for (const auto& [key, value] : change.tags) {
            run.tags[key] = value;
        }
    });
    return stored(workspace, ids);
}

Run Workbench::adjust(const Picked& picked, const Adjustment& adjustment,
                      const Progress& progress) const {
    return editRun(existing(), picked.run.id.value(), [&](RunData& data) {
        const std::size_t position = positionIn(data.run, picked);
        applyAdjustment(data, position,
                        merged(picked.measurement().adjustment(), adjustment,
                               data.run.measurements[position].adjustment()),
                        progress);
    });
}

Run Workbench::measureStream(RunId id, const OtherStream& stream, double periodNs,
                             const Progress& progress) const {
    return editRun(existing(), id, [&](RunData& data) {
        if (std::ranges::count(takt::otherStreams(data), stream.track, &OtherStream::track) == 0) {
            throw InputError(fmt::format("{} has been measured meanwhile.", stream.name));
        }
        std::optional<Measurement> made =
            takt::measureStream(data.tracks, stream.track, periodNs, progress);
        if (!made) {
            throw InputError(fmt::format("{} has too few frames to measure.", stream.name));
        }
        std::vector<Measurement>& all = data.run.measurements;
        const Adjustment span = all.empty() ? Adjustment() : all[0].adjustment();
        readjust(data.tracks, *made, {.warmUp = span.warmUp, .until = span.until});
        made->role = data.tracks[stream.track]->info().stream->role.value_or(Role::cyclic);
        all.push_back(std::move(*made));
        noteUnmeasured(data);
    });
}

Run Workbench::keepGates(RunId id, const KeyValues& options, const GateCheck* check) const {
    return editRun(existing(), id, [&](RunData& data) {
        data.run.gates.reset();
        if (check != nullptr) {
            data.run.gates = {options, check->counts};
            std::ranges::copy_if(
                check->notices, std::back_inserter(data.run.gates->doubts), [](const Notice& each) {
                    return each.isDoubt() || each.code == notice_codes::windowsUnknown;
                });
        }
    });
}

void Workbench::remove(std::span<const RunId> ids) const {
    existing().moveToTrash(ids);
}

std::vector<Run> Workbench::undoRemoval() const {
    Workspace workspace = existing();
    const std::vector<std::vector<RunId>> bin = workspace.bin();
    if (bin.empty()) {
        throw InputError("The trash is empty, so there is no deletion to undo.");
    }
    workspace.takeFromTrash(bin.back());
    return stored(workspace, bin.back());
}

std::size_t Workbench::runsInTrash() const {
    std::size_t count = 0;
    if (const std::optional<Workspace> workspace = Workspace::openExisting(path_)) {
        for (const std::vector<RunId>& deletion : workspace->bin()) {
            count += deletion.size();
        }
    }
    return count;
}

void Workbench::emptyTrash() const {
    existing().emptyTrash();
}

void Workbench::saveFigure(const SavedFigure& figure) const {
    existing().saveFigure({checkedName(figure.name), figure.runs, figure.options});
}

std::vector<SavedFigure> Workbench::figures() const {
    const std::optional<Workspace> workspace = Workspace::openExisting(path_);
    return workspace ? workspace->figures() : std::vector<SavedFigure>();
}

SavedFigure Workbench::figure(const std::string& name) const {
    const std::vector<SavedFigure> all = figures();
    const auto found = std::ranges::find(all, name, &SavedFigure::name);
    if (found == all.end()) {
        throw InputError(
            fmt::format("No figure in {} is named '{}'. 'takt figures' lists them.", path_, name));
    }
    return *found;
}

std::vector<Picked> Workbench::runsOf(const SavedFigure& figure, const Progress& progress) const {
    std::vector<Picked> runs;
    const Workspace workspace = existing();
    for (const auto& [id, measurement] : figure.runs) {
        if (!workspace.run(id)) {
            throw InputError(fmt::format("The figure '{}' shows run {}, which has been deleted.",
                                         figure.name, number(id)));
        }
        Run run = find(std::to_string(number(id)), progress.step(runs.size(), figure.runs.size()));
        const auto found = std::ranges::find(run.measurements, measurement, &Measurement::name);
        if (found == run.measurements.end() && !measurement.empty()) {
            throw InputError(fmt::format("The figure '{}' shows '{}', which run {} no longer has.",
                                         figure.name, measurement, number(id)));
        }
        const auto index = measurement.empty() ? 0 : found - run.measurements.begin();
        runs.push_back({std::move(run), static_cast<std::size_t>(index)});
    }
    return runs;
}

void Workbench::deleteFigure(const std::string& name) const {
    existing().deleteFigure(figure(name).name);
}

} // namespace takt
