#include "core/store/database.h"

#include "core/store/errors.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sqlite3.h>
#include <sys/stat.h>

namespace takt {

Database::Database(std::string path, const std::string& name, int flags, int patienceMs)
    : SQLite::Database(name, flags, patienceMs), path_(std::move(path)) {
    for (const int option : {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                             SQLITE_DBCONFIG_TRUSTED_SCHEMA}) {
        configure(option, false);
    }
}

void Database::configure(int option, bool on) {
    sqlite3_db_config(getHandle(), option, on ? 1 : 0, nullptr);
}

bool Database::hasMoved() {
    int moved = 0;
    sqlite3_file_control(getHandle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

Database::FileState Database::fileState() const {
    struct stat file {};
    stat(path_.c_str(), &file);
    return {file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
}

void Database::refuseIfChanged() const {
    if (opened_ && *opened_ != fileState()) {
        throw SystemError(fmt::format(
            "Another program changed the workspace {} while it was being read. Try again.", path_));
    }
}

void rethrowForUser(const std::string& path) {
    try {
        throw;
    } catch (const SQLite::Exception& error) {
        const bool noRoomForIndex = error.getExtendedErrorCode() == SQLITE_IOERR_SHMSIZE;
        switch (noRoomForIndex ? SQLITE_FULL : error.getErrorCode()) {
        case SQLITE_NOTADB:
            throw InputError(fmt::format("{} is not a Taktlab workspace.", path));
        case SQLITE_CORRUPT:
            throw DamagedWorkspace(path, error.what());
        case SQLITE_CANTOPEN:
            throw InputError(fmt::format("Cannot open the workspace {}. It must be a file, in a "
                                         "folder that exists and that you may write to.",
                                         path));
        case SQLITE_FULL:
            throw DiskFull(
                fmt::format("Cannot write to the workspace {}: its disk is full.", path));
        case SQLITE_BUSY:
            throw WorkspaceBusy(fmt::format(
                "Cannot write to the workspace {}: another program keeps it locked.", path));
        default:
            // A file that is cut off in its list of tables. SQLite has no code for this.
            if (std::string_view(error.what()).starts_with("no such table")) {
                throw DamagedWorkspace(path, error.what());
            }
            throw SystemError(fmt::format("Cannot use the workspace {}: {}.", path, error.what()));
        }
    } catch (const nlohmann::json::exception& error) {
        throw DamagedWorkspace(path, error.what());
    }
}

} // namespace takt
