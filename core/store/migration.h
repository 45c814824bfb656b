#pragma once

#include "core/store/database.h"

namespace takt {

/// Brings an older workspace up to today's format, in one transaction, and leaves the connection
/// fit only to be closed. Throws SQLITE_BUSY while any other connection has the file open: that may
/// be an older Taktlab's, which could save nothing more.
void migrate(Database& database);

/// Makes this connection show an older workspace in today's format, as it is at this moment. The
/// file is not written, and the samples are not copied.
void showMigrated(Database& database);

} // namespace takt
