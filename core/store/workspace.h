#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"
#include "core/store/errors.h"

#include <span>

namespace SQLite {
class Database;
}

namespace takt {

class RunLock;

/// One connection to a workspace file. It, and the tracks that it opens, belong to one thread.
/// Every function throws InputError or SystemError with a message for the user.
class Workspace {
public:
    /// Makes the file if there is none. Refuses, untouched, anything that is not a workspace.
    static Workspace openOrCreate(const std::string& path);
    /// Empty if the file does not exist or has nothing in it; it is then left as it is.
    static std::optional<Workspace> openExisting(const std::string& path);

    /// Throws SystemError, saying why, if nothing can be written.
    void refuseIfReadOnly() const;

    /// Stores all the runs or none, as RunStore::save does one. A run that is running is locked
    /// until it is saved in another state, or this goes.
    void save(std::span<RunData> runs, const Progress& progress = {});

    /// For a live run, which must not wait for another writer: false if it was not saved for that.
    bool saveIfFree(RunData& data);

    /// Saves a stored run with these tracks, which must be in memory, in place of all its own.
    void replaceTracks(RunData& data);

    /// Changes the name, tags, notes or limits of all these runs, or of none if `change` throws.
    void relabel(std::span<const RunId> ids, const std::function<void(Run&)>& change);

    /// Hides the runs from everything but `bin`.
    void moveToBin(std::span<const RunId> ids);
    /// The runs in the bin, by the deletion that put them there, the latest last.
    std::vector<std::vector<RunId>> bin() const;
    void takeFromBin(std::span<const RunId> ids);
    /// For good. The file shrinks.
    void emptyBin();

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

    /// Some process is still making the run. If it is running and not live, that process died.
    bool isLive(RunId id) const;
    /// Makes a run live in this connection's hands, as if it had begun it. False if it is live
    /// already.
    bool takeOver(RunId id);

private:
    Workspace(const std::string& path, bool create);

    void prepare();
    void store(std::span<RunData> runs, bool afresh, const Progress& progress);
    /// Its spikes and outlines, within the caller's transaction.
    void storeBeside(RunId id, const RunData& data);
    /// In one transaction.
    void write(const std::function<void()>& work);
    /// Within the caller's transaction.
    std::vector<Run> readRuns(std::int64_t firstId, std::int64_t lastId) const;
    std::vector<Run> runsBetween(std::int64_t firstId, std::int64_t lastId) const;

    std::string path_;
    std::shared_ptr<SQLite::Database> database_;
    int format_ = 0;
    std::string obstacle_;
    std::map<RunId, std::shared_ptr<RunLock>> live_;
};

} // namespace takt
