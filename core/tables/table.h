#pragma once

#include <string>
#include <vector>

namespace takt {

struct Cell {
    enum class Kind { text, number, unknown };

    /// As people read it.
    std::string text;
    Kind kind = Kind::text;
    /// A number unrounded, for CSV.
    double value = 0;

    static Cell number(double value, std::string text) {
        return {std::move(text), Kind::number, value};
    }
    static Cell unknown() { return {"–", Kind::unknown}; }
};

struct Table {
    std::vector<std::string> header;
    /// Each as long as the header.
    std::vector<std::vector<Cell>> rows;
    /// What a reader must know to read it right.
    std::vector<std::string> notes;
};

} // namespace takt
