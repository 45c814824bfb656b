#pragma once

#include "core/import/csv/csv_table.h"
#include "core/import/import_options.h"

namespace takt {

struct CsvColumn {
    std::size_t index = 0;
    /// Its heading, or "column 2".
    std::string name;
    /// Empty if each cell has its own, or is a date.
    std::optional<Nanos> unit;
    Metric metric = Metric::roundTrip;
    /// In place of a unit.
    std::optional<double> tickNs;
    /// Its ticks are a timer's, which may wrap.
    bool isClock = false;
    bool countsDown = false;
};

/// What a table's columns are taken for.
struct CsvColumns {
    std::optional<CsvColumn> time;
    std::optional<std::size_t> sequence;
    std::vector<CsvColumn> measured;
    char decimalMark = '.';
    Notices notices;
};

/// Throws Ambiguous, naming the option that would settle it.
CsvColumns chooseColumns(const CsvTable& table, const ImportOptions& options);

} // namespace takt
