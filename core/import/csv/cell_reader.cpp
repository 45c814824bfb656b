#include "core/import/csv/cell_reader.h"

#include "core/import/csv/cells.h"

#include <fmt/core.h>

#include <cmath>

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
    if (!quantity->unit && !column_.unit && !column_.tickNs) {
        throw InputError(fmt::format("'{}' under '{}' has no unit, as the cells above it have.",
                                     cell, column_.name));
    }
    const std::optional<Nanos> unit = quantity->unit ? quantity->unit : column_.unit;
    const std::optional<Nanos> value =
        unit ? scaledNumber(quantity->number, *unit) : timeOfTicks(quantity->number);
    if (!value) {
        throw InputError(fmt::format("'{}' under '{}' is over 146 years. Is its unit right?", cell,
                                     column_.name));
    }
    return value;
}

std::optional<Nanos> CellReader::timeOfTicks(const std::string& number) {
    std::optional<std::int64_t> ticks = scaledNumber(number, 1);
    if (!ticks ||
        number.find_first_of("123456789", number.find('.')) < number.find_first_of("eE")) {
        throw InputError(fmt::format("'{}' under '{}' is not a whole number of ticks.",
                                     number.substr(0, 60), column_.name));
    }
    ticks = column_.countsDown ? -*ticks : *ticks;
    const std::int64_t before = std::exchange(lastTicks_, ticks).value_or(*ticks);
    std::int64_t step = *ticks - before;
    for (const int bits : {16, 24, 32}) {
        // A fall that no wrap explains is left for the check of the times' order.
        const std::int64_t turn = std::int64_t{1} << bits;
        if (column_.isClock && step < 0 && -step < turn && std::abs(before) < turn &&
            step + turn <= std::max(turn / 16, 2 * longestStep_)) {
            step += turn;
            wrappedTicks_ += turn;
        }
    }
    longestStep_ = std::max(longestStep_, std::min(step, largestNumber / 2));
    const long double ns = static_cast<long double>(*ticks + wrappedTicks_) *
                           static_cast<long double>(column_.tickNs.value());
    return std::abs(ns) < static_cast<long double>(largestNumber)
               ? std::optional<Nanos>(std::llround(ns))
               : std::nullopt;
}

std::optional<std::int64_t> sequenceIn(const CsvTable::Row& row, const CsvColumns& columns) {
    // A data frame writes 7.0 for 7, and a spreadsheet may group thousands.
    const std::optional<Quantity> quantity =
        columns.sequence ? quantityIn(row[*columns.sequence], columns.decimalMark) : std::nullopt;
    return quantity ? scaledNumber(quantity->number, 1) : std::nullopt;
}

} // namespace takt
