#pragma once

#include "core/import/preview.h"
#include "core/tables/table.h"

namespace takt {

inline Table previewTable(const Preview& preview) {
    Table table{.header = preview.header, .notes = preview.notes};
    for (const std::vector<std::string>& row : preview.rows) {
        std::vector<TableCell>& cells = table.rows.emplace_back();
        for (const std::string& text : row) {
            cells.push_back({singleLine(text)});
        }
    }
    return table;
}

} // namespace takt
