#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"
#include "core/store/errors.h"

#include <chrono>
#include <span>

namespace takt {

class Database;
class RunLock;
struct Connection;

/// What the maker of a run keeps between two saves, in place of a connection.
struct RunClaim {
    /// With a new identity.
    RunClaim();

    std::string uid;
    std::shared_ptr<RunLock> lock;
};

/// What became of a run that was offered by another workspace.
struct Arrival {
    enum class Kind {
        added,
        /// It took the place of the part that was saved before it was cut off.
        completed,
        /// It was there already, and is left as it was.
        present
    };

    RunId id;
    Kind kind;
};

struct Taking {
    /// Only for a workspace that has no runs yet.
    bool keepsIds = false;
    /// Those of the frames around spikes.
    bool keepsPayloads = true;
};

/// What a copy of runs from one workspace to another came to.
struct Transfer {
    std::vector<Arrival> arrivals;
    /// What could not be read, in words.
    std::vector<std::string> damage;
};

/// It is a file of SQLite's, be it a workspace or not, sound or not.
bool isDatabaseFile(const std::string& path);

/// One connection to a workspace file. It, and the tracks that it opens, belong to one thread.
/// Every function throws InputError or SystemError with a message for the user.
class Workspace {
public:
    /// How long to wait for another writer.
    using Patience = std::chrono::milliseconds;
    static constexpr Patience usualPatience{60'000};

    /// Makes the file if there is none. Refuses, untouched, anything that is not a workspace.
    static Workspace openOrCreate(const std::string& path, Patience patience = usualPatience);
    /// Empty if the file does not exist or has nothing in it; it is then left as it is.
    static std::optional<Workspace> openExisting(const std::string& path,
                                                 Patience patience = usualPatience);
    /// The same, but it cannot be written, a file of an older format stays in it, and one that is
    /// cut off is read as far as it goes.
    static std::optional<Workspace> openToRead(const std::string& path);
    /// A new one that is whole in its one file after each write. There must be no such file yet.
    static Workspace createPortable(const std::string& path);

    /// Throws SystemError, saying why, if nothing can be written.
    void refuseIfReadOnly() const;

    /// Stores all the runs or none, as RunStore::save does one. A run that is running is locked
    /// until it is saved in another state, or this goes. Throws RunChanged if a stored run's
    /// revision has moved on, and refuses one that was read in part. `sources` has, for each run,
    /// the files that it was read from.
    void save(std::span<RunData> runs, const Progress& progress = {},
              std::span<const std::vector<std::string>> sources = {});

    /// For a cache, which is not worth a wait: false if it was not saved for another writer.
    bool saveIfFree(RunData& data);

    /// For the maker of a run, whose word counts whatever others have done with it. With
    /// `newTracks`, these replace all its own. Throws WorkspaceGone if the run has an id, and that
    /// is not the claimed run's here.
    void saveOwn(RunData& data, RunClaim& claim, bool newTracks);

    /// Copies those runs as they are stored, unless they are here already, and the saved figures
    /// that show no others. One that is in the trash here comes out of it. What is damaged is left
    /// out; after any other fault, nothing is taken.
    Transfer takeRuns(const Workspace& source, std::span<const RunId> ids, const Taking& taking,
                      const Progress& progress = {});
    /// Those outside the trash, and those that may be runs but cannot be read.
    std::vector<RunId> runIds() const;

    /// Saves a stored run with these tracks, which must be in memory, in place of all its own.
    void replaceTracks(RunData& data);

    /// Changes the name, tags, notes or limits of all these runs, or of none if `change` throws.
    void relabel(std::span<const RunId> ids, const std::function<void(Run&)>& change);

    /// Hides the runs from everything but `bin`.
    void moveToTrash(std::span<const RunId> ids);
    /// The runs in the trash, by the deletion that put them there, the latest last.
    std::vector<std::vector<RunId>> bin() const;
    void takeFromTrash(std::span<const RunId> ids);
    /// For good. The file shrinks.
    void emptyTrash();

    /// Replaces any of the same name.
    void saveFigure(const SavedFigure& figure);
    /// By name.
    std::vector<SavedFigure> figures() const;
    void deleteFigure(const std::string& name);

    /// Oldest first.
    std::vector<Run> runs() const;
    std::optional<Run> run(RunId id) const;
    std::vector<RunId> runsNamed(const std::string& name) const;
    Tracks tracks(RunId id) const;
    /// Only those of this name.
    Tracks tracks(RunId id, std::string_view name) const;
    std::vector<Spike> spikes(RunId id) const;
    std::optional<Outline> outline(RunId id, const Measurement& measurement) const;
    /// The files that its runs were read from, those in the trash too.
    std::vector<std::string> sources() const;

    /// Some process is still making the run. If it is running and not live, that process died.
    bool isLive(RunId id) const;
    /// Waits until no one else is analysing the run, and keeps them from it until the result goes.
    /// That is null where no lock can be had, as beside a read-only workspace.
    std::shared_ptr<RunLock> claimAnalysis(RunId id, const Progress& progress) const;

private:
    explicit Workspace(Connection connection);
    static std::optional<Workspace> unlessEmpty(Connection connection);

    void store(std::span<RunData> runs, bool newTracks, const Progress& progress,
               std::span<const std::vector<std::string>> sources);
    /// All but its row and its measurements, within the caller's transaction.
    void storeSamples(RunId id, const RunData& data, bool newTracks, const Progress& progress);
    /// Its spikes and outlines, within the caller's transaction.
    void storeBeside(RunId id, const RunData& data);
    /// These three are within it too.
    void takeRun(Database& from, RunId id, const Taking& taking, const Progress& progress,
                 Transfer& transfer);
    /// `ours` has each run's id here, by its id there.
    void takeFigures(const Workspace& source, const std::map<RunId, RunId>& ours);
    void storeFigure(const SavedFigure& figure);
    /// In one transaction.
    void write(const std::function<void()>& work);

    std::string path_;
    std::shared_ptr<Database> database_;
    std::string obstacle_;
    std::map<RunId, std::shared_ptr<RunLock>> live_;
};

} // namespace takt
