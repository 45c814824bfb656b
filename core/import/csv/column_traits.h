#pragma once

#include "core/import/csv/csv_columns.h"

namespace takt {

/// A column of values, and what its heading and first cells say.
struct ColumnTraits : CsvColumn {
    /// Its heading's, in lower case.
    std::vector<std::string> words;
    /// Those of the table's sample, in billionths and without their unit.
    std::vector<Int128> values;
    /// Its cells are dates, or have units of their own.
    bool selfEvident = false;
    bool dates = false;
    /// Nearly always up, or nearly always down.
    bool monotonic = false;

    bool has(std::initializer_list<std::string_view> any) const;
    bool hasUnit() const { return unit || tickNs || selfEvident; }
    /// Gives it the unit that the options have for times. Throws Ambiguous if it then has none.
    void takeAsClock(const CsvTable& table, const ImportOptions& options);
    bool isNamedTime() const;
    bool isSequence() const;
    bool isCount() const;
    std::optional<Metric> namedMetric() const;
    bool isNamedLatency() const;

    /// Each value is above the one before, in enough rows to rule out chance.
    bool rises() const;
    /// It rises by the same step in at least this share of its rows.
    bool stepsEvenly(double share) const;
    /// It is 0, 1, 2 and so on, from any start.
    bool numbersRows() const;
    /// Whole numbers from 0, with nothing to say that they are times.
    bool couldBeCounts() const;
    /// The same, and only 0 and 1.
    bool holdsLevels() const;
};

ColumnTraits traitsOf(const CsvTable& table, std::size_t index);

} // namespace takt
