#pragma once

#include "core/model/text.h"
#include "core/model/units.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace takt {

struct TableCell {
    enum class Kind { text, number, unknown };

    /// As people read it.
    std::string text;
    Kind kind = Kind::text;
    /// A number unrounded, for CSV.
    double value = 0;
    /// Bold or coloured, where the form allows. Its text must tell the trouble too.
    bool alarming = false;
    /// For a tooltip.
    std::string definition;

    static TableCell number(double value, std::string text) {
        return {std::move(text), Kind::number, value};
    }
    static TableCell count(std::optional<std::int64_t> value) {
        return value ? number(static_cast<double>(*value), formatCount(*value)) : unknown();
    }
    static TableCell duration(std::optional<double> ns) {
        return ns ? number(*ns, formatDuration(*ns)) : unknown();
    }
    static TableCell trouble(std::optional<std::int64_t> value) {
        TableCell cell = count(value);
        cell.alarming = value > 0;
        return cell;
    }
    /// Unknown unless both are of one sign: a ratio across zero says nothing.
    static TableCell ratio(std::optional<double> value, std::optional<double> base) {
        if (!value || !base || *base == 0 || *value / *base < 0) {
            return unknown();
        }
        const double ratio = *value / *base;
        const int decimals = ratio >= 100 ? 0 : ratio >= 0.1 ? 2 : 5;
        return number(ratio, formatFixed(ratio, decimals));
    }
    static TableCell unknown() { return {"–", Kind::unknown}; }
};

struct Table {
    std::vector<std::string> header;
    /// Each as long as the header.
    std::vector<std::vector<TableCell>> rows;
    /// What a reader must know to read it right.
    std::vector<std::string> notes;
    /// For tooltips, by the column's header.
    std::map<std::string, std::string> definitions;
};

} // namespace takt
