#pragma once

#include "core/import/csv/csv_columns.h"

namespace takt {

/// Reads one column's cells as ns, from the top down.
class CellReader {
public:
    CellReader(CsvColumn column, char decimalMark)
        : column_(std::move(column)), decimalMark_(decimalMark) {}

    /// Empty if the cell is blank. Throws InputError if it is no time.
    std::optional<Nanos> read(const CsvTable::Row& row);

private:
    CsvColumn column_;
    char decimalMark_;
    /// For times of day, which start again at midnight.
    Nanos last_ = 0;
};

} // namespace takt
