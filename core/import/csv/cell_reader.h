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
    std::optional<Nanos> timeOfTicks(const std::string& number);

    CsvColumn column_;
    char decimalMark_;
    /// For times of day, which start again at midnight.
    Nanos last_ = 0;
    /// For a timer that wraps.
    std::optional<std::int64_t> lastTicks_;
    std::int64_t longestStep_ = 0;
    std::int64_t wrappedTicks_ = 0;
};

/// Empty if the table has no sequence numbers, or that row has none.
std::optional<std::int64_t> sequenceIn(const CsvTable::Row& row, const CsvColumns& columns);

} // namespace takt
