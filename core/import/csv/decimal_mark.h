#pragma once

#include "core/import/csv/csv_table.h"

namespace takt {

/// If a cell in these columns can be read in only one way, as 0,5 can and 1,234 cannot.
std::optional<char> evidentMark(const CsvTable& table, std::span<const std::size_t> columns);
/// Else the delimiter's custom. Throws Ambiguous if that leaves a doubt.
char decimalMarkOf(const CsvTable& table, std::span<const std::size_t> columns);

} // namespace takt
