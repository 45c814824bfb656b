#include "core/workbench/workbench.h"

#include "core/analysis/digest.h"
#include "core/analysis/measure.h"
#include "core/analysis/outline.h"
#include "core/import/delay.h"
#include "core/import/recording_import.h"
#include "core/model/units.h"
#include "core/store/workspace.h"
#include "core/tables/run_tags.h"
#include "core/workbench/check.h"
#include "core/workbench/damage.h"
#include "core/workbench/example.h"
#include "core/workbench/locations.h"
#include "core/workbench/recovery.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace takt {
namespace {

constexpr double measuringShare = 0.85;

/// Makes the workspace only once there is a run to keep.
class LazyStore final : public RunStore {
public:
    explicit LazyStore(std::function<Workspace()> open) : open_(std::move(open)) {}

    Workspace& workspace() {
        if (!workspace_) {
            workspace_ = open_();
        }
        return *workspace_;
    }

    void save(RunData& data) override {
        if (!data.run.id || data.run.state != RunState::running) {
            workspace().save({&data, 1});
        } else if (workspace().saveIfFree(data)) {
            data.spikes.clear();
        }
    }

private:
    std::function<Workspace()> open_;
    std::optional<Workspace> workspace_;
};

void label(Run& run, const Labels& labels) {
    run.name = labels.name.value_or(run.name);
    run.tags = labels.tags;
    run.origin = labels.origin != Origin::measured ? labels.origin : run.origin;
}

ImportOptions fingerprinted(ImportOptions options) {
    options.fingerprinted = true;
    return options;
}

void warnOfRepeats(std::span<Run> made, const std::vector<Run>& all) {
    for (Run& run : made) {
        const auto earlier = std::ranges::find_if(all, [&](const Run& other) {
            const auto content = other.setup.find(contentKey);
            return other.id < run.id && content != other.setup.end() &&
                   content->second == run.setup.at(contentKey);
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

Workbench::Workbench(const std::optional<std::string>& path)
    : path_(path ? *path : defaultWorkspacePath().string()), isDefault_(!path) {
    if (path_.empty()) {
        throw InputError("The workspace's file name is empty.");
    }
}

void Workbench::establish() const {
    if (!Workspace::openExisting(path_)) {
        refuseIfUnusable();
        create();
    }
}

std::vector<Run> Workbench::import(std::span<const std::string> files, const ImportOptions& options,
                                   const Labels& labels, const Progress& progress) const {
    refuseIfUnusable();
    std::vector<RunData> runs;
    const std::vector<std::vector<std::string>> groups = filesByRun(files, options.joining);
    for (const std::vector<std::string>& group : groups) {
        const Progress step = progress.part(0, measuringShare).step(runs.size(), groups.size());
        Run& run = runs.emplace_back(importJoined(group, fingerprinted(options), step)).run;
        const std::string stem = run.name;
        label(run, labels);
        run.name += labels.name && groups.size() > 1 ? " " + stem : "";
    }
    std::vector<Run> made = store(std::move(runs), progress.part(measuringShare, 1));
    warnOfRepeats(made, existing().runs());
    return made;
}

Run Workbench::importDelay(const std::string& earlier, const std::optional<std::string>& later,
                           const ImportOptions& options, const Labels& labels,
                           const Progress& progress) const {
    refuseIfUnusable();
    std::vector<RunData> runs{
        measureDelay(earlier, later, fingerprinted(options), progress.part(0, measuringShare))
            .data};
    label(runs[0].run, labels);
    std::vector<Run> made = store(std::move(runs), progress.part(measuringShare, 1));
    warnOfRepeats(made, existing().runs());
    return made.front();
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

lab::Outcome Workbench::runPlan(const lab::Plan& plan, bool resume, const lab::Listener& listener,
                                const Progress& progress) const {
    refuseIfUnusable();
    LazyStore store([this] { return create(); });
    lab::Plan judged = plan;
    for (lab::Cell& cell : judged.cells) {
        for (Limit& limit : cell.limits) {
            if (!limit.baselineRun.empty()) {
                takeBaseline(limit, find(limit.baselineRun));
            }
        }
    }
    return lab::runPlan(judged, resume ? runs() : std::vector<Run>(), store, programDir(), listener,
                        progress);
}

Run Workbench::watch(const lab::WatchOptions& options, const Labels& labels,
                     const lab::Listener& listener, const Progress& progress) const {
    refuseIfUnusable();
    LazyStore store([this] { return create(); });
    Run labelled;
    label(labelled, labels);
    RunData data = lab::watch(options, labelled, store, listener, progress);
    try {
        store.workspace().replaceTracks(data);
    } catch (const SystemError& error) {
        throw SystemError(fmt::format("{} Run {} has what was saved until then.", error.what(),
                                      number(data.run.id.value())));
    }
    return std::move(data.run);
}

Attachment Workbench::attach(std::span<const std::string> files, const AttachOptions& options,
                             const Progress& progress) const {
    Workspace workspace = existing();
    return attachFiles(workspace, runs(), files, options, progress);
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
    } else if (!isDefault_ && access(folder.c_str(), W_OK) != 0) {
        throw InputError(
            fmt::format("Cannot make the workspace {}: {}.", path_, std::strerror(errno)));
    }
}

Workspace Workbench::create() const {
    if (isDefault_) {
        // If this fails, opening the workspace says so.
        std::error_code ignored;
        std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), ignored);
    }
    return Workspace::openOrCreate(path_);
}

std::vector<Run> Workbench::store(std::vector<RunData> runs, const Progress& progress) const {
    progress.throwIfCancelled();
    for (RunData& data : runs) {
        data.run.created = timeNow();
    }
    create().save(runs, progress);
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
    Workspace workspace = existing();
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
                note("taken_as_id", fmt::format("'{}' was taken as an id. The run of that name has "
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
    bringUpToDate(workspace, *run);
    return std::move(*run);
}

std::vector<OtherStream> Workbench::otherStreams(const Run& run) const {
    return takt::otherStreams({run, existing().tracks(run.id.value())});
}

void Workbench::tellOfDamage(const std::string& warning) const {
    for (const auto& listener : onDamage_) {
        listener(warning);
    }
}

void Workbench::readTracks(Run& run, const Progress& progress,
                           const std::function<void(const Tracks&)>& read) const {
    const Tracks tracks = existing().tracks(run.id.value());
    try {
        read(tracks);
    } catch (const DamagedChunk&) {
        const Salvage sound = salvage(run, tracks, progress);
        worsen(run, RunState::partial, "damaged", sound.warning);
        tellOfDamage(sound.warning);
        read(sound.tracks);
    }
}

Series Workbench::load(Picked picked, const Progress& progress) const {
    Measurement& measurement = picked.run.measurements.at(picked.index);
    if (!measurement.recipe) {
        return {std::move(picked)};
    }
    Measured measured;
    readTracks(picked.run, progress, [&](const Tracks& tracks) {
        measured = measure(tracks, measurement.metric, *measurement.recipe, progress);
    });
    if (measurement.metric == Metric::phaseError) {
        measurement.summary.statistics = measured.summary.statistics;
        measurement.summary.leftOut = measured.summary.leftOut;
    }
    if (measurement.backing() >= Backing::order) {
        makeZoomable(measured.samples, progress);
    }
    Series series{std::move(picked), std::make_shared<Samples>(std::move(measured.samples))};
    series.spikes = spikes(series.picked);
    if (series.picked.run.setup.contains(samplesDroppedKey)) {
        series.worstKept =
            worstIn(*existing().tracks(*series.picked.run.id, Digest::worstTrack).at(0));
    }
    return series;
}

Series Workbench::loadOutline(Picked picked) const {
    const std::optional<Outline> outline =
        picked.measurement().backing() == Backing::times
            ? existing().outline(picked.run.id.value(), picked.measurement())
            : std::nullopt;
    return {std::move(picked), outline ? std::make_shared<Samples>(samplesOf(*outline)) : nullptr};
}

Series Workbench::loadCounters(Picked picked, const Progress& progress) const {
    Series series = load(std::move(picked), progress);
    readTracks(series.picked.run, progress,
               [&](const Tracks& tracks) { series.counters = counterCurves(tracks); });
    if (series.counters.empty()) {
        throw InputError(fmt::format("'{}' has no counters of its devices. A plan records them "
                                     "with [counters].",
                                     series.picked.run.name));
    }
    return series;
}

std::vector<Spike> Workbench::spikes(const Picked& picked) const {
    if (!picked.run.setup.contains(traceThresholdKey) || !picked.run.id) {
        return {};
    }
    std::vector<Spike> all = existing().spikes(picked.run.id.value());
    if (isMeasured(picked) && picked.measurement().recipe) {
        std::erase_if(all, [stream = picked.measurement().recipe->stream](const Spike& each) {
            return stream && each.stream != stream;
        });
    }
    return all;
}

Series Workbench::loadJourney(Picked picked, std::optional<std::int64_t> frame,
                              const Progress& progress) const {
    if (!frame && !stagesOf(picked).empty()) {
        const std::vector<Sample> worst = worstSamples(*load(picked, progress).samples, 1,
                                                       !isLatency(picked.measurement().metric));
        frame = worst.empty() ? 1 : worst[0].frame;
    }
    Journey journey;
    readTracks(picked.run, progress, [&](const Tracks& tracks) {
        journey = journeyOf(picked, tracks, frame.value_or(1), progress);
    });
    return {std::move(picked), nullptr, std::move(journey)};
}

} // namespace takt
