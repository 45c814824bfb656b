#pragma once

#include "core/store/database.h"

#include <memory>

namespace takt {

inline constexpr const char* diskIsFull = "its disk is full";

struct Connection {
    std::shared_ptr<Database> database;
    /// As `formatVersion` gives it for the file.
    int format = 0;
    /// Why nothing can be written through it. Empty if it can.
    std::string obstacle;
};

enum class Purpose {
    /// Nothing is written, not even a migration.
    read,
    /// A file with nothing in it stays so.
    use,
    create,
    /// With no log that could be left behind when the file is copied.
    createPortable
};

/// Opens a workspace, only for reading if need be. Unless it is empty, it has today's tables.
/// Refuses, untouched, any other file.
Connection connectTo(const std::string& path, Purpose purpose, int patienceMs);

} // namespace takt
