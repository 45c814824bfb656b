// What the user keeps beside the samples: labels, the trash and saved figures.
#include "core/model/json.h"
#include "core/store/run_rows.h"
#include "core/store/workspace.h"

#include <fmt/core.h>

namespace takt {

void Workspace::relabel(std::span<const RunId> ids, const std::function<void(Run&)>& change) {
    write([&] {
        SQLite::Statement update(*database_, "UPDATE runs SET name = ?, notes = ? WHERE id = ?");
        SQLite::Statement limit(*database_, "UPDATE runs SET limits = ? WHERE id = ?");
        SQLite::Statement untag(*database_, "DELETE FROM tags WHERE run_id = ?");
        SQLite::Statement tag(*database_, "INSERT INTO tags VALUES (?, ?, ?)");
        for (const RunId id : ids) {
            std::vector<Run> found = readRuns(*database_, id, id);
            if (found.empty()) {
                throw InputError(fmt::format("Run {} has been deleted.", number(id)));
            }
            const std::vector<Limit> limits = found[0].limits;
            change(found[0]);
            execute(update, found[0].name, found[0].notes, number(id));
            if (found[0].limits != limits) {
                refuseToWriteBack(found[0]);
                execute(limit, jsonText(toJson(found[0].limits)), number(id));
            }
            execute(untag, number(id));
            for (const auto& [key, value] : found[0].tags) {
                execute(tag, number(id), key, value);
            }
        }
    });
}

void Workspace::moveToTrash(std::span<const RunId> ids) {
    write([&] {
        const std::int64_t deletion =
            database_->execAndGet("SELECT coalesce(max(deletion), 0) + 1 FROM runs").getInt64();
        SQLite::Statement update(*database_, "UPDATE runs SET deletion = ? WHERE id = ?");
        for (const RunId id : ids) {
            if (isLive(id)) {
                throw InputError(
                    fmt::format("Run {} is still being made. Stop it first.", number(id)));
            }
            execute(update, deletion, number(id));
        }
    });
}

std::vector<std::vector<RunId>> Workspace::bin() const {
    return database_->read([&] {
        SQLite::Statement row(
            *database_,
            "SELECT deletion, id FROM runs WHERE deletion IS NOT NULL ORDER BY deletion, id");
        std::vector<std::vector<RunId>> deletions;
        for (std::int64_t last = 0; row.executeStep(); last = row.getColumn(0).getInt64()) {
            if (row.getColumn(0).getInt64() != last) {
                deletions.emplace_back();
            }
            deletions.back().push_back(RunId{row.getColumn(1).getInt64()});
        }
        return deletions;
    });
}

void Workspace::takeFromTrash(std::span<const RunId> ids) {
    write([&] {
        SQLite::Statement update(*database_, "UPDATE runs SET deletion = NULL WHERE id = ?");
        for (const RunId id : ids) {
            execute(update, number(id));
        }
    });
}

void Workspace::emptyTrash() {
    write([&] {
        database_->exec("DELETE FROM runs WHERE deletion IS NOT NULL; PRAGMA incremental_vacuum");
    });
}

void Workspace::storeFigure(const SavedFigure& figure) {
    execute(*database_, "INSERT OR REPLACE INTO figures VALUES (?, ?, ?)", figure.name,
            jsonText(figure.runs), jsonText(figure.options));
}

void Workspace::saveFigure(const SavedFigure& figure) {
    write([&] { storeFigure(figure); });
}

std::vector<SavedFigure> Workspace::figures() const {
    return database_->read([&] {
        SQLite::Statement row(*database_, "SELECT name, runs, options FROM figures ORDER BY name");
        std::vector<SavedFigure> all;
        while (row.executeStep()) {
            SavedFigure& figure = all.emplace_back(SavedFigure{row.getColumn(0).getString()});
            Json::parse(row.getColumn(1).getString()).get_to(figure.runs);
            Json::parse(row.getColumn(2).getString()).get_to(figure.options);
        }
        return all;
    });
}

void Workspace::deleteFigure(const std::string& name) {
    write([&] {
        SQLite::Statement forget(*database_, "DELETE FROM figures WHERE name = ?");
        execute(forget, name);
    });
}

} // namespace takt
