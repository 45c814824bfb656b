taktlab_library(takt_store
    connection.cpp database.cpp run_lock.cpp schema.cpp stored_track.cpp workspace.cpp
    workspace_edits.cpp workspace_extras.cpp)
target_link_libraries(takt_store PUBLIC takt_model PRIVATE SQLiteCpp SQLite::SQLite3 PkgConfig::zstd)
