#pragma once

#include "core/model/limit.h"
#include "core/model/measurement.h"
#include "core/model/setup.h"
#include "core/model/spike.h"
#include "core/model/tracks/track.h"

#include <functional>

namespace takt {

/// Given by the workspace, and never given again.
enum class RunId : long long {}; // not int64_t, which Qt 6.4 cannot carry in a signal

constexpr std::int64_t number(RunId id) {
    return static_cast<std::int64_t>(id);
}

enum class RunState { running, complete, partial, failed };

/// Anything but `measured` is named wherever the run's statistics are shown.
enum class Origin { measured, emulated, generated, published };

std::string_view stateKey(RunState state);
std::string_view originKey(Origin origin);
/// These throw InputError, naming the valid words.
RunState parseState(std::string_view key);
Origin parseOrigin(std::string_view key);

/// The streams of a capture that have no measurement.
struct Unmeasured {
    std::int64_t streams = 0;
    std::int64_t frames = 0;
    /// The names of the few with the most frames.
    std::vector<std::string> busiest;
    /// About those that a limit on the whole run should have judged.
    Notices doubts;
};

/// A capture's latest check against a schedule.
struct CheckedGates {
    /// As `takt gates` names them.
    KeyValues options;
    GateCounts counts;
    /// With the note that missed windows are not known, which matters only to a limit on those.
    Notices doubts;
};

/// Everything about a run but its samples.
struct Run {
    /// Empty until the run is stored.
    std::optional<RunId> id;
    std::string name;
    RunState state = RunState::complete;
    Origin origin = Origin::measured;
    Nanos created = 0;
    /// The file that it was read from, or the publication.
    std::string source;
    /// Every packet record in a capture, before any filter; every cycle in a probe's recording.
    std::optional<std::int64_t> frames;
    KeyValues tags;
    std::string notes;
    /// An import's options, or the settings of devices and probes as read back.
    Settings settings;
    Provenance provenance;
    /// Empty unless a plan made it.
    std::optional<CampaignPlace> campaign;
    /// About the source as a whole. Each measurement has its own besides.
    Notices notices;
    /// The main measurement comes first.
    std::vector<Measurement> measurements;
    std::vector<Limit> limits;
    Unmeasured unmeasured;
    std::optional<CheckedGates> gates;
    /// Set if late cycles were looked for.
    std::optional<SpikeCensus> spikes;
    /// Some of what is stored could not be read, so this must never be written over it.
    bool readInPart = false;
    /// It is listed without its measurements, which are still to be made, or made again. It is read
    /// in part, too.
    bool awaitsAnalysis = false;
    /// How often the stored run had been changed when this was read.
    std::int64_t revision = 0;
};

struct RunData {
    Run run;
    Tracks tracks;
    /// Unless it is empty, saving replaces the run's with these.
    std::vector<Spike> spikes;
};

/// Where a run is kept while it is being made.
class RunStore {
public:
    virtual ~RunStore() = default;
    /// Stores the run as it is now, and gives it its id the first time. Tracks may only have been
    /// added, or have grown at their ends. A run that is saved as unanalysed is saved once more, if
    /// its analysis ends.
    virtual void save(RunData& data) = 0;
    /// The last save of a run whose tracks replace those that were saved before.
    virtual void finishWithNewTracks(RunData& data) = 0;
};

/// One measurement, with the run that it belongs to.
struct Picked {
    Run run;
    std::size_t index = 0;

    const Measurement& measurement() const { return run.measurements.at(index); }
};

/// A captured stream that was not measured.
struct OtherStream {
    std::string name;
    int interface = 0;
    std::int64_t frames = 0;
    std::size_t track = 0;
};

/// What it takes to make a figure again.
struct SavedFigure {
    std::string name;
    /// Each run, and the name of its measurement.
    std::vector<std::pair<RunId, std::string>> runs;
    /// As `takt plot` names them.
    KeyValues options;
};

/// Its late cycles were looked for, so it may have spikes.
inline bool keepsSpikes(const Run& run) {
    return run.spikes || run.provenance.traceThreshold;
}

/// Those of its main measurement, or else of frames.
const MetricTraits& mainTraitsOf(const Run& run);

/// Most frames first.
std::vector<OtherStream> otherStreams(const RunData& data);

/// What it shows concerns the run as a whole: it is cyclic, or has the main measurement's role.
bool speaksForRun(const Measurement& measurement, const Run& run);

/// What concerns the run as a whole: that its cyclic streams stop, and then its own notices.
Notices wholeRunNotices(const Run& run);
/// Those, and then each measurement's under its name.
Notices allNotices(const Run& run);
/// The latter alone, as far as they are wanted.
Notices measurementNotices(const Run& run,
                           const std::function<bool(const Measurement&, const Notice&)>& wanted);
/// Their texts.
std::vector<std::string> allWarnings(const Run& run);

/// The name with what a reader of its statistics must know: "ETF (emulated, partial)".
std::string runLabel(const Run& run);
/// The same under another name.
std::string runLabel(const Run& run, const std::string& name);
/// One of `timestamp_sources`. Unknown for a capture file that was imported by itself.
std::optional<std::string> timestampSourceOf(const Run& run);
/// Its frames are known to have been timestamped by a computer, and not by a tap.
bool hasComputerTimestamps(const Run& run);
/// For such a run, whose they are: "software timestamps". Otherwise empty.
std::string timestampLabel(const Run& run);

/// What its label says in brackets; empty for a complete, measured run.
std::string runNotes(const Run& run);
/// Its label without its state.
std::string dataLabel(const Run& run);
/// What that says in brackets.
std::string dataNotes(const Run& run);

/// What statistics of such an origin can be taken for; empty for measured ones.
std::string originCaveat(const Run& run);

/// Leaves out whatever measurements it has, and says that they are still to be made.
void showAsAwaitingAnalysis(Run& run);

/// A state only ever gets worse, and the first notice is the reason for it.
void worsen(Run& run, RunState state, std::string_view code, std::string reason);

} // namespace takt
