#pragma once

#include "core/tables/table.h"

namespace takt {

enum class TableFormat { text, csv, markdown, latex };

/// Users' text stays text in each: it is never markup, a LaTeX command or a spreadsheet formula.
/// CSV has the cells alone; the other forms are followed by the notes.
std::string tableText(const Table& table, TableFormat format);

} // namespace takt
