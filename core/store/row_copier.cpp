#include "core/store/row_copier.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

namespace takt {
namespace {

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

} // namespace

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

RowCopier::RowCopier(Database& from, Database& to, const std::string& table, const std::string& key,
                     const std::string& condition)
    : from_(from), columns_(columnsOf(to, table)),
      select_(from,
              fmt::format("SELECT {}{} FROM {} WHERE {} = ?1 AND {}", fmt::join(columns_, ", "),
                          table == "tracks" ? ", id" : "", table, key, condition)),
      insert_(to, fmt::format("INSERT INTO {} ({}, {}) VALUES (?, {})", table, key,
                              fmt::join(columns_, ", "),
                              fmt::join(std::vector(columns_.size(), '?'), ", "))) {}

void RowCopier::narrowTo(std::int64_t second, std::int64_t third) {
    bindAll(select_, 0, second, third);
}

std::int64_t RowCopier::copy(std::int64_t fromKey, std::optional<std::int64_t> toKey,
                             const std::function<void(SQLite::Statement&)>& then) {
    std::int64_t count = 0;
    bindAll(select_, fromKey);
    for (; from_.read([&] { return select_.executeStep(); }); ++count) {
        bindAll(insert_, toKey);
        for (int index = 0; index < std::ssize(columns_); ++index) {
            bindColumn(insert_, index + 2, select_.getColumn(index));
        }
        try {
            insert_.exec();
        } catch (const SQLite::Exception& error) {
            if (error.getErrorCode() == SQLITE_CONSTRAINT) {
                throw DamagedWorkspace(from_.path(), error.what());
            }
            throw;
        }
        if (then) {
            then(select_);
        }
    }
    return count;
}

} // namespace takt
