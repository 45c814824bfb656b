#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace takt {

/// Its file, however it was opened.
std::string pathOf(const SQLite::Database& database);

/// Call in a catch block: throws what was caught again, as an error that a user can act on.
[[noreturn]] void rethrowForUser(const std::string& path);

template <typename Work>
auto withUserErrors(const std::string& path, Work work) {
    try {
        return work();
    } catch (...) {
        rethrowForUser(path);
    }
}

using Blob = std::span<const std::uint8_t>;

template <typename Value>
void bindValue(SQLite::Statement& statement, int index, const Value& value) {
    if constexpr (std::is_same_v<Value, Blob>) {
        statement.bindNoCopy(index, value.data(), static_cast<int>(value.size()));
    } else if constexpr (!requires { value.has_value(); }) {
        statement.bind(index, value);
    } else if (value) {
        statement.bind(index, *value);
    } else {
        statement.bind(index);
    }
}

/// Runs a prepared statement with these values, in order. An empty optional is NULL.
template <typename... Values>
void execute(SQLite::Statement& statement, const Values&... values) {
    statement.reset();
    int index = 0;
    (bindValue(statement, ++index, values), ...);
    statement.exec();
}

/// Takes the write lock at once, so that two writers queue instead of failing half-way. Rolls
/// back unless it is committed. (SQLiteCpp has this only from 3.3 on.)
class WriteTransaction {
public:
    explicit WriteTransaction(SQLite::Database& database) : database_(database) {
        database_.exec("BEGIN IMMEDIATE");
    }
    ~WriteTransaction() {
        if (!committed_) {
            database_.tryExec("ROLLBACK");
        }
    }
    WriteTransaction(const WriteTransaction&) = delete;
    WriteTransaction& operator=(const WriteTransaction&) = delete;

    void commit() {
        database_.exec("COMMIT");
        committed_ = true;
    }

private:
    SQLite::Database& database_;
    bool committed_ = false;
};

} // namespace takt
