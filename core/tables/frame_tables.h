#pragma once

#include "core/measure/streams/frame_account.h"
#include "core/tables/table.h"

namespace takt {

/// A row for each way that a cycle can end, and a column for each stream.
Table fateTable(std::span<const FrameAccount> accounts);

/// Where one stream's time went: a row for each stage, and one for its launch error.
Table stageTable(const FrameAccount& account);

} // namespace takt
