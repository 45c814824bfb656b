#include "core/store/connection.h"

#include "core/store/migration.h"
#include "core/store/network_disk.h"
#include "core/store/run_lock.h"
#include "core/store/schema.h"
#include "core/store/workspace.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

namespace takt {
namespace {

namespace fs = std::filesystem;

/// At having the file to oneself.
constexpr int mostAttempts = 10;

/// The file alone, without its log. This is the only way in which SQLite reads one in WAL mode
/// without making files beside it. It then takes no lock and notices no change.
std::shared_ptr<Database> openImmutable(const std::string& path) {
    std::string uri = "file://";
    for (const char each : path) {
        uri += each == '/' ? "/" : fmt::format("%{:02x}", static_cast<unsigned char>(each));
    }
    return std::make_shared<Database>(path, uri + "?immutable=1",
                                      SQLite::OPEN_READONLY | SQLite::OPEN_URI, 0);
}

/// Its header can be read, even if the rest is cut off or half written.
std::shared_ptr<Database> openHeader(const std::string& path) {
    auto database = openImmutable(path);
    database->configure(SQLITE_DBCONFIG_WRITABLE_SCHEMA, true);
    return database;
}

std::shared_ptr<Database> openLocked(const std::string& path, int patienceMs) {
    auto database = openImmutable(path);
    sqlite3_file* file = nullptr;
    sqlite3_file_control(database->getHandle(), "main", SQLITE_FCNTL_FILE_POINTER,
                         static_cast<void*>(&file));
    for (int waitedMs = 0; file->pMethods->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_BUSY;
         waitedMs += sqlite3_sleep(5)) {
        if (waitedMs >= patienceMs) {
            throw SQLite::Exception("the database is locked", SQLITE_BUSY);
        }
    }
    return database;
}

/// With a reader's lock, so that a writer who comes and goes leaves its changes in its log. Only a
/// log that grows long is still moved into the file, and that is watched for.
std::shared_ptr<Database> openAsItLies(const std::string& path, int patienceMs) {
    // SQLite takes an immutable file's size when it opens it, and the writer that the first
    // connection waits for may make the file longer.
    const auto first = openLocked(path, patienceMs);
    auto database = openLocked(path, patienceMs);
    database->watchForChanges();
    return database;
}

std::string obstacleToWriting(const fs::path& file) {
    for (const auto& [what, path] : {std::pair("it", file), {"its folder", file.parent_path()}}) {
        if (access(path.c_str(), W_OK) != 0) {
            return fmt::format("{} is read-only ({})", what, std::strerror(errno));
        }
    }
    return {};
}

bool creates(Purpose purpose) {
    return purpose == Purpose::create || purpose == Purpose::createPortable;
}

Connection connect(const std::string& path, Purpose purpose, int patienceMs) {
    const auto formatOf = [&](Database& database) {
        // Without this, SQLite reads nothing of a file that is shorter than its header says.
        database.configure(SQLITE_DBCONFIG_WRITABLE_SCHEMA, purpose == Purpose::read);
        return formatVersion(database);
    };
    std::error_code absent;
    const fs::path file = fs::canonical(path, absent);
    const auto has = [&](const char* suffix) {
        std::error_code failed;
        return !absent && fs::file_size(file.string() + suffix, failed) > 0 && !failed;
    };
    const std::string obstacle = absent ? "" : obstacleToWriting(file);
    // Its lock also keeps a log from going before the connection below has opened it.
    const auto lying = obstacle.empty() ? nullptr : openAsItLies(path, patienceMs);
    if (lying && !has("-wal") && !has("-journal")) {
        return {lying, formatOf(*lying), obstacle};
    }
    // Opening would roll back what another program left unfinished.
    if (has("-journal")) {
        refuseForeignHeader(*openHeader(path));
    }
    const auto database = std::make_shared<Database>(
        path, path, SQLite::OPEN_READWRITE | (creates(purpose) ? SQLite::OPEN_CREATE : 0),
        patienceMs);
    // And closing would move its log into the file.
    database->configure(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has("-wal"));
    try {
        const int format = formatOf(*database);
        database->configure(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        return {database, format, obstacle};
    } catch (const SQLite::Exception& error) {
        if (error.getExtendedErrorCode() != SQLITE_IOERR_SHMSIZE || has("-wal")) {
            throw;
        }
        const auto full = openAsItLies(path, patienceMs);
        return {full, formatOf(*full), diskIsFull};
    }
}

/// The index of a write-ahead log is in memory that only the programs of one computer share.
bool hasUnsafeLog(Database& database) {
    return isOnNetworkDisk(database.path()) &&
           database.execAndGet("PRAGMA journal_mode").getString() == "wal";
}

/// Makes the one change that the file needs next, for which no one else may have it open. Returns
/// why that cannot be done, or nothing if it is worth opening the file again.
std::string tryToConvert(const Connection& connection, int attempt) {
    Database& database = *connection.database;
    const bool older = connection.format < currentFormat;
    const char* const inUse =
        older ? "it has an older format, and cannot be converted while another program, such as an "
                "older Taktlab, is using it"
              : "it is on a network file system, and another program has it open in WAL mode, "
                "which is not safe there";
    if (older && RunLock::isAnyHeld(database.path())) {
        return inUse;
    }
    // Of two that wait for each other, one must give way first.
    database.setBusyTimeout(20 + static_cast<int>(std::random_device()() % 100));
    try {
        if (older) {
            migrate(database);
        } else {
            database.exec("PRAGMA journal_mode = DELETE");
        }
    } catch (const SQLite::Exception& error) {
        if (error.getErrorCode() == SQLITE_FULL) {
            return diskIsFull;
        }
        if (error.getErrorCode() != SQLITE_BUSY) {
            return fmt::format("it cannot be converted to today's format ({})", error.what());
        }
    }
    return attempt < mostAttempts ? "" : inUse;
}

Connection connectInTodaysFormat(const std::string& path, Purpose purpose, int patienceMs) {
    std::string obstacle = purpose == Purpose::read ? "it was opened only to be read" : "";
    for (int attempt = 0;; ++attempt) {
        Connection connection = connect(path, purpose, patienceMs);
        Database& database = *connection.database;
        const bool older = connection.format > 0 && connection.format < currentFormat;
        if (connection.format == 0 && creates(purpose) && connection.obstacle.empty()) {
            const bool logged = purpose == Purpose::create && !isOnNetworkDisk(path);
            createTables(database, logged ? Journal::writeAhead : Journal::rollback);
            connection.format = currentFormat;
        }
        const bool needsChange = older || (connection.format > 0 && hasUnsafeLog(database));
        if (connection.obstacle.empty() && (needsChange || purpose == Purpose::read)) {
            connection.obstacle = obstacle;
        }
        if (needsChange && connection.obstacle.empty()) {
            obstacle = tryToConvert(connection, attempt);
            connection = {};
            sqlite3_sleep(attempt * static_cast<int>(std::random_device()() % 20));
            continue;
        }
        if (older) {
            showMigrated(database);
        } else {
            database.exec("PRAGMA foreign_keys = ON");
        }
        return connection;
    }
}

} // namespace

Connection connectTo(const std::string& path, Purpose purpose, int patienceMs) {
    // SQLite gives names such as ":memory:" and "file:x" other meanings.
    const std::string whole = fs::absolute(path).string();
    return withUserErrors(whole, [&] { return connectInTodaysFormat(whole, purpose, patienceMs); });
}

// Through SQLite, as closing a descriptor of our own would drop this process's locks on the file.
bool isDatabaseFile(const std::string& path) {
    std::error_code unknown;
    if (!fs::is_regular_file(path, unknown)) {
        return false;
    }
    try {
        const auto header = openHeader(fs::absolute(path).string());
        header->execAndGet("PRAGMA schema_version");
        // SQLite takes a file of one byte for an empty one.
        return fs::file_size(path, unknown) > 1;
    } catch (const SQLite::Exception& error) {
        return error.getErrorCode() == SQLITE_CORRUPT;
    }
}

} // namespace takt
