// One cell of a CSV, as spreadsheets and scripts write it.
#pragma once

#include "core/model/time.h"

#include <optional>
#include <string>
#include <string_view>

namespace takt {

/// "us", "µs", "usec", "Microseconds"; in ns.
std::optional<Nanos> unitNamed(std::string_view word);

/// Empty, or a word such as "NaN" or "timeout".
bool isBlank(std::string_view cell);

struct Quantity {
    /// As scaledNumber takes it.
    std::string number;
    /// If the cell has one of its own: "12.5 ms".
    std::optional<Nanos> unit;
};

/// With that decimal mark, and thousands grouped by the other, by blanks or by apostrophes.
std::optional<Quantity> quantityIn(std::string_view cell, char decimalMark);

/// "2026-12-25T17:20:53.5+01:00", "25.12.2026 17:20:53,5", or a time of day alone. UTC unless it
/// says.
std::optional<Nanos> dateIn(std::string_view cell);

/// A number with either decimal mark, or a date.
bool isValue(std::string_view cell);

} // namespace takt
