#include "core/store/migration.h"

#include "core/store/format_1/upgrade.h"
#include "core/store/schema.h"

#include <fmt/core.h>

namespace takt {

void migrate(Database& database) {
    database.exec("PRAGMA locking_mode = EXCLUSIVE");
    // The lock stays from here on, so nothing changes between the survey and the upgrade.
    WriteTransaction(database).commit();
    if (formatVersion(database) == currentFormat) {
        return;
    }
    const format_1::CaptureSpans spans = format_1::captureSpans(database);
    WriteTransaction transaction(database);
    format_1::upgrade(database, "main", spans);
    database.exec(fmt::format("PRAGMA user_version = {}", currentFormat));
    transaction.commit();
}

void showMigrated(Database& database) {
    const format_1::CaptureSpans spans = format_1::captureSpans(database);
    // A temporary table hides the file's own of that name. The transaction is never ended, so that
    // the copies go on matching the tables that are still read from the file.
    database.exec(R"sql(
PRAGMA temp_store = MEMORY;
BEGIN;
CREATE TEMP TABLE runs AS SELECT * FROM main.runs;
CREATE TEMP TABLE tracks AS SELECT * FROM main.tracks;
CREATE TEMP TABLE measurements AS SELECT * FROM main.measurements;
CREATE TEMP TABLE figures AS SELECT * FROM main.figures;
CREATE TEMP TABLE outlines AS SELECT * FROM main.outlines WHERE 0;
CREATE INDEX temp.runs_by_id ON runs (id);
CREATE INDEX temp.measurements_by_run ON measurements (run_id, position);
)sql");
    format_1::upgrade(database, "temp", spans);
}

} // namespace takt
