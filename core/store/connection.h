#pragma once

#include "core/store/database.h"

#include <memory>

namespace takt {

inline constexpr int usualPatienceMs = 60'000;

struct Connection {
    std::shared_ptr<SQLite::Database> database;
    /// As `formatVersion` gives it.
    int format = 0;
    /// Why nothing can be written through it. Empty if it can.
    std::string obstacle;
};

/// Opens a workspace, only for reading if need be. Refuses, untouched, any other file. `path` must
/// be absolute, because SQLite gives names such as ":memory:" and "file:x" other meanings.
Connection connectTo(const std::string& path, bool create);

} // namespace takt
