#include "core/store/schema.h"

#include "core/model/error.h"

#include <fmt/core.h>
#include <sqlite3.h>

namespace takt {
namespace {

constexpr int applicationId = 0x54414B54; // "TAKT"

// Once a format is released, a change here needs a new one, with a step in migration.cpp.
constexpr const char* tables = R"sql(
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    origin TEXT NOT NULL,
    created_ns INTEGER NOT NULL,
    source TEXT NOT NULL,
    frames INTEGER,
    setup TEXT NOT NULL,    -- JSON: settings, provenance, campaign
    notices TEXT NOT NULL,  -- JSON array
    notes TEXT NOT NULL DEFAULT '',
    limits TEXT NOT NULL,   -- JSON array
    deletion INTEGER,       -- set while it is in the trash: the same for runs deleted together
    unmeasured TEXT NOT NULL DEFAULT '{}', -- JSON object
    uid TEXT NOT NULL DEFAULT '',          -- the same in every workspace that has the run
    ended INTEGER NOT NULL DEFAULT 1,      -- 0 until its maker has saved it for the last time
    revision INTEGER NOT NULL DEFAULT 0    -- rises with each change but one of its labels
);
CREATE INDEX runs_by_uid ON runs (uid);
CREATE TABLE sources (      -- the files that a run was read from
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    path TEXT NOT NULL,
    PRIMARY KEY (run_id, path)
) WITHOUT ROWID;
CREATE TABLE figures (
    name TEXT PRIMARY KEY,
    runs TEXT NOT NULL,     -- JSON array of [run id, measurement name]
    options TEXT NOT NULL   -- JSON object
) WITHOUT ROWID;
CREATE TABLE tags (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run_id, key)
) WITHOUT ROWID;
CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- a reader may still hold the id of a deleted one
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    info TEXT NOT NULL,     -- JSON: name, clock, columns, counter, stream
    row_count INTEGER NOT NULL,
    chunk_count INTEGER NOT NULL,
    UNIQUE (run_id, position)
);
CREATE TABLE chunks (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    chunk_index INTEGER NOT NULL,
    column_index INTEGER NOT NULL,
    row_count INTEGER NOT NULL,
    min INTEGER,            -- null if every value is missing
    max INTEGER,
    data BLOB NOT NULL,     -- a packed column in one zstd frame, with its checksum
    UNIQUE (track_id, chunk_index, column_index)
);
CREATE TABLE measurements (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    metric TEXT NOT NULL,
    interface INTEGER,
    protocol TEXT,
    recipe TEXT,            -- JSON; null if the summary is all there is
    analysis_version INTEGER NOT NULL,
    summary TEXT NOT NULL,  -- JSON
    role TEXT NOT NULL DEFAULT 'cyclic',
    notices TEXT NOT NULL DEFAULT '[]', -- JSON array: those that analysis cannot make again
    UNIQUE (run_id, position)
);
CREATE TABLE outlines (     -- a cache, for a first plot
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,     -- the measurement's
    metric TEXT NOT NULL,
    recipe TEXT NOT NULL,   -- it holds only for this one
    zero REAL NOT NULL,
    start_ns INTEGER NOT NULL,
    step_ns INTEGER NOT NULL,
    rows BLOB NOT NULL,     -- CBOR: the extreme rows, and the count of each value
    UNIQUE (run_id, name, metric)
);
CREATE TABLE spikes (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    spike TEXT NOT NULL,    -- JSON
    UNIQUE (run_id, position)
);
)sql";

int checkedFormat(const Database& database, int application, int version) {
    if (application != applicationId || version < 1) {
        throw InputError(fmt::format("{} is another program's database, not a Taktlab workspace.",
                                     database.path()));
    }
    if (version > currentFormat) {
        throw InputError(fmt::format("{} is a workspace of format {}, and this Taktlab reads up to "
                                     "format {}. Use a newer Taktlab.",
                                     database.path(), version, currentFormat));
    }
    return version;
}

} // namespace

int formatVersion(Database& database) {
    // One statement, so that another process's first commit cannot fall between the answers.
    SQLite::Statement header(database, "SELECT (SELECT * FROM pragma_application_id), "
                                       "(SELECT * FROM pragma_user_version), "
                                       "(SELECT count(*) FROM sqlite_master)");
    header.executeStep();
    const int application = header.getColumn(0).getInt();
    const int version = header.getColumn(1).getInt();
    if (application == 0 && version == 0 && header.getColumn(2).getInt() == 0) {
        return 0;
    }
    return checkedFormat(database, application, version);
}

void refuseForeignHeader(Database& database) {
    const int application = database.execAndGet("PRAGMA application_id").getInt();
    const int version = database.execAndGet("PRAGMA user_version").getInt();
    if (application != 0 || version != 0 ||
        database.execAndGet("PRAGMA schema_version").getInt() != 0) {
        checkedFormat(database, application, version);
    }
}

void createTables(Database& database, Journal journal) {
    // So that emptying the trash can shrink the file without copying it. It must come first.
    database.tryExec("PRAGMA auto_vacuum = INCREMENTAL");
    // SQLite does not wait for a lock when it changes the journal mode.
    for (int attempt = 0; journal == Journal::writeAhead && attempt < 100 &&
                          database.tryExec("PRAGMA journal_mode = WAL") == SQLITE_BUSY;
         ++attempt) {
        sqlite3_sleep(10);
    }
    WriteTransaction transaction(database);
    // Asked again, as another process may have done it while this one waited for the lock.
    if (formatVersion(database) == 0) {
        database.exec(tables);
        database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                  applicationId, currentFormat));
    }
    transaction.commit();
}

} // namespace takt
