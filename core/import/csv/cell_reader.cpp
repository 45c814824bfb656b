#include "core/import/csv/cell_reader.h"

#include "core/import/csv/cells.h"

#include <fmt/core.h>

namespace takt {

std::optional<Nanos> CellReader::read(const CsvTable::Row& row) {
    constexpr Nanos day = 86'400 * nanosPerSecond;
    const std::string& cell = row[column_.index];
    if (isBlank(cell)) {
        return std::nullopt;
    }
    if (const std::optional<Nanos> date = dateIn(cell)) {
        return last_ = *date < day && last_ < 10'000 * day
                           ? *date + (last_ - *date + day / 2) / day * day
                           : *date;
    }
    const std::optional<Quantity> quantity = quantityIn(cell, decimalMark_);
    if (!quantity) {
        throw InputError(fmt::format("'{}' under '{}' is not a number{}.", cell.substr(0, 60),
                                     column_.name,
                                     isValue(cell) ? " like those above it. See --decimal"
                                                   : ", or a date such as 2026-12-25 17:20:53.5"));
    }
    if (!quantity->unit && !column_.unit) {
        throw InputError(fmt::format("'{}' under '{}' has no unit, as the cells above it have.",
                                     cell, column_.name));
    }
    const std::optional<Nanos> value =
        scaledNumber(quantity->number, quantity->unit ? *quantity->unit : *column_.unit);
    if (!value) {
        throw InputError(fmt::format("'{}' under '{}' is over 146 years. Is its unit right?", cell,
                                     column_.name));
    }
    return value;
}

} // namespace takt
