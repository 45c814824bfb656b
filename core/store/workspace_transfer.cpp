// Whole runs from one workspace to another. Rows are copied as they are stored, so that nothing is
// lost that this version could not read.
#include "core/store/database.h"
#include "core/store/workspace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt {
namespace {

void bindColumn(SQLite::Statement& statement, int index, const SQLite::Column& column) {
    if (column.isNull()) {
        statement.bind(index);
    } else if (column.isInteger()) {
        statement.bind(index, column.getInt64());
    } else if (column.isFloat()) {
        statement.bind(index, column.getDouble());
    } else if (column.isText()) {
        statement.bind(index, column.getString());
    } else {
        const std::string bytes = column.getString();
        statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
    }
}

/// All but the ids, which are each workspace's own.
std::vector<std::string> columnsOf(Database& database, const std::string& table) {
    SQLite::Statement row(database, "SELECT name FROM pragma_table_info(?) "
                                    "WHERE name NOT IN ('id', 'run_id', 'track_id')");
    row.bind(1, table);
    std::vector<std::string> names;
    while (row.executeStep()) {
        names.push_back('"' + row.getColumn(0).getString() + '"');
    }
    return names;
}

/// Copies the rows of one table that belong to one run or track.
class RowCopier {
public:
    RowCopier(Database& from, Database& to, const std::string& table, const std::string& key)
        : from_(from), to_(to), columns_(columnsOf(to, table)),
          select_(from, fmt::format("SELECT {}{} FROM {} WHERE {} = ?", fmt::join(columns_, ", "),
                                    table == "tracks" ? ", id" : "", table, key)),
          insert_(to, fmt::format("INSERT INTO {} ({}, {}) VALUES (?, {})", table, key,
                                  fmt::join(columns_, ", "),
                                  fmt::join(std::vector(columns_.size(), '?'), ", "))) {}

    /// `then` is called with each row, once its copy is in. An empty key takes a new id.
    void copy(std::int64_t fromKey, std::optional<std::int64_t> toKey,
              const std::function<void(SQLite::Statement&)>& then = {}) {
        bindAll(select_, fromKey);
        while (from_.read([&] { return select_.executeStep(); })) {
            bindAll(insert_, toKey);
            for (int index = 0; index < std::ssize(columns_); ++index) {
                bindColumn(insert_, index + 2, select_.getColumn(index));
            }
            insert_.exec();
            if (then) {
                then(select_);
            }
        }
    }

    std::int64_t lastId() const { return to_.getLastInsertRowid(); }

private:
    Database& from_;
    Database& to_;
    std::vector<std::string> columns_;
    SQLite::Statement select_;
    SQLite::Statement insert_;
};

/// The tables with a run's results, as against its labels.
constexpr std::array results{"measurements", "outlines", "spikes", "sources"};

void copyResults(Database& from, Database& to, RunId theirs, RunId ours, const Progress& progress) {
    for (const char* table : results) {
        RowCopier(from, to, table, "run_id").copy(number(theirs), number(ours));
    }
    RowCopier tracks(from, to, "tracks", "run_id");
    RowCopier chunks(from, to, "chunks", "track_id");
    tracks.copy(number(theirs), number(ours), [&](SQLite::Statement& track) {
        chunks.copy(track.getColumn("id").getInt64(), tracks.lastId(),
                    [&](SQLite::Statement&) { progress.throwIfCancelled(); });
    });
}

RunId add(Database& from, Database& to, RunId theirs, const Progress& progress) {
    RowCopier runs(from, to, "runs", "id");
    runs.copy(number(theirs), std::nullopt);
    const RunId ours{runs.lastId()};
    RowCopier(from, to, "tags", "run_id").copy(number(theirs), number(ours));
    copyResults(from, to, theirs, ours, progress);
    return ours;
}

/// The part keeps its id, for saved figures, and the labels that the user may have given it.
void complete(Database& from, Database& to, RunId theirs, RunId ours, const Progress& progress) {
    SQLite::Statement whole(
        from, "SELECT state, frames, setup, notices, unmeasured FROM runs WHERE id = ?");
    whole.bind(1, number(theirs));
    from.read([&] { return whole.executeStep(); });
    SQLite::Statement update(to, "UPDATE runs SET state = ?, frames = ?, setup = ?, notices = ?, "
                                 "unmeasured = ?, ended = 1, revision = revision + 1 WHERE id = ?");
    for (int index = 0; index < whole.getColumnCount(); ++index) {
        bindColumn(update, index + 1, whole.getColumn(index));
    }
    update.bind(whole.getColumnCount() + 1, number(ours));
    update.exec();
    execute(to, "DELETE FROM tracks WHERE run_id = ?", number(ours));
    for (const char* table : results) {
        execute(to, fmt::format("DELETE FROM {} WHERE run_id = ?", table), number(ours));
    }
    copyResults(from, to, theirs, ours, progress);
}

struct Identity {
    RunId id;
    std::string uid;
    bool ended = false;
};

template <typename Value>
std::optional<Identity> identityWhere(Database& database, const char* column, const Value& value) {
    return database.read([&]() -> std::optional<Identity> {
        SQLite::Statement row(database,
                              fmt::format("SELECT id, uid, ended FROM runs WHERE {} = ?", column));
        row.bind(1, value);
        if (!row.executeStep()) {
            return std::nullopt;
        }
        return Identity{RunId{row.getColumn(0).getInt64()}, row.getColumn(1).getString(),
                        row.getColumn(2).getInt() != 0};
    });
}

} // namespace

std::vector<Arrival> Workspace::takeRuns(const Workspace& source, std::span<const RunId> ids,
                                         const Progress& progress) {
    Database& from = *source.database_;
    Database& to = *database_;
    std::vector<Arrival> arrivals;
    write([&] {
        const Snapshot snapshot(from);
        for (const RunId id : ids) {
            progress.report(arrivals.size(), ids.size());
            const std::optional<Identity> theirs = identityWhere(from, "id", number(id));
            if (!theirs) {
                throw InputError(
                    fmt::format("Run {} of {} has been deleted.", number(id), source.path_));
            }
            const std::optional<Identity> ours = identityWhere(to, "uid", theirs->uid);
            if (!ours) {
                arrivals.push_back({add(from, to, id, progress), Arrival::Kind::added});
            } else if (ours->ended || !theirs->ended) {
                arrivals.push_back({ours->id, Arrival::Kind::present});
            } else if (isLive(ours->id)) {
                throw InputError(fmt::format("Run {} is still being made. Wait until it has ended.",
                                             number(ours->id)));
            } else {
                complete(from, to, id, ours->id, progress);
                arrivals.push_back({ours->id, Arrival::Kind::completed});
            }
            execute(to, "UPDATE runs SET deletion = NULL WHERE id = ?", number(arrivals.back().id));
        }
    });
    return arrivals;
}

} // namespace takt
