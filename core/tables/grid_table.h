// A grid in words.
#pragma once

#include "core/tables/grid.h"
#include "core/tables/table_text.h"

namespace takt {

/// One for the whole grid, so that its cells compare at a glance.
TimeUnit gridUnit(const Grid& grid);

/// "193 / 217 / 1,446"
std::string spreadText(const GridCell& cell, TimeUnit unit);
/// "15", "≥ 15" if some of the runs do not know, or a dash if none does.
std::string totalText(const Total& total);

/// Sets each cell against the one in its column and that run's row; or, if there is only one row,
/// against that run's cell. Throws InputError if the run is in none.
void setBaseline(Grid& grid, RunId run);
/// "+12 µs, × 1.30"; empty without a baseline.
std::string baselineText(const GridCell& cell);

/// A few lines for each row, and notes that explain the marks.
Table gridTable(const Grid& grid);

/// That table; or in CSV a line for each cell, with a number in each field.
std::string gridText(const Grid& grid, TableFormat format);

} // namespace takt
