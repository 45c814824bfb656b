#include "core/store/connection.h"

#include "core/store/schema.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace takt {
namespace {

namespace fs = std::filesystem;

void configure(SQLite::Database& database, int option, bool on) {
    sqlite3_db_config(database.getHandle(), option, on ? 1 : 0, nullptr);
}

std::shared_ptr<SQLite::Database> open(const std::string& name, int flags) {
    auto database = std::make_shared<SQLite::Database>(name, flags, usualPatienceMs);
    // A workspace may come from anyone, and none of ours has code in it.
    for (const int option : {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                             SQLITE_DBCONFIG_TRUSTED_SCHEMA}) {
        configure(*database, option, false);
    }
    return database;
}

/// The file alone, without its log. This is the only way in which SQLite reads one in WAL mode
/// without making files beside it.
Connection asItLies(const std::string& path, std::string obstacle) {
    std::string uri = "file://";
    for (const char each : path) {
        uri += each == '/' ? "/" : fmt::format("%{:02x}", static_cast<unsigned char>(each));
    }
    const auto database = open(uri + "?immutable=1", SQLite::OPEN_READONLY | SQLite::OPEN_URI);
    return {database, formatVersion(*database), std::move(obstacle)};
}

std::string obstacleToWriting(const fs::path& file) {
    for (const auto& [what, path] : {std::pair("it", file), {"its folder", file.parent_path()}}) {
        if (access(path.c_str(), W_OK) != 0) {
            return fmt::format("{} is read-only ({})", what, std::strerror(errno));
        }
    }
    return {};
}

Connection connect(const std::string& path, bool create) {
    std::error_code absent;
    const fs::path file = fs::canonical(path, absent);
    const auto has = [&](const char* suffix) {
        std::error_code failed;
        return !absent && fs::file_size(file.string() + suffix, failed) > 0 && !failed;
    };
    const std::string obstacle = absent ? "" : obstacleToWriting(file);
    if (!obstacle.empty() && !has("-wal")) {
        return asItLies(path, obstacle);
    }
    // Opening would roll back what another program left unfinished.
    if (has("-journal")) {
        asItLies(path, {});
    }
    const auto database = open(path, SQLite::OPEN_READWRITE | (create ? SQLite::OPEN_CREATE : 0));
    // And closing would move its log into the file.
    configure(*database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has("-wal"));
    try {
        const int format = formatVersion(*database);
        configure(*database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        return {database, format, obstacle};
    } catch (const SQLite::Exception& error) {
        if (error.getExtendedErrorCode() != SQLITE_IOERR_SHMSIZE || has("-wal")) {
            throw;
        }
        return asItLies(path, "its disk is full");
    }
}

} // namespace

Connection connectTo(const std::string& path, bool create) {
    return withUserErrors(path, [&] { return connect(path, create); });
}

} // namespace takt
