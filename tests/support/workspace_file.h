// Looks into a workspace with SQLite alone, and none of our code.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <string>

namespace takt::test {

/// Every value of every row, each followed by a bar.
inline std::string query(const std::string& workspace, const std::string& sql) {
    const SQLite::Database database(workspace, SQLite::OPEN_READWRITE, 60'000);
    SQLite::Statement row(database, sql);
    std::string all;
    while (row.executeStep()) {
        for (int column = 0; column < row.getColumnCount(); ++column) {
            all += row.getColumn(column).getString() + "|";
        }
    }
    return all;
}

/// "ok|" if all is well.
inline std::string integrityOf(const std::string& workspace) {
    return query(workspace, "PRAGMA integrity_check") +
           query(workspace, "PRAGMA foreign_key_check");
}

/// All that is stored of a run, byte for byte.
inline std::string rowsOfRun(const std::string& workspace, int id) {
    const std::string run = std::to_string(id);
    std::string all = query(workspace, "SELECT * FROM runs WHERE id = " + run);
    const std::string ofRun = " WHERE run_id = " + run;
    for (const char* table : {"tags", "tracks", "measurements", "outlines", "spikes"}) {
        all += query(workspace, std::string("SELECT * FROM ") + table + ofRun);
    }
    return all + query(workspace, "SELECT chunks.* FROM chunks JOIN tracks ON id = track_id "
                                  "WHERE run_id = " +
                                      run + " ORDER BY 1, 2, 3");
}

} // namespace takt::test
