#pragma once

#include "core/store/database.h"

namespace takt {

inline constexpr int currentFormat = 2;

/// The format version of the workspace; 0 for a file with nothing in it. Writes nothing.
/// Throws InputError for another program's database, or a later Taktlab's.
int formatVersion(Database& database);
/// Throws as that does, but needs no more than the file's header to be sound.
void refuseForeignHeader(Database& database);

enum class Journal { writeAhead, rollback };

/// Makes a workspace of a file with nothing in it, in one transaction.
void createTables(Database& database, Journal journal);

} // namespace takt
