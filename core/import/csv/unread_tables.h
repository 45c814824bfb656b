// Tables whose rows are not samples or frames. Read as such, they would give plausible nonsense.
#pragma once

#include "core/import/csv/column_traits.h"

namespace takt {

/// It is a logic analyser's export, with or without a column of times.
bool isOfLevels(const std::vector<ColumnTraits>& columns);

/// Throws InputError for a histogram or an instrument's waveform, and Ambiguous for what may be a
/// histogram. Neither names an option, as none would read it rightly.
void refuseUnreadTable(const CsvTable& table, const std::vector<ColumnTraits>& columns,
                       const ImportOptions& options);

} // namespace takt
