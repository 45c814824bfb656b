#include "core/import/csv/decimal_mark.h"

#include "core/import/csv/cells.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {

std::optional<char> evidentMark(const CsvTable& table, std::span<const std::size_t> columns) {
    for (const CsvTable::Row& row : table.sample()) {
        for (const std::size_t column : columns) {
            const bool point = quantityIn(row[column], '.').has_value();
            if (point != quantityIn(row[column], ',').has_value()) {
                return point ? '.' : ',';
            }
        }
    }
    return std::nullopt;
}

char decimalMarkOf(const CsvTable& table, std::span<const std::size_t> columns) {
    if (const std::optional<char> mark = evidentMark(table, columns)) {
        return *mark;
    }
    const bool semicolons = table.delimiter() == ';';
    for (const std::size_t column : columns) {
        const auto marked = [&](char mark) {
            return [=](const CsvTable::Row& row) {
                return row[column].find(mark) != std::string::npos && !dateIn(row[column]);
            };
        };
        const std::vector<CsvTable::Row>& rows = table.sample();
        const auto doubtful = std::ranges::find_if(rows, marked(semicolons ? '.' : ','));
        if (doubtful == rows.end()) {
            continue;
        }
        // A program that writes three decimals writes them in every row.
        if (semicolons && std::ranges::all_of(rows, [&](const CsvTable::Row& row) {
                return isBlank(row[column]) || marked('.')(row);
            })) {
            return '.';
        }
        throw Ambiguous(fmt::format(
            "{} has '{}', which could be a fraction or thousands. Give --decimal point or comma.",
            table.file().path(), (*doubtful)[column]));
    }
    return semicolons ? ',' : '.';
}

} // namespace takt
