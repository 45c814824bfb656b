#pragma once

#include "core/import/csv/csv_table.h"
#include "core/import/import_options.h"
#include "core/model/run.h"

namespace takt {

/// A logic analyser's export, as a stream for the rising and one for the falling edges of each
/// channel. Empty if the table is no such export, or has no times.
std::optional<RunData> readLogicEdges(const CsvTable& table, const ImportOptions& options);

} // namespace takt
