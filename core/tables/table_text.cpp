#include "core/tables/table_text.h"

#include "core/model/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace takt {
namespace {

using Lines = std::vector<std::vector<std::string>>;
using Escapes = std::map<std::string_view, std::string_view>;

template <typename Write>
Lines cellTexts(const Table& table, Write write) {
    Lines lines(1);
    for (const std::string& title : table.header) {
        lines.back().push_back(write(TableCell{title}));
    }
    for (const std::vector<TableCell>& row : table.rows) {
        lines.emplace_back();
        std::transform(row.begin(), row.end(), std::back_inserter(lines.back()), write);
    }
    return lines;
}

bool alignsRight(const Table& table, std::size_t column) {
    return std::any_of(table.rows.begin(), table.rows.end(),
                       [&](const auto& row) { return row[column].kind != TableCell::Kind::text; });
}

std::string escaped(std::string_view text, const Escapes& escapes) {
    const std::string line = singleLine(text);
    std::string result;
    for (std::string_view rest = line; !rest.empty();) {
        const auto found = std::find_if(escapes.begin(), escapes.end(), [&](const auto& escape) {
            return rest.starts_with(escape.first);
        });
        result += found != escapes.end() ? found->second : rest.substr(0, 1);
        rest.remove_prefix(found != escapes.end() ? found->first.size() : 1);
    }
    return result;
}

/// In terminal columns, as fmt counts them when it pads.
std::size_t displayWidth(const std::string& text) {
    const std::size_t room = 2 * text.size() + 1;
    return room + text.size() - fmt::formatted_size("{:{}}", text, room);
}

void pad(const Table& table, Lines& lines) {
    for (std::size_t column = 0; column < table.header.size(); ++column) {
        std::size_t width = 2;
        for (const auto& line : lines) {
            width = std::max(width, displayWidth(line[column]));
        }
        const bool right = alignsRight(table, column);
        for (auto& line : lines) {
            std::string& text = line[column];
            text.insert(right ? 0 : text.size(), width - displayWidth(text), ' ');
        }
    }
}

std::string plainText(const Table& table) {
    Lines lines = cellTexts(table, [](const TableCell& cell) { return singleLine(cell.text); });
    pad(table, lines);
    std::string text;
    for (const auto& line : lines) {
        const std::string joined = fmt::format("{}", fmt::join(line, "  "));
        text += joined.substr(0, joined.find_last_not_of(' ') + 1) + "\n";
    }
    text += table.notes.empty() ? "" : "\n";
    for (const std::string& note : table.notes) {
        text += singleLine(note) + "\n";
    }
    return text;
}

std::string csv(const Table& table, std::string_view separator) {
    std::string text;
    for (const auto& line : cellTexts(table, csvCell)) {
        text += fmt::format("{}\n", fmt::join(line, separator));
    }
    return text;
}

std::string markdown(const Table& table) {
    static const Escapes escapes{{"\\", "\\\\"}, {"|", "\\|"},  {"*", "\\*"},  {"_", "\\_"},
                                 {"`", "\\`"},   {"[", "\\["},  {"]", "\\]"},  {"~", "\\~"},
                                 {"$", "\\$"},   {"<", "&lt;"}, {"&", "&amp;"}};
    Lines lines = cellTexts(table, [](const TableCell& cell) {
        const std::string text = escaped(cell.text, escapes);
        return cell.alarming ? "**" + text + "**" : text;
    });
    pad(table, lines);
    std::vector<std::string> rule;
    for (std::size_t column = 0; column < table.header.size(); ++column) {
        const std::string dashes(displayWidth(lines[0][column]) - 1, '-');
        rule.push_back(alignsRight(table, column) ? dashes + ":" : ":" + dashes);
    }
    lines.insert(lines.begin() + 1, rule);
    std::string text;
    for (const auto& line : lines) {
        text += fmt::format("| {} |\n", fmt::join(line, " | "));
    }
    for (const std::string& note : table.notes) {
        text += "\n" + escaped(note, escapes) + "\n";
    }
    return text;
}

std::string latexText(std::string_view text) {
    static const Escapes escapes{{"\\", "\\textbackslash{}"},
                                 {"&", "\\&"},
                                 {"%", "\\%"},
                                 {"$", "\\$"},
                                 {"#", "\\#"},
                                 {"_", "\\_"},
                                 {"{", "\\{"},
                                 {"}", "\\}"},
                                 {"[", "{[}"},
                                 {"*", "{*}"},
                                 {"~", "\\textasciitilde{}"},
                                 {"^", "\\textasciicircum{}"},
                                 {"<", "\\textless{}"},
                                 {">", "\\textgreater{}"},
                                 {"|", "\\textbar{}"},
                                 {"−", "$-$"},
                                 {"–", "--"},
                                 {"≥", "$\\geq$"},
                                 {"Δ", "$\\Delta$"},
                                 {"\"", "\\texttt{\"}"},
                                 {"×", "$\\times$"},
                                 {"÷", "$\\div$"},
                                 {"µ", "$\\mu$"}};
    return escaped(text, escapes);
}

/// A campaign's run has a long name, which would push a table past the margin.
std::string stacked(std::string heading) {
    constexpr std::size_t longest = 32;
    if (heading.size() <= longest || heading.find(", ") == std::string::npos) {
        return heading;
    }
    for (std::size_t at = 0; (at = heading.find(", ", at)) != std::string::npos;) {
        heading.replace(at, 2, ",\\\\{}");
    }
    return "\\shortstack[r]{" + heading + "}";
}

std::string latex(const Table& table) {
    Lines lines = cellTexts(table, [](const TableCell& cell) {
        const bool negative = cell.kind == TableCell::Kind::number && cell.text.starts_with('-');
        const std::string text =
            negative ? "$-$" + latexText(cell.text.substr(1)) : latexText(cell.text);
        return cell.alarming ? "\\textbf{" + text + "}" : text;
    });
    for (std::size_t column = 1; column < table.header.size(); ++column) {
        lines[0][column] = stacked(lines[0][column]);
    }
    pad(table, lines);
    std::string alignment;
    for (std::size_t column = 0; column < table.header.size(); ++column) {
        alignment += alignsRight(table, column) ? 'r' : 'l';
    }
    std::string text = "\\begin{tabular}{" + alignment + "}\n\\hline\n";
    for (const auto& line : lines) {
        text += fmt::format("{} \\\\\n{}", fmt::join(line, " & "),
                            &line == &lines.front() ? "\\hline\n" : "");
    }
    text += "\\hline\n\\end{tabular}\n";
    for (const std::string& note : table.notes) {
        text += "\n{\\footnotesize " + latexText(note) + "\\par}\n";
    }
    return text;
}

} // namespace

std::string csvCell(const TableCell& cell) {
    if (cell.kind != TableCell::Kind::text) {
        return cell.kind == TableCell::Kind::number ? fmt::format("{}", cell.value + 0.0) : "";
    }
    std::string text = escaped(cell.text, {{"\"", "\"\""}});
    // A spreadsheet would run it as a formula.
    const std::size_t first = text.find_first_not_of(' ');
    if (first != std::string::npos && text.find_first_of("=+-@") == first) {
        text.insert(0, 1, '\'');
    }
    return text.find_first_of(",;\"") == std::string::npos ? text : '"' + text + '"';
}

std::string tableText(const Table& table, TableFormat format) {
    switch (format) {
    case TableFormat::csv:
        return csv(table, ",");
    case TableFormat::spreadsheet:
        return csv(table, "\t");
    case TableFormat::markdown:
        return markdown(table);
    case TableFormat::latex:
        return latex(table);
    case TableFormat::text:
        break;
    }
    return plainText(table);
}

} // namespace takt
