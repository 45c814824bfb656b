#include "core/store/workspace.h"

#include "core/store/connection.h"
#include "core/store/run_lock.h"
#include "core/store/run_rows.h"
#include "core/store/stored_track.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <thread>

namespace takt {
namespace {

constexpr int cachePatienceMs = 100;

int inMs(Workspace::Patience patience) {
    return static_cast<int>(patience.count());
}

bool isAbsent(const std::string& path) {
    return access(path.c_str(), F_OK) != 0 && errno == ENOENT;
}

std::string newUid() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

} // namespace

RunClaim::RunClaim() : uid(newUid()) {}

Workspace::Workspace(Connection connection)
    : path_(connection.database->path()), database_(std::move(connection.database)),
      obstacle_(std::move(connection.obstacle)) {}

std::optional<Workspace> Workspace::unlessEmpty(Connection connection) {
    return connection.format == 0 ? std::nullopt : std::optional(Workspace(std::move(connection)));
}

Workspace Workspace::openOrCreate(const std::string& path, Patience patience) {
    Connection connection = connectTo(path, Purpose::create, inMs(patience));
    const bool empty = connection.format == 0;
    Workspace workspace(std::move(connection));
    if (empty) {
        workspace.refuseIfReadOnly();
    }
    return workspace;
}

std::optional<Workspace> Workspace::openExisting(const std::string& path, Patience patience) {
    return isAbsent(path) ? std::nullopt
                          : unlessEmpty(connectTo(path, Purpose::use, inMs(patience)));
}

std::optional<Workspace> Workspace::openToRead(const std::string& path) {
    return isAbsent(path) ? std::nullopt
                          : unlessEmpty(connectTo(path, Purpose::read, inMs(usualPatience)));
}

Workspace Workspace::createPortable(const std::string& path) {
    const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0) {
        throw InputError(fmt::format("Cannot make {}: {}.", path, std::strerror(errno)));
    }
    close(fd);
    return Workspace(connectTo(path, Purpose::createPortable, inMs(usualPatience)));
}

void Workspace::refuseIfReadOnly() const {
    if (obstacle_.empty()) {
        return;
    }
    const std::string words =
        fmt::format("Cannot write to the workspace {}: {}.", path_, obstacle_);
    if (obstacle_ == diskIsFull) {
        throw DiskFull(words);
    }
    throw SystemError(words);
}

void Workspace::save(std::span<RunData> runs, const Progress& progress,
                     std::span<const std::vector<std::string>> sources) {
    store(runs, false, progress, sources);
}

bool Workspace::saveIfFree(RunData& data) {
    const auto restore = [](Database* database) { database->setBusyTimeout(inMs(usualPatience)); };
    const std::unique_ptr<Database, decltype(restore)> hurried(database_.get(), restore);
    hurried->setBusyTimeout(cachePatienceMs);
    try {
        save({&data, 1});
        return true;
    } catch (const WorkspaceBusy&) {
        return false;
    }
}

void Workspace::replaceTracks(RunData& data) {
    store({&data, 1}, true, {}, {});
}

void Workspace::store(std::span<RunData> runs, bool newTracks, const Progress& progress,
                      std::span<const std::vector<std::string>> sources) {
    std::vector<RunId> ids;
    // Apart until the commit, as the ids of a transaction that fails are given again.
    decltype(live_) locks;
    write([&] {
        for (std::size_t index = 0; index < runs.size(); ++index) {
            const Run& run = runs[index].run;
            if (run.id) {
                updateRun(*database_, run, run.revision);
            }
            const RunId id =
                ids.emplace_back(run.id ? *run.id : insertRun(*database_, run, newUid()));
            // Before the commit, so that no one sees it running without its lock.
            if (run.state == RunState::running && !run.id) {
                locks[id] = std::make_shared<RunLock>(path_, id);
            }
            storeSamples(id, runs[index], newTracks, progress.step(index, runs.size()));
        }
        for (std::size_t index = 0; index < sources.size(); ++index) {
            for (const std::string& file : sources[index]) {
                execute(*database_, "INSERT OR IGNORE INTO sources VALUES (?, ?)",
                        number(ids.at(index)), file);
            }
        }
    });
    live_.merge(locks);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        Run& run = runs[index].run;
        run.revision = run.id ? run.revision + 1 : 0;
        run.id = ids[index];
        if (run.state != RunState::running) {
            live_.erase(ids[index]);
        }
    }
}

void Workspace::saveOwn(RunData& data, RunClaim& claim, bool newTracks) {
    Run& run = data.run;
    const bool running = run.state == RunState::running;
    RunId id{};
    std::int64_t revision = 0;
    std::shared_ptr<RunLock> lock;
    write([&] {
        // By its uid, as a save that seemed to fail may have been the first.
        SQLite::Statement stored(*database_, "SELECT id, revision FROM runs WHERE uid = ?");
        stored.bind(1, claim.uid);
        if (stored.executeStep()) {
            id = RunId{stored.getColumn(0).getInt64()};
            revision = stored.getColumn(1).getInt64();
            stored.reset();
            // Someone could not see its lock, took it for dead, and may have replaced its tracks.
            if (revision != run.revision) {
                newTracks = true;
                claim.lock.reset();
            }
            Run own = run;
            own.id = id;
            updateRun(*database_, own, revision++);
            execute(*database_, "UPDATE runs SET ended = ?, deletion = NULL WHERE id = ?",
                    running ? 0 : 1, number(id));
        } else if (run.id) {
            throw WorkspaceGone(fmt::format(
                "Cannot write to the workspace {}: another file has taken its place.", path_));
        } else {
            id = insertRun(*database_, run, claim.uid);
        }
        if (running || run.provenance.unanalysed) {
            lock = claim.lock ? claim.lock : std::make_shared<RunLock>(path_, id);
        }
        storeSamples(id, data, newTracks, {});
    });
    claim.lock = std::move(lock);
    run.id = id;
    run.revision = revision;
}

void Workspace::storeSamples(RunId id, const RunData& data, bool newTracks,
                             const Progress& progress) {
    if (newTracks) {
        execute(*database_, "DELETE FROM tracks WHERE run_id = ?", number(id));
        execute(*database_, "DELETE FROM outlines WHERE run_id = ?", number(id));
    }
    storeBeside(id, data);
    TrackStorer storer(*database_);
    for (std::size_t position = 0; position < data.tracks.size(); ++position) {
        storer.store(id, position, *data.tracks[position],
                     progress.step(position, data.tracks.size()));
    }
}

void Workspace::write(const std::function<void()>& work) {
    refuseIfReadOnly();
    const auto gone = [&] {
        return WorkspaceGone(fmt::format(
            "Cannot write to the workspace {}: it was moved, deleted or replaced.", path_));
    };
    withUserErrors(path_, [&] {
        WriteTransaction transaction(*database_);
        work();
        if (database_->hasMoved()) {
            throw gone();
        }
        transaction.commit();
        if (database_->hasMoved()) {
            // Or the log would stay behind, and be taken for that of the next file of this name.
            database_->tryExec("PRAGMA wal_checkpoint(TRUNCATE)");
            throw gone();
        }
    });
}

std::vector<Run> Workspace::runs() const {
    return database_->read([&] {
        const Snapshot snapshot(*database_);
        return readRuns(*database_, RunId{0}, RunId{std::numeric_limits<std::int64_t>::max()});
    });
}

std::optional<Run> Workspace::run(RunId id) const {
    return database_->read([&] {
        const Snapshot snapshot(*database_);
        std::vector<Run> found = readRuns(*database_, id, id);
        return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
    });
}

std::vector<RunId> Workspace::runsNamed(const std::string& name) const {
    return database_->read([&] {
        SQLite::Statement select(
            *database_, "SELECT id FROM runs WHERE name = ? AND deletion IS NULL ORDER BY id");
        select.bind(1, name);
        std::vector<RunId> ids;
        while (select.executeStep()) {
            ids.push_back(RunId{select.getColumn(0).getInt64()});
        }
        return ids;
    });
}

Tracks Workspace::tracks(RunId id) const {
    return database_->read([&] { return loadTracks(database_, id); });
}

Tracks Workspace::tracks(RunId id, std::string_view name) const {
    return database_->read([&] { return loadTracks(database_, id, std::string(name)); });
}

bool Workspace::isLive(RunId id) const {
    return RunLock::isHeld(path_, id);
}

std::shared_ptr<RunLock> Workspace::claimAnalysis(RunId id, const Progress& progress) const {
    while (obstacle_.empty()) {
        try {
            return std::make_shared<RunLock>(path_, id, RunLock::Work::analysing);
        } catch (const WorkspaceBusy&) {
            progress.throwIfCancelled();
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        } catch (const SystemError&) {
            break;
        }
    }
    return nullptr;
}

} // namespace takt
