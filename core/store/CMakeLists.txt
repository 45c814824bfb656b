taktlab_library(takt_store
    connection.cpp
    database.cpp
    format_1/commands.cpp
    format_1/streams.cpp
    format_1/upgrade.cpp
    format_1/warnings.cpp
    migration.cpp
    network_disk.cpp
    run_lock.cpp
    run_rows.cpp
    schema.cpp
    stored_track.cpp
    workspace.cpp
    workspace_edits.cpp
    workspace_extras.cpp
    workspace_transfer.cpp)
target_link_libraries(takt_store PUBLIC takt_model PRIVATE SQLiteCpp SQLite::SQLite3 PkgConfig::zstd)
