#pragma once

#include "core/store/database.h"

namespace takt {

/// SQL scripts: step n takes format n to n + 1.
using Migrations = std::span<const char* const>;
Migrations migrations();

/// The format version of the workspace; 0 for a file with nothing in it. Writes nothing.
/// Throws InputError for another program's database, or a later Taktlab's.
int formatVersion(SQLite::Database& database, Migrations steps = migrations());

/// Brings an empty file or an older workspace up to today's format, in one transaction.
void migrate(SQLite::Database& database, Migrations steps = migrations());

} // namespace takt
