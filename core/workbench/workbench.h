#pragma once

#include "core/import/preview.h"
#include "core/lab/campaign/campaign.h"
#include "core/lab/doctor/doctor.h"
#include "core/lab/run/bench.h"
#include "core/lab/survey.h"
#include "core/lab/watch.h"
#include "core/monitor/history.h"
#include "core/monitor/monitor.h"
#include "core/network/gates/gate_check.h"
#include "core/network/network.h"
#include "core/workbench/attach.h"
#include "core/workbench/series.h"

#include <chrono>
#include <span>

namespace takt {

/// What the user says about the runs that an import makes.
struct Labels {
    /// With several files, each run gets its file's name after it.
    std::optional<std::string> name;
    KeyValues tags;
    Origin origin = Origin::measured;

    void applyTo(Run& run) const;
};

/// Changes to the labels of stored runs. What is not set stays.
struct Relabelling {
    std::optional<std::string> name;
    std::optional<std::string> notes;
    KeyValues tags;
    std::vector<std::string> removedTags;
    /// In place of those that did not come from the run's plan.
    std::optional<std::vector<Limit>> limits;
};

/// "kernel=6.1-rt" into `tags`. Throws InputError if it has another form, or is there already.
void addTag(KeyValues& tags, std::string_view text);
/// Throws InputError if it is blank.
std::string checkedName(std::string_view name);

/// The operations on a workspace that the window and the command line both offer. Each call opens
/// a connection of its own, so a copy may be used on any thread. Reading never makes the file.
class Workbench {
public:
    /// Without a path, the default workspace.
    explicit Workbench(const std::optional<std::string>& path);

    const std::string& path() const { return path_; }

    /// Called, on the thread that reads, with the names of damaged chunks that had to be left out.
    /// Earlier listeners stay.
    void onDamage(std::function<void(const std::string&)> listener) {
        onDamage_.push_back(std::move(listener));
    }

    /// Makes the file if there is none. Throws InputError if it is not a workspace.
    void establish() const;

    /// Stores each file, or ring of files, as a run. If any cannot be read, or it is cancelled,
    /// nothing is stored. A run whose file was imported before is returned with a warning, which is
    /// not stored. A file that is a workspace gives its runs, whole and once each.
    std::vector<Run> import(std::span<const std::string> files, const ImportOptions& options,
                            const Labels& labels, const Progress& progress = {}) const;
    /// See measureDelay.
    Run importDelay(const std::string& earlier, const std::optional<std::string>& later,
                    const ImportOptions& options, const Labels& labels,
                    const Progress& progress = {}) const;
    /// The runs of the ETF against normal example, which are added unless they are there.
    std::vector<Run> example(const Progress& progress = {}) const;

    /// See lab::runPlan. Each run is in the workspace from its start, and is saved each second.
    /// One that cannot be saved at its end goes to a rescue file, and ends the campaign.
    /// A plan that the disks cannot hold is refused with SystemError.
    /// With `resume`, only what the plan's latest campaign here lacks.
    lab::Outcome runPlan(const lab::Plan& plan, bool resume, const lab::Listener& listener,
                         const Progress& progress) const;
    /// See lab::watch. If the run had to go to a rescue file, the SystemError says where.
    Run watch(const lab::WatchOptions& options, const Labels& labels, const lab::Listener& listener,
              const Progress& progress) const;
    /// See keepSchedule. Throws InputError if the plan cannot be run unattended, and at its end
    /// SystemError if any run had to go to a rescue file.
    void monitor(const lab::Plan& plan, const MonitorClock& clock, const lab::Listener& listener,
                 const std::function<void(const lab::Outcome&)>& onChange,
                 const Progress& progress) const;
    /// See readHistories.
    std::vector<History> histories(std::span<const Nanos> spans, Nanos now,
                                   const std::optional<std::string>& onlyName = {},
                                   const Progress& progress = {}) const;
    /// See lab::dryRun.
    std::vector<lab::Rehearsal> dryRun(const lab::Plan& plan, bool resume,
                                       const Progress& progress = {}) const;
    /// These need no workspace. See lab::examine, lab::restore and previewFile.
    static std::vector<lab::Finding> examine(const lab::Plan& plan, const lab::Listener& listener,
                                             const Progress& progress,
                                             lab::Transcript* transcript = nullptr);
    static std::vector<lab::Finding> examine(const lab::DevicePlan& device,
                                             const lab::Listener& listener,
                                             const Progress& progress,
                                             lab::Transcript* transcript = nullptr);
    static lab::Restored restore(const std::vector<lab::DevicePlan>& devices,
                                 const Progress& progress = {});
    static Preview preview(const std::string& file, const ImportOptions& options,
                           const Progress& progress);
    /// See lab::survey and lab::streamsOn.
    static lab::DeviceFacts survey(const lab::DevicePlan& device, const Progress& progress = {});
    static std::vector<lab::SeenStream> streamsOn(const lab::DevicePlan& device,
                                                  const Progress& progress = {});
    /// Those that can be watched.
    static std::vector<std::string> interfaces();
    /// See attachFiles.
    Attachment attach(std::span<const std::string> files, const AttachOptions& options,
                      const Progress& progress = {}) const;

    /// Oldest first. It analyses none: see Run::awaitsAnalysis.
    std::vector<Run> runs() const;
    /// As `runs` has it. Throws InputError unless exactly one run has that id or name.
    Run lookUp(const std::string& idOrName) const;
    /// Analyses those that await it, and stores the results. See upToDate.
    std::vector<Run> analysed(std::vector<Run> listed, const Progress& progress = {}) const;
    /// Looks it up, and analyses it if it awaits that.
    Run find(const std::string& idOrName, const Progress& progress = {}) const;
    /// Writes these runs, and the saved figures that show no others, as a new workspace. It appears
    /// whole or not at all. Throws InputError if there is such a file already.
    void exportRuns(std::span<const RunId> ids, const std::string& file,
                    const Progress& progress = {}, bool withPayloads = false) const;
    /// The run's streams that were not measured.
    std::vector<OtherStream> otherStreams(const Run& run) const;
    /// See networkOf.
    std::optional<Network> network(Run run, const Progress& progress = {}) const;
    /// Throws InputError unless the run has a network.
    std::shared_ptr<const Wire> wire(Run run, const Progress& progress = {}) const;
    /// See checkGates. The options are as gateOptionsOf takes them.
    std::shared_ptr<const GateCheck> gates(Run run, const KeyValues& options,
                                           const Progress& progress = {}) const;
    /// For the run's limits, figures and reports. Without a check, it forgets the last one.
    Run keepGates(RunId id, const KeyValues& options, const GateCheck* check) const;
    /// The options that check a tap's capture of a plan's run against that plan's qdiscs. Throws
    /// InputError if it had no taprio or cbs.
    KeyValues gateOptionsOfPlan(const Run& run) const;
    /// Wireshark's number for each of these samples of a series. None unless the run is a capture.
    std::vector<std::optional<std::int64_t>> packetsOf(const Series& series,
                                                       std::span<const Sample> samples) const;
    Series load(Picked picked, const Progress& progress = {}) const;
    /// The samples of another recipe or metric over the same run, such as timeIntervalErrorOf
    /// gives.
    Series loadDerived(Picked picked, Measurement derived, const Progress& progress = {}) const;
    /// Its own samples, or for a period deviation its time interval error. Throws InputError as
    /// whyNoStability says.
    Series loadTimeErrors(const Picked& picked, const Progress& progress = {}) const;
    /// Fit only for a first plot of the whole. Without samples if none is kept, as for a short run.
    Series loadOutline(Picked picked) const;
    /// With the devices' counters.
    Series loadCounters(Picked picked, const Progress& progress = {}) const;
    /// Without the chunks that are damaged, which `run` then tells of. They belong to this thread.
    Tracks soundTracks(Run& run, const Progress& progress = {}) const;
    /// The traced cycles of the measurement's stream, the worst first.
    std::vector<Spike> spikes(const Picked& picked) const;
    /// The stages of that frame, or else of the worst.
    Series loadStages(Picked picked, std::optional<std::int64_t> frame,
                      const Progress& progress = {}) const;

    /// All of them or none. Returns them as they now are.
    std::vector<Run> relabel(std::span<const RunId> ids, const Relabelling& change) const;
    /// A warm-up holds for the whole run, and the rest for the measurements of the same stream and
    /// kind. Throws InputError if it does not suit the measurement. Only what differs from the
    /// adjustment in `picked` is changed, so another program's change since then stays.
    Run adjust(const Picked& picked, const Adjustment& adjustment,
               const Progress& progress = {}) const;
    /// Adds, as the run's last measurement, a stream that was not found periodic.
    Run measureStream(RunId id, const OtherStream& stream, double periodNs,
                      const Progress& progress = {}) const;

    /// Into the trash, from which they can be had back until it is emptied.
    void remove(std::span<const RunId> ids) const;
    /// The runs of the latest deletion that is still in the trash. Throws InputError if it is
    /// empty.
    std::vector<Run> undoRemoval() const;
    std::size_t runsInTrash() const;
    void emptyTrash() const;

    void saveFigure(const SavedFigure& figure) const;
    std::vector<SavedFigure> figures() const;
    /// These throw InputError if there is no such figure, or one of its runs is gone.
    SavedFigure figure(const std::string& name) const;
    std::vector<Picked> runsOf(const SavedFigure& figure, const Progress& progress = {}) const;
    void deleteFigure(const std::string& name) const;

private:
    /// Throws InputError if there is none.
    Workspace existing() const;
    WorkspaceAccess access(const Progress& progress) const;
    void tellOfDamage(const std::string& warning) const;
    Series withSamples(Series series, const Progress& progress) const;
    /// Now, and not after a long read or a run that cannot be had again.
    void refuseIfUnusable() const;
    Workspace create(std::chrono::milliseconds patience) const;
    /// If `read` meets damage, it gets the sound chunks instead, and `run` says so.
    void readTracks(Run& run, const Progress& progress,
                    const std::function<void(const Tracks&)>& read) const;
    /// `files` has, for each run, those that it was read from.
    std::vector<Run> store(std::vector<RunData> runs, std::vector<std::vector<std::string>> files,
                           const Progress& progress) const;

    std::string path_;
    bool isDefault_;
    std::vector<std::function<void(const std::string&)>> onDamage_;
};

} // namespace takt
