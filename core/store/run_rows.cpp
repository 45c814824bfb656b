#include "core/store/run_rows.h"

#include "core/model/json.h"
#include "core/model/json_reading.h"
#include "core/store/errors.h"

#include <fmt/core.h>

namespace takt {
namespace {

/// Valid until the next row.
std::string_view textIn(const SQLite::Column& column) {
    const char* text = column.getText();
    return {text, static_cast<std::size_t>(column.getBytes())};
}

/// One damaged record must not hide the others.
template <typename Read>
void readOrDoubt(Run& run, std::string_view what, Read read) {
    const auto warn = [&](std::string_view reason) {
        run.readInPart = true;
        run.notices.push_back(doubt(
            notice_codes::damaged,
            fmt::format("Cannot read {} of this run, which is damaged or was written by a newer "
                        "Taktlab: {}{} The run is left as it is stored. Import its source again, "
                        "or use the Taktlab that wrote it.",
                        what, reason, reason.ends_with('.') ? "" : ".")));
    };
    try {
        read();
    } catch (const InputError& error) {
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
                [&] { run.notices = noticesFromJson(textIn(row.getColumn("notices"))); });
    readOrDoubt(run, "the state",
                [&] { run.state = parseState(row.getColumn("state").getString()); });
    readOrDoubt(run, "the origin",
                [&] { run.origin = parseOrigin(row.getColumn("origin").getString()); });
    readOrDoubt(run, "the set-up", [&] { readSetup(textIn(row.getColumn("setup")), run); });
    readOrDoubt(run, "the limits",
                [&] { run.limits = limitsFromJson(textIn(row.getColumn("limits"))); });
    readOrDoubt(run, "the list of other streams",
                [&] { run.unmeasured = unmeasuredFromJson(textIn(row.getColumn("unmeasured"))); });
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
                recipe.isNull() ? std::nullopt : std::optional(recipeFromJson(textIn(recipe))),
            .summary = summaryFromJson(textIn(row.getColumn("summary"))),
            .analysisVersion = row.getColumn("analysis_version").getInt(),
            .role = parseRole(row.getColumn("role").getString()),
            .notices = noticesFromJson(textIn(row.getColumn("notices")))};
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
    const auto forEachRow = [&](const char* select, auto visit) {
        SQLite::Statement row(database, select);
        bindAll(row, number(first), number(last));
        while (row.executeStep()) {
            visit(row.getColumn(0).getInt64(), row);
        }
    };
    std::vector<Run> runs;
    if (first != last) {
        runs.reserve(database.execAndGet("SELECT count(*) FROM runs").getUInt());
    }
    // The rows of each table come in the order of their runs.
    auto run = runs.begin();
    const auto isOfARun = [&](std::int64_t id) {
        run = std::find_if(run, runs.end(), [&](const Run& each) { return each.id >= RunId{id}; });
        return run != runs.end() && run->id == RunId{id};
    };
    forEachRow("SELECT * FROM runs WHERE id BETWEEN ? AND ? AND deletion IS NULL ORDER BY id",
               [&](std::int64_t, SQLite::Statement& row) { runs.push_back(readRun(row)); });
    run = runs.begin();
    forEachRow("SELECT * FROM tags WHERE run_id BETWEEN ? AND ? ORDER BY run_id",
               [&](std::int64_t id, SQLite::Statement& row) {
                   if (isOfARun(id)) {
                       run->tags.emplace(textIn(row.getColumn(1)), textIn(row.getColumn(2)));
                   }
               });
    run = runs.begin();
    forEachRow("SELECT * FROM measurements WHERE run_id BETWEEN ? AND ? ORDER BY run_id, position",
               [&](std::int64_t id, SQLite::Statement& row) {
                   if (isOfARun(id)) {
                       readOrDoubt(*run,
                                   "the measurement '" + row.getColumn("name").getString() + "'",
                                   [&] { run->measurements.push_back(readMeasurement(row)); });
                   }
               });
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
