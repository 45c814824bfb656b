#include "core/store/format_1/upgrade.h"

#include "core/model/json.h"
#include "core/store/format_1/commands.h"
#include "core/store/format_1/measurements.h"
#include "core/store/format_1/setup.h"
#include "core/store/format_1/streams.h"
#include "core/store/format_1/warnings.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

namespace takt::format_1 {
namespace {

// A run's uid follows from what it had, so that it is the same in each copy of the workspace.
// Outlines are of the old analysis. format_1_text keeps the commands that are taken out of a run,
// and nothing reads it.
constexpr const char* reshaping = R"sql(
ALTER TABLE {0}.runs RENAME COLUMN warnings TO notices;
ALTER TABLE {0}.runs ADD COLUMN unmeasured TEXT NOT NULL DEFAULT '{{}}';
ALTER TABLE {0}.runs ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE {0}.runs ADD COLUMN ended INTEGER NOT NULL DEFAULT 1;
ALTER TABLE {0}.runs ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
UPDATE {0}.runs SET uid = printf('%x-%x', created_ns, id), ended = state <> 'running';
CREATE INDEX {0}.runs_by_uid ON runs (uid);
CREATE TABLE {0}.sources (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    path TEXT NOT NULL,
    PRIMARY KEY (run_id, path)
) WITHOUT ROWID;
CREATE TABLE {0}.format_1_text (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    setup TEXT NOT NULL,
    warnings TEXT NOT NULL
);
INSERT INTO {0}.format_1_text
    SELECT id, setup, notices FROM {0}.runs WHERE setup LIKE '%place_in_plan%';
CREATE TABLE {0}.new_tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    info TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    chunk_count INTEGER NOT NULL,
    UNIQUE (run_id, position)
);
INSERT INTO {0}.new_tracks SELECT * FROM {0}.tracks;
DROP TABLE {0}.tracks;
ALTER TABLE {0}.new_tracks RENAME TO tracks;
ALTER TABLE {0}.measurements ADD COLUMN role TEXT NOT NULL DEFAULT 'cyclic';
ALTER TABLE {0}.measurements ADD COLUMN notices TEXT NOT NULL DEFAULT '[]';
DELETE FROM {0}.outlines;
)sql";

/// Neither an object nor an array if it cannot be read.
Json jsonIn(const SQLite::Column& column) {
    return Json::parse(column.getString(), nullptr, false);
}

std::string textOf(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string wordsIn(const Json& warning) {
    return warning.is_string() ? warning.get<std::string>() : textOf(warning);
}

/// Of several files, only the first was named.
std::string firstFileIn(const std::string& source) {
    const bool several = source.ends_with(" more") || source.ends_with(" and others");
    return several ? source.substr(0, source.rfind(" and ")) : source;
}

class RunUpgrade {
public:
    RunUpgrade(Database& database, std::int64_t id) : database_(database), id_(id) {}

    void run(const CaptureSpans& spans) {
        SQLite::Statement row(database_,
                              "SELECT state, source, setup, notices FROM runs WHERE id = ?");
        row.bind(1, id_);
        row.executeStep();
        const std::string state = row.getColumn("state").getString();
        const std::string source = row.getColumn("source").getString();
        Json warnings = jsonIn(row.getColumn("notices"));
        setup_ = jsonIn(row.getColumn("setup"));
        row.reset();

        if (warnings.is_array()) {
            warnings = noticesOf(warnings, state);
            if (const char* risk = riskOfOldReader()) {
                warnings.push_back(noticeOf(
                    {"older_reader", true},
                    fmt::format("An older Taktlab read this file, and {}. Import the file again.",
                                risk)));
            }
        }
        convertSetup(warnings);
        convertLimits();
        if (!isOfPlan()) {
            addSource(source);
        }
        if (setup_.contains("attached")) {
            addSource(wordsIn(setup_["attached"]));
        }
        if (const auto span = spans.find(id_); span != spans.end()) {
            capture_.span = span->second;
        }
        convertTracks(state == "running");
        convertMeasurements();
    }

private:
    bool isOfPlan() const { return setup_.contains("place_in_plan"); }

    /// Where what was stored cannot show what the reader left out. Null if there is no such risk.
    const char* riskOfOldReader() const {
        const std::string format = setup_.contains("format") ? wordsIn(setup_["format"]) : "";
        const auto has = [&](const std::string& condition) {
            SQLite::Statement row(database_,
                                  "SELECT 1 FROM measurements WHERE run_id = ?1 AND " + condition);
            row.bind(1, id_);
            return row.executeStep();
        };
        // Each paired frame was seen twice. A few others are chatter.
        if (setup_.contains("paired") && !setup_.contains("filter") &&
            has("(SELECT frames FROM runs WHERE id = ?1) >= 10 + (SELECT total(summary ->> "
                "'$.frames') + total(summary ->> '$.stats_ns.count') + total(summary ->> "
                "'$.duplicates') FROM measurements WHERE run_id = ?1 AND json_valid(summary))")) {
            return "did not keep the streams that never arrived";
        }
        if (format == "sockperf" && has("recipe IS NULL")) {
            return "kept only the first maximum if it had several summaries";
        }
        return format == "isochron" && !has("metric = 'one_way_delay'")
                   ? "counted no loss if the receiver logged no timestamps"
                   : nullptr;
    }

    /// For a reason in words that were not ours, such as a device's.
    const char* codeOfReason() const {
        if (!isOfPlan()) {
            return setup_.contains("interface") ? "capture_failed" : "cut_file";
        }
        SQLite::Statement track(database_, "SELECT 1 FROM tracks WHERE run_id = ?");
        track.bind(1, id_);
        return track.executeStep() ? "device_failed" : "not_started";
    }

    Json noticesOf(const Json& warnings, const std::string& state) {
        Json notices = Json::array();
        for (const Json& warning : warnings) {
            const std::string words = wordsIn(warning);
            Meaning meaning = meaningOf(words);
            // The reason for the state stood first.
            if (notices.empty() && (state == "partial" || state == "failed") && !meaning.isDoubt) {
                meaning = {codeOfReason(), true};
            }
            capture_.sorted += recordsSorted(words);
            notices.push_back(noticeOf(meaning, words));
        }
        return notices;
    }

    /// Stores the set-up and the notices, without the texts that may hold a secret.
    void convertSetup(Json& notices) {
        const bool sound = setup_.is_object() && std::ranges::all_of(setup_, &Json::is_string);
        KeyValues setup = sound ? setup_.get<KeyValues>() : KeyValues();
        Run run;
        for (std::size_t index = 0; notices.is_array() && index < notices.size(); ++index) {
            run.notices.push_back({.text = notices[index]["text"].get<std::string>()});
        }
        withholdOlderText(setup, run.notices);
        if (sound) {
            SQLite::Statement tag(database_, "SELECT key, value FROM tags WHERE run_id = ?");
            for (tag.bind(1, id_); tag.executeStep();) {
                run.tags[tag.getColumn(0).getString()] = tag.getColumn(1).getString();
            }
            takeSetup(std::move(setup), run);
            if (run.campaign && run.campaign->round) {
                run.campaign->round->due = timeOf(run.tags["round"]);
            }
            execute(database_, "UPDATE runs SET setup = ? WHERE id = ?", setupText(run), id_);
        }
        for (std::size_t index = 0; index < run.notices.size(); ++index) {
            notices[index]["text"] = run.notices[index].text;
        }
        if (notices.is_array()) {
            execute(database_, "UPDATE runs SET notices = ? WHERE id = ?", textOf(notices), id_);
        }
    }

    std::optional<Nanos> timeOf(const std::string& date) const {
        SQLite::Statement time(database_, "SELECT unixepoch(?1) WHERE abs(unixepoch(?1)) < 9e9");
        time.bind(1, date);
        return time.executeStep() ? std::optional(time.getColumn(0).getInt64() * nanosPerSecond)
                                  : std::nullopt;
    }

    void convertLimits() {
        SQLite::Statement row(database_, "SELECT limits FROM runs WHERE id = ?");
        row.bind(1, id_);
        row.executeStep();
        Json limits = jsonIn(row.getColumn(0));
        row.reset();
        if (!limits.is_array()) {
            return;
        }
        for (Json& limit : limits) {
            if (limit.contains("measurement") && limit["measurement"].is_string()) {
                limit["measurement"] = currentName(limit["measurement"]);
            }
        }
        execute(database_, "UPDATE runs SET limits = ? WHERE id = ?", textOf(limits), id_);
    }

    void addSource(const std::string& source) {
        if (source.starts_with('/')) {
            for (const std::string& path : {source, firstFileIn(source)}) {
                execute(database_, "INSERT OR IGNORE INTO sources VALUES (?, ?)", id_, path);
            }
        }
    }

    /// Drafts are described when their run is finished.
    void convertTracks(bool mayBeDrafts) {
        SQLite::Statement row(database_, "SELECT id, position, info FROM tracks WHERE run_id = ?");
        SQLite::Statement update(database_, "UPDATE tracks SET info = ? WHERE id = ?");
        for (row.bind(1, id_); row.executeStep();) {
            Json info = jsonIn(row.getColumn("info"));
            const bool described = !mayBeDrafts && describeStream(info, capture_);
            if (convertTrack(info) || described) {
                execute(update, textOf(info), row.getColumn("id").getInt64());
            }
            if (const Json role = described ? info["stream"]["role"] : Json(); role.is_string()) {
                roles_[row.getColumn("position").getInt64()] = role.get<std::string>();
            }
        }
    }

    std::string roleOf(const Json& recipe) const {
        const auto track = recipe.find("track");
        const auto found = track != recipe.end() && track->is_number_integer()
                               ? roles_.find(track->get<std::int64_t>())
                               : roles_.end();
        return found != roles_.end() ? found->second : "cyclic";
    }

    void convertMeasurements() {
        SQLite::Statement row(
            database_, "SELECT rowid, name, recipe, summary FROM measurements WHERE run_id = ?");
        SQLite::Statement update(database_,
                                 "UPDATE measurements SET name = ?, summary = ?, notices = ?, role "
                                 "= ?, recipe = coalesce(?, recipe) WHERE rowid = ?");
        // Without its samples, analysis can say nothing again.
        const bool hasSamples = !setup_.contains("samples_dropped");
        for (row.bind(1, id_); row.executeStep();) {
            Json summary = jsonIn(row.getColumn("summary"));
            if (!summary.is_object()) {
                continue;
            }
            Json remade = Json::array();
            Json own = Json::array();
            for (const Json& warning : summary["warnings"]) {
                const std::string words = wordsIn(warning);
                const Meaning meaning = meaningOf(words);
                (meaning.isMadeAgain && hasSamples ? remade : own)
                    .push_back(noticeOf(meaning, words));
            }
            summary.erase("warnings");
            summary["notices"] = std::move(remade);
            const std::string name = row.getColumn("name").getString();
            Json recipe = jsonIn(row.getColumn("recipe"));
            convertSummary(summary, name, recipe);
            if (recipe.is_object()) {
                convertRecipe(recipe);
            }
            execute(update, currentName(name), textOf(summary), textOf(own),
                    name.ends_with(" (unlisted)") ? "service" : roleOf(recipe),
                    recipe.is_object() ? std::optional(textOf(recipe)) : std::nullopt,
                    row.getColumn(0).getInt64());
        }
    }

    Database& database_;
    std::int64_t id_;
    Json setup_;
    CaptureFacts capture_;
    /// By the track's position.
    std::map<std::int64_t, std::string> roles_;
};

void convertFigures(Database& database) {
    SQLite::Statement row(database, "SELECT name, runs FROM figures");
    SQLite::Statement update(database, "UPDATE figures SET runs = ? WHERE name = ?");
    while (row.executeStep()) {
        Json runs = jsonIn(row.getColumn("runs"));
        if (!runs.is_array()) {
            continue;
        }
        for (Json& each : runs) {
            if (each.is_array() && each.size() == 2 && each[1].is_string()) {
                each[1] = currentName(each[1]);
            }
        }
        execute(update, textOf(runs), row.getColumn("name").getString());
    }
}

} // namespace

CaptureSpans captureSpans(Database& database) {
    CaptureSpans spans;
    SQLite::Statement track(database, "SELECT id, run_id, info, chunk_count FROM tracks");
    // A captured track is in time order, and its first column is the time.
    SQLite::Statement ends(database, "SELECT min(min), max(max) FROM chunks WHERE track_id = ? AND "
                                     "chunk_index IN (0, ?) AND column_index = 0");
    while (track.executeStep()) {
        if (!isOfOwnCapture(jsonIn(track.getColumn("info")))) {
            continue;
        }
        bindAll(ends, track.getColumn("id").getInt64(),
                track.getColumn("chunk_count").getInt64() - 1);
        // A damaged chunk is named when its samples are read.
        if (ends.tryExecuteStep() != SQLITE_ROW || ends.getColumn(0).isNull()) {
            continue;
        }
        const std::pair own(ends.getColumn(0).getInt64(), ends.getColumn(1).getInt64());
        auto& span = spans.try_emplace(track.getColumn("run_id").getInt64(), own).first->second;
        span = {std::min(span.first, own.first), std::max(span.second, own.second)};
    }
    return spans;
}

void upgrade(Database& database, const std::string& schema, const CaptureSpans& spans) {
    database.exec(fmt::format(reshaping, schema));
    std::vector<std::int64_t> ids;
    for (SQLite::Statement row(database, "SELECT id FROM runs"); row.executeStep();) {
        ids.push_back(row.getColumn(0).getInt64());
    }
    for (const std::int64_t id : ids) {
        RunUpgrade(database, id).run(spans);
    }
    convertFigures(database);
}

} // namespace takt::format_1
