#include "core/store/run_rows.h"

#include "core/model/json.h"
#include "core/store/errors.h"

#include <fmt/core.h>

namespace takt {
namespace {

/// The model's readers would take any other kind of value for an empty one.
Json jsonIn(const SQLite::Column& column, Json::value_t kind) {
    Json json = Json::parse(column.getString());
    if (json.type() != kind) {
        throw InputError(fmt::format("it is not a JSON {}.", Json(kind).type_name()));
    }
    return json;
}

Json listIn(const SQLite::Column& column) {
    return jsonIn(column, Json::value_t::array);
}

Json objectIn(const SQLite::Column& column) {
    return jsonIn(column, Json::value_t::object);
}

/// One damaged record must not hide the others.
template <typename Read>
void readOrDoubt(Run& run, std::string_view what, Read read) {
    const auto warn = [&](std::string_view reason) {
        run.readInPart = true;
        run.notices.push_back(doubt(
            "damaged",
            fmt::format("Cannot read {} of this run, which is damaged or was written by a newer "
                        "Taktlab: {}{} The run is left as it is stored. Import its source again, "
                        "or use the Taktlab that wrote it.",
                        what, reason, reason.ends_with('.') ? "" : ".")));
    };
    try {
        read();
    } catch (const InputError& error) {
        warn(error.what());
    } catch (const Json::exception& error) {
        warn(error.what());
    }
}

Run readRun(SQLite::Statement& row) {
    const SQLite::Column frames = row.getColumn("frames");
    Run run{.id = RunId{row.getColumn("id").getInt64()},
            .name = row.getColumn("name").getString(),
            .state = RunState::failed,
            .created = row.getColumn("created_ns").getInt64(),
            .source = row.getColumn("source").getString(),
            .frames =
                frames.isNull() ? std::nullopt : std::optional<std::int64_t>(frames.getInt64()),
            .notes = row.getColumn("notes").getString(),
            .revision = row.getColumn("revision").getInt64()};
    readOrDoubt(run, "the notices",
                [&] { run.notices = noticesFromJson(listIn(row.getColumn("notices"))); });
    readOrDoubt(run, "the state",
                [&] { run.state = parseState(row.getColumn("state").getString()); });
    readOrDoubt(run, "the origin",
                [&] { run.origin = parseOrigin(row.getColumn("origin").getString()); });
    readOrDoubt(run, "the set-up", [&] { readSetup(row.getColumn("setup").getString(), run); });
    readOrDoubt(run, "the limits",
                [&] { run.limits = limitsFromJson(listIn(row.getColumn("limits"))); });
    readOrDoubt(run, "the list of other streams", [&] {
        run.unmeasured = unmeasuredFromJson(objectIn(row.getColumn("unmeasured")));
    });
    return run;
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
                recipe.isNull() ? std::nullopt : std::optional(recipeFromJson(objectIn(recipe))),
            .summary = summaryFromJson(objectIn(row.getColumn("summary"))),
            .analysisVersion = row.getColumn("analysis_version").getInt(),
            .role = parseRole(row.getColumn("role").getString()),
            .notices = noticesFromJson(listIn(row.getColumn("notices")))};
}

void insertMeasurements(Database& database, RunId id, const Run& run) {
    SQLite::Statement insert(database,
                             "INSERT INTO measurements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    int position = 0;
    for (const Measurement& each : run.measurements) {
        execute(insert, number(id), position++, each.name, std::string(metricKey(each.metric)),
                each.interface, each.protocol,
                each.recipe ? std::optional(storedText(toJson(*each.recipe))) : std::nullopt,
                each.analysisVersion, storedText(toJson(each.summary)),
                std::string(roleKey(each.role)), jsonText(toJson(each.notices)));
    }
}

} // namespace

std::vector<Run> readRuns(Database& database, RunId first, RunId last) {
    const auto forEachRow = [&](const std::string& select, const char* order, auto visit) {
        SQLite::Statement row(database,
                              select + " WHERE id BETWEEN ? AND ? AND deletion IS NULL" + order);
        bindAll(row, number(first), number(last));
        while (row.executeStep()) {
            visit(row.getColumn(0).getInt64(), row);
        }
    };
    std::map<std::int64_t, Run> byId;
    forEachRow("SELECT * FROM runs", "",
               [&](std::int64_t id, SQLite::Statement& row) { byId[id] = readRun(row); });
    forEachRow("SELECT tags.* FROM tags JOIN runs ON id = run_id", "",
               [&](std::int64_t id, SQLite::Statement& row) {
                   byId[id].tags[row.getColumn(1).getString()] = row.getColumn(2).getString();
               });
    forEachRow("SELECT measurements.* FROM measurements JOIN runs ON id = run_id",
               " ORDER BY run_id, position", [&](std::int64_t id, SQLite::Statement& row) {
                   Run& run = byId[id];
                   readOrDoubt(run, "the measurement '" + row.getColumn("name").getString() + "'",
                               [&] { run.measurements.push_back(readMeasurement(row)); });
               });
    std::vector<Run> runs;
    runs.reserve(byId.size());
    for (auto& [id, run] : byId) {
        runs.push_back(std::move(run));
    }
    return runs;
}

RunId insertRun(Database& database, const Run& run, const std::string& uid) {
    execute(database,
            "INSERT INTO runs (name, state, origin, created_ns, source, frames, setup, notices, "
            "notes, unmeasured, limits, uid, ended) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            run.name, std::string(stateKey(run.state)), std::string(originKey(run.origin)),
            run.created, run.source, run.frames, setupText(run), jsonText(toJson(run.notices)),
            run.notes, jsonText(toJson(run.unmeasured)), jsonText(toJson(run.limits)), uid,
            run.state == RunState::running ? 0 : 1);
    const RunId id{database.getLastInsertRowid()};
    SQLite::Statement insertTag(database, "INSERT INTO tags VALUES (?, ?, ?)");
    for (const auto& [key, value] : run.tags) {
        execute(insertTag, number(id), key, value);
    }
    insertMeasurements(database, id, run);
    return id;
}

void updateRun(Database& database, const Run& run, std::int64_t revision) {
    refuseToWriteBack(run);
    const RunId id = run.id.value();
    SQLite::Statement update(
        database, "UPDATE runs SET state = ?, frames = ?, setup = ?, notices = ?, "
                  "unmeasured = ?, revision = revision + 1 WHERE id = ? AND revision = ?");
    bindAll(update, std::string(stateKey(run.state)), run.frames, setupText(run),
            jsonText(toJson(run.notices)), jsonText(toJson(run.unmeasured)), number(id), revision);
    if (update.exec() == 0) {
        throw RunChanged(fmt::format(
            "Another program changed run {} at the same time, so this change was not stored. Try "
            "again.",
            number(id)));
    }
    execute(database, "DELETE FROM measurements WHERE run_id = ?", number(id));
    insertMeasurements(database, id, run);
}

void refuseToWriteBack(const Run& run) {
    if (run.readInPart) {
        throw SystemError(fmt::format("Cannot write run {}: only a part of it could be read, and "
                                      "the rest would be lost.",
                                      number(run.id.value())));
    }
}

} // namespace takt
