#pragma once

#include "core/tables/table.h"

namespace takt {

/// `spreadsheet` is CSV with tabs, as a paste needs.
enum class TableFormat { text, csv, markdown, latex, spreadsheet };

/// Its cells are bare values, and it has no notes.
constexpr bool isData(TableFormat format) {
    return format == TableFormat::csv || format == TableFormat::spreadsheet;
}

/// Users' text stays text in each: it is never markup, a LaTeX command or a spreadsheet formula.
std::string tableText(const Table& table, TableFormat format);

/// Quoted where it must be, and never a formula.
std::string csvCell(const TableCell& cell);

} // namespace takt
