// What a run has besides its tracks and summaries, and is read only when it is looked at.
#include "core/model/json.h"
#include "core/model/json_reading.h"
#include "core/store/database.h"
#include "core/store/workspace.h"

namespace takt {
namespace {

std::string recipeText(const Measurement& measurement) {
    return jsonText(toJson(measurement.recipe.value()));
}

} // namespace

void Workspace::storeBeside(RunId id, const RunData& data) {
    for (const Measurement& each : data.run.measurements) {
        if (const Outline* outline = each.outline.get(); outline != nullptr && each.recipe) {
            SQLite::Statement insert(
                *database_, "INSERT OR REPLACE INTO outlines VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
            const std::vector<std::uint8_t> rows =
                Json::to_cbor(Json{{"rows", outline->rows}, {"counts", outline->counts}});
            execute(insert, number(id), each.name, std::string(metricKey(each.metric)),
                    recipeText(each), outline->zero, outline->start, outline->step, Blob(rows));
        }
    }
    if (data.spikes.empty()) {
        return;
    }
    SQLite::Statement forget(*database_, "DELETE FROM spikes WHERE run_id = ?");
    execute(forget, number(id));
    SQLite::Statement insert(*database_, "INSERT INTO spikes VALUES (?, ?, ?)");
    int position = 0;
    for (const Spike& spike : data.spikes) {
        execute(insert, number(id), position++, jsonText(toJson(spike)));
    }
}

std::vector<std::string> Workspace::sources() const {
    return database_->read([&] {
        SQLite::Statement row(*database_, "SELECT DISTINCT path FROM sources");
        std::vector<std::string> paths;
        while (row.executeStep()) {
            paths.push_back(row.getColumn(0).getString());
        }
        return paths;
    });
}

std::vector<Spike> Workspace::spikes(RunId id) const {
    return database_->read([&] {
        SQLite::Statement row(*database_,
                              "SELECT spike FROM spikes WHERE run_id = ? ORDER BY position");
        row.bind(1, number(id));
        std::vector<Spike> all;
        while (row.executeStep()) {
            all.push_back(database_->readJson(spikeFromJson, row.getColumn(0)));
        }
        return all;
    });
}

std::optional<Outline> Workspace::outline(RunId id, const Measurement& measurement) const {
    return database_->read([&]() -> std::optional<Outline> {
        SQLite::Statement row(*database_,
                              "SELECT zero, start_ns, step_ns, rows FROM outlines "
                              "WHERE run_id = ? AND name = ? AND metric = ? AND recipe = ?");
        row.bind(1, number(id));
        row.bind(2, measurement.name);
        row.bind(3, std::string(metricKey(measurement.metric)));
        row.bind(4, recipeText(measurement));
        if (!row.executeStep()) {
            return std::nullopt;
        }
        const Json held = Json::from_cbor(row.getColumn(3).getString());
        return Outline{row.getColumn(0).getDouble(), row.getColumn(1).getInt64(),
                       row.getColumn(2).getInt64(),
                       held.at("rows").get<std::vector<std::int64_t>>(),
                       held.at("counts").get<decltype(Outline::counts)>()};
    });
}

} // namespace takt
