#pragma once

#include "core/analysis/samples.h"
#include "core/lab/campaign/campaign.h"
#include "core/lab/watch.h"
#include "core/workbench/attach.h"

#include <span>

namespace takt {

/// What the user says about the runs that an import makes.
struct Labels {
    /// With several files, each run gets its file's name after it.
    std::optional<std::string> name;
    KeyValues tags;
    Origin origin = Origin::measured;
};

/// A measurement with its samples at hand, as a plain value that any thread may read.
struct Series {
    Picked picked;
    /// Null if the measurement has only a summary.
    std::shared_ptr<const Samples> samples;
};

/// The operations on a workspace that the window and the command line both offer. Each call opens
/// a connection of its own, so a copy may be used on any thread. Only adding runs makes the file.
class Workbench {
public:
    /// Without a path, the default workspace.
    explicit Workbench(const std::optional<std::string>& path);

    const std::string& path() const { return path_; }

    /// Stores each file as a run. If any cannot be read, or it is cancelled, nothing is stored.
    std::vector<Run> import(std::span<const std::string> files, const ImportOptions& options,
                            const Labels& labels, const Progress& progress = {}) const;
    /// The runs of the ETF against normal example, which are added unless they are there.
    std::vector<Run> example(const Progress& progress = {}) const;

    /// See lab::runPlan. Each run is in the workspace from its start, and is saved each second.
    /// With `resume`, only what the plan's latest campaign here lacks.
    lab::Outcome runPlan(const lab::Plan& plan, bool resume, const lab::Listener& listener,
                         const Progress& progress) const;
    /// See lab::watch. The run is stored at its end.
    Run watch(const lab::WatchOptions& options, const Labels& labels, const lab::Listener& listener,
              const Progress& progress) const;
    /// See attachFiles.
    Attachment attach(std::span<const std::string> files, const AttachOptions& options,
                      const Progress& progress = {}) const;

    /// Oldest first. One whose process died while making it becomes partial.
    std::vector<Run> runs() const;
    /// Throws InputError unless exactly one run has that id or name.
    Run find(const std::string& idOrName) const;
    /// The run's streams that were not measured.
    std::vector<OtherStream> otherStreams(const Run& run) const;
    Series load(Picked picked, const Progress& progress = {}) const;

private:
    /// Now, and not after a long read or a run that cannot be had again.
    void refuseIfUnusable() const;
    Workspace create() const;
    std::vector<Run> store(std::vector<RunData> runs, const Progress& progress) const;

    std::string path_;
    bool isDefault_;
};

} // namespace takt
