#include "core/store/database.h"

#include "core/store/errors.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sqlite3.h>

namespace takt {

std::string pathOf(const SQLite::Database& database) {
    return sqlite3_db_filename(database.getHandle(), "main");
}

void rethrowForUser(const std::string& path) {
    try {
        throw;
    } catch (const SQLite::Exception& error) {
        switch (error.getErrorCode()) {
        case SQLITE_NOTADB:
            throw InputError(fmt::format("{} is not a Taktlab workspace.", path));
        case SQLITE_CORRUPT:
            throw InputError(fmt::format("The workspace {} is damaged: {}.", path, error.what()));
        case SQLITE_CANTOPEN:
            throw InputError(fmt::format("Cannot open the workspace {}. It must be a file, in a "
                                         "folder that exists and that you may write to.",
                                         path));
        case SQLITE_FULL:
            throw SystemError(
                fmt::format("Cannot write to the workspace {}: its disk is full.", path));
        case SQLITE_BUSY:
            throw WorkspaceBusy(fmt::format(
                "Cannot write to the workspace {}: another program keeps it locked.", path));
        default:
            throw SystemError(fmt::format("Cannot use the workspace {}: {}.", path, error.what()));
        }
    } catch (const nlohmann::json::exception& error) {
        throw InputError(fmt::format("The workspace {} is damaged: {}.", path, error.what()));
    }
}

} // namespace takt
