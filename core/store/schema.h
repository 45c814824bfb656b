#pragma once

#include "core/store/database.h"

namespace takt {

/// The format version of the workspace; 0 for a file with nothing in it. Writes nothing.
/// Throws InputError for another program's database, or a later Taktlab's.
int formatVersion(SQLite::Database& database);

/// Brings an empty file or an older workspace up to today's format, in one transaction.
void migrate(SQLite::Database& database);

} // namespace takt
