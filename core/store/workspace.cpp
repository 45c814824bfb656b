#include "core/store/workspace.h"

#include "core/model/json.h"
#include "core/store/connection.h"
#include "core/store/run_lock.h"
#include "core/store/schema.h"
#include "core/store/stored_track.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace takt {
namespace {

constexpr int livePatienceMs = 100;

Json jsonIn(const SQLite::Column& column) {
    return Json::parse(column.getString());
}

Run readRun(SQLite::Statement& row) {
    const SQLite::Column frames = row.getColumn("frames");
    return {.id = RunId{row.getColumn("id").getInt64()},
            .name = row.getColumn("name").getString(),
            .state = parseState(row.getColumn("state").getString()),
            .origin = parseOrigin(row.getColumn("origin").getString()),
            .created = row.getColumn("created_ns").getInt64(),
            .source = row.getColumn("source").getString(),
            .frames =
                frames.isNull() ? std::nullopt : std::optional<std::int64_t>(frames.getInt64()),
            .notes = row.getColumn("notes").getString(),
            // Not Json, which searches all of an object's keys for each new one.
            .setup = nlohmann::json::parse(row.getColumn("setup").getString()).get<KeyValues>(),
            .notices = noticesFromJson(jsonIn(row.getColumn("notices"))),
            .limits = limitsFromJson(jsonIn(row.getColumn("limits"))),
            .unmeasured = unmeasuredFromJson(jsonIn(row.getColumn("unmeasured")))};
}

Measurement readMeasurement(SQLite::Statement& row) {
    const SQLite::Column interface = row.getColumn("interface");
    const SQLite::Column protocol = row.getColumn("protocol");
    const SQLite::Column recipe = row.getColumn("recipe");
    return {.name = row.getColumn("name").getString(),
            .metric = parseMetric(row.getColumn("metric").getString()),
            .interface = interface.isNull() ? std::nullopt : std::optional(interface.getInt()),
            .protocol = protocol.isNull() ? std::nullopt : std::optional(protocol.getString()),
            .recipe =
                recipe.isNull() ? std::nullopt : std::optional(recipeFromJson(jsonIn(recipe))),
            .summary = summaryFromJson(jsonIn(row.getColumn("summary"))),
            .analysisVersion = row.getColumn("analysis_version").getInt(),
            .role = parseRole(row.getColumn("role").getString()),
            .notices = noticesFromJson(jsonIn(row.getColumn("notices")))};
}

/// One run's damaged record must not hide the others.
template <typename Read>
void readOrWarn(Run& run, const char* what, Read read) {
    const auto warn = [&](const std::exception& error) {
        run.notices.push_back(
            doubt("damaged", fmt::format("The workspace is damaged in {} of this run: {}", what,
                                         error.what())));
    };
    try {
        read();
    } catch (const InputError& error) {
        warn(error);
    } catch (const Json::exception& error) {
        warn(error);
    }
}

RunId writeRun(SQLite::Database& database, const Run& run) {
    std::int64_t id = 0;
    if (run.id) {
        // Not the name, the tags or the limits, which are the user's to change meanwhile.
        id = number(*run.id);
        SQLite::Statement update(database, "UPDATE runs SET state = ?, frames = ?, setup = ?, "
                                           "notices = ?, unmeasured = ? WHERE id = ?");
        execute(update, std::string(stateKey(run.state)), run.frames, jsonText(run.setup),
                jsonText(toJson(run.notices)), jsonText(toJson(run.unmeasured)), id);
        SQLite::Statement forget(database, "DELETE FROM measurements WHERE run_id = ?");
        execute(forget, id);
    } else {
        SQLite::Statement insert(
            database,
            "INSERT INTO runs (name, state, origin, created_ns, source, "
            "frames, setup, notices, unmeasured, limits) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
        execute(insert, run.name, std::string(stateKey(run.state)),
                std::string(originKey(run.origin)), run.created, run.source, run.frames,
                jsonText(run.setup), jsonText(toJson(run.notices)),
                jsonText(toJson(run.unmeasured)), jsonText(toJson(run.limits)));
        id = database.getLastInsertRowid();
        SQLite::Statement insertTag(database, "INSERT INTO tags VALUES (?, ?, ?)");
        for (const auto& [key, value] : run.tags) {
            execute(insertTag, id, key, value);
        }
    }
    SQLite::Statement insertMeasurement(
        database, "INSERT INTO measurements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    int position = 0;
    for (const Measurement& each : run.measurements) {
        execute(insertMeasurement, id, position++, each.name, std::string(metricKey(each.metric)),
                each.interface, each.protocol,
                each.recipe ? std::optional(jsonText(toJson(*each.recipe))) : std::nullopt,
                each.analysisVersion, jsonText(toJson(each.summary)),
                std::string(roleKey(each.role)), jsonText(toJson(each.notices)));
    }
    return RunId{id};
}

} // namespace

Workspace::Workspace(const std::string& path, bool create)
    : path_(std::filesystem::absolute(path).string()) {
    Connection connection = connectTo(path_, create);
    database_ = std::move(connection.database);
    format_ = connection.format;
    obstacle_ = std::move(connection.obstacle);
}

Workspace Workspace::openOrCreate(const std::string& path) {
    Workspace workspace(path, true);
    workspace.prepare();
    return workspace;
}

std::optional<Workspace> Workspace::openExisting(const std::string& path) {
    if (access(path.c_str(), F_OK) != 0 && errno == ENOENT) {
        return std::nullopt;
    }
    Workspace workspace(path, false);
    if (workspace.format_ == 0) {
        return std::nullopt;
    }
    workspace.prepare();
    return workspace;
}

void Workspace::prepare() {
    withUserErrors(path_, [&] {
        if (format_ < std::ssize(migrations())) {
            refuseIfReadOnly();
            migrate(*database_);
        }
        database_->exec("PRAGMA foreign_keys = ON");
    });
}

void Workspace::refuseIfReadOnly() const {
    if (!obstacle_.empty()) {
        throw SystemError(fmt::format("Cannot write to the workspace {}: {}.", path_, obstacle_));
    }
}

void Workspace::save(std::span<RunData> runs, const Progress& progress) {
    store(runs, false, progress);
}

bool Workspace::saveIfFree(RunData& data) {
    const auto restore = [](SQLite::Database* database) {
        database->setBusyTimeout(usualPatienceMs);
    };
    const std::unique_ptr<SQLite::Database, decltype(restore)> hurried(database_.get(), restore);
    hurried->setBusyTimeout(livePatienceMs);
    try {
        save({&data, 1});
        return true;
    } catch (const WorkspaceBusy&) {
        return false;
    }
}

void Workspace::replaceTracks(RunData& data) {
    store({&data, 1}, true, {});
}

void Workspace::store(std::span<RunData> runs, bool afresh, const Progress& progress) {
    std::vector<RunId> ids;
    // Apart until the commit, as the ids of a transaction that fails are given again.
    decltype(live_) locks;
    write([&] {
        TrackStorer storer(*database_);
        for (std::size_t index = 0; index < runs.size(); ++index) {
            const Tracks& tracks = runs[index].tracks;
            const RunId id = ids.emplace_back(writeRun(*database_, runs[index].run));
            if (afresh) {
                for (const std::string table : {"tracks", "outlines"}) {
                    SQLite::Statement forget(*database_,
                                             "DELETE FROM " + table + " WHERE run_id = ?");
                    execute(forget, number(id));
                }
            }
            storeBeside(id, runs[index]);
            // Before the commit, so that no one sees it running without its lock.
            if (runs[index].run.state == RunState::running && !runs[index].run.id) {
                locks[id] = std::make_shared<RunLock>(path_, id);
            }
            for (std::size_t position = 0; position < tracks.size(); ++position) {
                storer.store(id, position, *tracks[position],
                             progress.step(index, runs.size()).step(position, tracks.size()));
            }
        }
    });
    live_.merge(locks);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index].run.id = ids[index];
        if (runs[index].run.state != RunState::running) {
            live_.erase(ids[index]);
        }
    }
}

void Workspace::write(const std::function<void()>& work) {
    refuseIfReadOnly();
    withUserErrors(path_, [&] {
        WriteTransaction transaction(*database_);
        work();
        transaction.commit();
    });
}

std::vector<Run> Workspace::readRuns(std::int64_t firstId, std::int64_t lastId) const {
    const auto forEachRow = [&](const std::string& select, const char* order, auto visit) {
        SQLite::Statement row(*database_,
                              select + " WHERE id BETWEEN ? AND ? AND deletion IS NULL" + order);
        row.bind(1, firstId);
        row.bind(2, lastId);
        while (row.executeStep()) {
            visit(row.getColumn(0).getInt64(), row);
        }
    };
    std::map<std::int64_t, Run> byId;
    forEachRow("SELECT * FROM runs", "", [&](std::int64_t id, SQLite::Statement& row) {
        Run& run = byId[id] = {
            .id = RunId{id}, .name = row.getColumn("name").getString(), .state = RunState::failed};
        readOrWarn(run, "the description", [&] { run = readRun(row); });
    });
    forEachRow("SELECT tags.* FROM tags JOIN runs ON id = run_id", "",
               [&](std::int64_t id, SQLite::Statement& row) {
                   byId[id].tags[row.getColumn(1).getString()] = row.getColumn(2).getString();
               });
    forEachRow("SELECT measurements.* FROM measurements JOIN runs ON id = run_id",
               " ORDER BY run_id, position", [&](std::int64_t id, SQLite::Statement& row) {
                   Run& run = byId[id];
                   readOrWarn(run, "a measurement",
                              [&] { run.measurements.push_back(readMeasurement(row)); });
               });
    std::vector<Run> runs;
    runs.reserve(byId.size());
    for (auto& [id, run] : byId) {
        runs.push_back(std::move(run));
    }
    return runs;
}

std::vector<Run> Workspace::runsBetween(std::int64_t firstId, std::int64_t lastId) const {
    return withUserErrors(path_, [&] {
        const SQLite::Transaction snapshot(*database_);
        return readRuns(firstId, lastId);
    });
}

std::vector<Run> Workspace::runs() const {
    return runsBetween(0, std::numeric_limits<std::int64_t>::max());
}

std::optional<Run> Workspace::run(RunId id) const {
    std::vector<Run> found = runsBetween(number(id), number(id));
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<RunId> Workspace::runsNamed(const std::string& name) const {
    return withUserErrors(path_, [&] {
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
    return withUserErrors(path_, [&] { return loadTracks(database_, id); });
}

Tracks Workspace::tracks(RunId id, std::string_view name) const {
    return withUserErrors(path_, [&] { return loadTracks(database_, id, std::string(name)); });
}

bool Workspace::isLive(RunId id) const {
    return RunLock::isHeld(path_, id);
}

bool Workspace::takeOver(RunId id) {
    bool taken = false;
    // Locks are taken only within a transaction, so none can come between these two steps.
    write([&] {
        if (taken = !isLive(id); taken) {
            live_[id] = std::make_shared<RunLock>(path_, id);
        }
    });
    return taken;
}

} // namespace takt
