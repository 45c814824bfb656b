#pragma once

#include "core/store/errors.h"

#include <SQLiteCpp/SQLiteCpp.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace takt {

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

/// A connection that runs none of the file's own triggers or views, as it may come from anyone.
class Database : public SQLite::Database {
public:
    /// `name` is what SQLite opens: `path`, or a URI for it.
    Database(std::string path, const std::string& name, int flags, int patienceMs);

    const std::string& path() const { return path_; }
    void configure(int option, bool on);
    /// Its file was renamed, deleted or replaced after it was opened.
    bool hasMoved();

    /// For a connection on which SQLite does not look for changes: from now on, `read` does.
    void watchForChanges() { opened_ = fileState(); }

    /// The result of `work`, whose errors become the user's.
    template <typename Work>
    auto read(Work work) const {
        try {
            auto result = work();
            refuseIfChanged();
            return result;
        } catch (...) {
            // A change would pass for damage.
            refuseIfChanged();
            rethrowForUser(path_);
        }
    }

    /// `parse(text)`, whose refusal shows the workspace to be damaged.
    template <typename Parse>
    auto readJson(Parse parse, const SQLite::Column& column) const {
        try {
            return parse(column.getString());
        } catch (const InputError& error) {
            throw DamagedWorkspace(path_, error.what());
        }
    }

private:
    /// Size, and time of the last write.
    using FileState = std::array<std::int64_t, 3>;

    FileState fileState() const;
    void refuseIfChanged() const;

    std::string path_;
    std::optional<FileState> opened_;
};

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

/// Starts a prepared statement afresh with these values, in order. An empty optional is NULL.
template <typename... Values>
void bindAll(SQLite::Statement& statement, const Values&... values) {
    statement.tryReset();
    int index = 0;
    (bindValue(statement, ++index, values), ...);
}

template <typename... Values>
void execute(SQLite::Statement& statement, const Values&... values) {
    bindAll(statement, values...);
    statement.exec();
}

/// For a statement that is run once.
template <typename... Values>
void execute(SQLite::Database& database, const std::string& sql, const Values&... values) {
    SQLite::Statement statement(database, sql);
    execute(statement, values...);
}

/// All that is read while it lives is of one moment. It may stand within a transaction.
class Snapshot {
public:
    explicit Snapshot(SQLite::Database& database) : database_(database) {
        database_.exec("SAVEPOINT snapshot");
    }
    ~Snapshot() { database_.tryExec("RELEASE snapshot"); }
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

private:
    SQLite::Database& database_;
};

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
