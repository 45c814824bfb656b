#include "core/import/csv/csv_table.h"

#include "core/import/csv/cells.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace takt {
namespace {

using Row = CsvTable::Row;

constexpr std::size_t openingRows = 400;
constexpr std::size_t mostColumns = 4096;
constexpr std::size_t mostRowBytes = std::size_t{1} << 20;
constexpr char noDelimiter = '\n';

/// Gathers lines into rows. A quoted cell may run over several. A blank as delimiter is any run of
/// blanks.
class Splitter {
public:
    explicit Splitter(char delimiter) : delimiter_(delimiter) {}

    /// The row that this line ends, unless it is blank.
    Row* take(std::string_view line) {
        if (!quoted_) {
            row_.assign(1, "");
            bytes_ = 0;
        }
        if (bytes_ += line.size(); bytes_ > mostRowBytes) {
            throw InputError("A row is over 1 MiB long. Is a quotation mark left open?");
        }
        for (std::size_t at = 0; at < line.size(); ++at) {
            const bool doubled = quoted_ && line.substr(at, 2) == "\"\"";
            at += doubled ? 1 : 0;
            takeLetter(line[at], doubled);
        }
        if (quoted_) {
            row_.back() += ' ';
            return nullptr;
        }
        for (std::string& cell : row_) {
            cell = std::string(withoutBlankEnds(cell));
        }
        while (!row_.empty() && row_.back().empty()) {
            row_.pop_back();
        }
        if (row_.size() > mostColumns) {
            throw InputError(fmt::format("A row has over {} columns.", formatCount(mostColumns)));
        }
        return row_.empty() ? nullptr : &row_;
    }
    bool isOpen() const { return quoted_; }

private:
    void takeLetter(char letter, bool doubled) {
        if (letter == '"' && !doubled && (quoted_ || withoutBlankEnds(row_.back()).empty())) {
            quoted_ = !quoted_;
        } else if (quoted_ || letter != delimiter_) {
            row_.back() += letter;
        } else if (delimiter_ != ' ' || !row_.back().empty()) {
            row_.emplace_back();
        }
    }

    char delimiter_;
    Row row_;
    std::size_t bytes_ = 0;
    bool quoted_ = false;
};

/// The fewest cells that a row has had, and the fewest characters and decimals in the last column.
class ShortestRow {
public:
    ShortestRow(std::size_t columns, bool endsInValues)
        : columns_(columns), endsInValues_(endsInValues) {}

    void add(const Row& row) {
        ++rows_;
        cells_ = std::min(cells_, row.size());
        if (endsInValue(row)) {
            ++values_;
            characters_ = std::min(characters_, row.back().size());
            decimals_ = std::min(decimals_, decimalsOf(row.back()));
        }
    }
    bool isLongerThan(const Row& row) const {
        return (rows_ >= enoughRows && row.size() < cells_) ||
               (values_ >= enoughRows && endsInValue(row) &&
                (row.back().size() < characters_ || decimalsOf(row.back()) < decimals_));
    }

private:
    /// Among fewer, the last is often the shortest by chance.
    static constexpr std::size_t enoughRows = 8;

    static std::size_t decimalsOf(const std::string& cell) {
        const std::size_t mark = cell.find_last_of(".,");
        return mark != std::string::npos ? cell.size() - mark - 1 : 0;
    }
    bool endsInValue(const Row& row) const {
        return endsInValues_ && row.size() == columns_ && !isBlank(row.back());
    }

    std::size_t columns_;
    bool endsInValues_;
    std::size_t rows_ = 0;
    std::size_t values_ = 0;
    std::size_t cells_ = SIZE_MAX;
    std::size_t characters_ = SIZE_MAX;
    std::size_t decimals_ = SIZE_MAX;
};

std::vector<Row> opening(std::string_view text, char delimiter) {
    std::vector<Row> rows;
    Splitter splitter(delimiter);
    while (!text.empty() && rows.size() < openingRows) {
        const std::size_t end = std::min(text.find('\n'), text.size() - 1);
        if (const Row* row = splitter.take(text.substr(0, end + 1 - (text[end] == '\n' ? 1 : 0)))) {
            rows.push_back(*row);
        }
        text.remove_prefix(end + 1);
    }
    return rows;
}

/// Titles stand at the top, so the lower half shows what the data is like.
std::span<const Row> lowerHalf(const std::vector<Row>& rows) {
    return std::span(rows).subspan(rows.size() / 2);
}

bool hasValue(const Row& row) {
    return std::ranges::any_of(row, isValue);
}

/// Every row is its own number and a value, with no heading above.
bool areNumbered(const std::vector<Row>& rows) {
    const std::optional<std::int64_t> first = wholeNumber(rows[0][0]);
    std::int64_t steps = 0;
    return rows.size() > 2 && first && std::ranges::all_of(rows, [&](const Row& row) {
               return row.size() > 1 && wholeNumber(row[0]) == Int128{*first} + steps++;
           });
}

/// "rtt_us" above "12,5" is one column, and so is "12 345".
bool isOneColumn(const std::vector<Row>& rows, const std::vector<Row>& lines) {
    const auto isHeading = [](const Row& row) { return row.size() > 1 && !hasValue(row); };
    const auto values = std::ranges::count_if(lowerHalf(lines), hasValue);
    return 2 * values >= std::ssize(lowerHalf(lines)) && std::ranges::none_of(rows, isHeading) &&
           !areNumbered(rows);
}

char findDelimiter(std::string_view text) {
    const std::vector<Row> lines = opening(text, noDelimiter);
    // Then even one column has a delimiter, after each value.
    const bool noLineIsValue = std::ranges::none_of(lowerHalf(lines), hasValue);
    for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
        const std::vector<Row> rows = opening(text, delimiter);
        const auto parted = std::ranges::count_if(lowerHalf(rows), [&](const Row& row) {
            return hasValue(row) &&
                   (row.size() > 1 ? delimiter != ' ' || !unitNamed(row[1]) : noLineIsValue);
        });
        const bool mayBeInNumbers = delimiter == ',' || delimiter == ' ';
        if (parted > 0 && 4 * parted >= std::ssize(lowerHalf(rows)) &&
            !(mayBeInNumbers && isOneColumn(rows, lines))) {
            return delimiter;
        }
    }
    return noDelimiter;
}

/// What a spreadsheet or a script writes for a number that it could not work out.
bool isFailedValue(const std::string& cell) {
    const std::string lower = lowerCase(cell);
    return lower == "inf" || lower == "-inf" || lower == "infinity" ||
           (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
            cell.find(' ') == std::string::npos);
}

bool isComment(const Row& row) {
    return row[0].starts_with('#') && !isBlank(row[0]) && !isFailedValue(row[0]);
}

/// "-----" under the headings.
bool isRule(const Row& row) {
    return std::ranges::all_of(row,
                               [](const std::string& cell) {
                                   return cell.find_first_not_of("-=:+") == std::string::npos;
                               }) &&
           row.back().size() > 2;
}

std::string_view withoutBrackets(std::string_view cell) {
    return cell.size() > 2 && (cell[0] == '(' || cell[0] == '[') ? cell.substr(1, cell.size() - 2)
                                                                 : cell;
}

bool namesUnit(std::string heading) {
    std::ranges::replace_if(
        heading,
        [](char letter) {
            return has("_()[]/", {&letter, 1});
        },
        ' ');
    return std::ranges::any_of(wordsOf(heading),
                               [](std::string_view word) { return unitNamed(word).has_value(); });
}

/// ">5000" under "rtt_us" is no heading below a title.
bool isMarredValue(const Row& row, const Row& above) {
    return row.size() == 1 && above.size() == 1 && namesUnit(above[0]) && !namesUnit(row[0]) &&
           row[0].find_first_of("0123456789") != std::string::npos;
}

} // namespace

CsvTable::CsvTable(const TextFile& file) : file_(file) {
    std::vector<Row> rows;
    try {
        delimiter_ = findDelimiter(file.head());
        rows = opening(file.head(), delimiter_);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", file.path(), error.what()));
    }
    findValuedColumns(rows);
    const auto first = std::ranges::find_if(rows, [this](const Row& row) { return isData(row); });
    if (first == rows.end()) {
        throw InputError(fmt::format("{} is not a pcap, pcapng or ERF capture, or a known tool's "
                                     "results, and as a table it has no rows of numbers.",
                                     file.path()));
    }
    findHeadings({rows.begin(), first});
    std::copy_if(first, rows.end(), std::back_inserter(sample_),
                 [this](const Row& row) { return isData(row); });
    // More cells than headings would be a decimal comma taken for a delimiter.
    valued_.resize(headings_.empty() ? valued_.size() : headings_.size());
    headings_.resize(valued_.size());
    for (Row& row : sample_) {
        row.resize(headings_.size());
    }
}

void CsvTable::findValuedColumns(const std::vector<Row>& rows) {
    // A value counts double, so that the sums below a short table do not outvote it.
    std::map<std::size_t, int> votes;
    for (const Row& row : lowerHalf(rows)) {
        for (std::size_t column = 0; column < row.size() && !isComment(row) && hasValue(row);
             ++column) {
            votes[column] += isValue(row[column]) ? 2 : isBlank(row[column]) ? 0 : -1;
        }
    }
    for (const auto& vote : votes) {
        valued_.push_back(vote.second > 0);
    }
}

bool CsvTable::isData(const Row& row) const {
    bool any = false;
    for (std::size_t column = 0; column < std::min(row.size(), valued_.size()); ++column) {
        if (valued_[column] && !isBlank(row[column])) {
            if (!isValue(row[column])) {
                return false;
            }
            any = true;
        }
    }
    return any && !isComment(row);
}

void CsvTable::findHeadings(std::span<const Row> above) {
    const auto isUnits = [](const Row& row) {
        return std::ranges::any_of(row, [](const std::string& cell) {
            return unitNamed(withoutBrackets(cell)).has_value();
        });
    };
    const std::size_t width = static_cast<std::size_t>(
        std::ranges::find(valued_.rbegin(), valued_.rend(), true).base() - valued_.begin());
    const auto isWords = [&](const Row& row) {
        return row.size() >= width && !hasValue(row) && !std::ranges::all_of(row, isBlank) &&
               !isRule(row) && !isFailedValue(row[0]);
    };
    // A comment may be the headings, but only if there are no others.
    auto found = std::find_if(above.rbegin(), above.rend(), [&](const Row& row) {
        return isWords(row) && (!isComment(row) || row[0] == "#");
    });
    found = found != above.rend() ? found : std::find_if(above.rbegin(), above.rend(), isWords);
    if (found != above.rend() && std::next(found) != above.rend() && isWords(*std::next(found)) &&
        isMarredValue(*found, *std::next(found))) {
        ++found;
    }
    // Rows in between are data, whose faults must be told.
    rowsAbove_ =
        found != above.rend() ? static_cast<std::size_t>(above.rend() - found) : above.size();
    if (found == above.rend()) {
        return;
    }
    headingRows_ = {headings_ = *found};
    if (const auto names = std::next(found);
        isUnits(*found) && names != above.rend() && isWords(*names)) {
        headingRows_.push_back(*names);
        headings_.resize(std::max(headings_.size(), names->size()));
        for (std::size_t column = 0; column < names->size(); ++column) {
            headings_[column] =
                (*names)[column] + (headings_[column].empty()
                                        ? ""
                                        : fmt::format(" ({})", withoutBrackets(headings_[column])));
        }
    }
    if (delimiter_ == ' ' && headings_[0] == "#") {
        headings_.erase(headings_.begin());
    } else if (headings_[0].size() > 1 && headings_[0].starts_with('#')) {
        headings_[0] = std::string(withoutBlankEnds(headings_[0].substr(1)));
    }
}

bool CsvTable::isPassedOver(const Row& row) const {
    return isComment(row) || std::ranges::count(headingRows_, row) > 0 || isRule(row);
}

void CsvTable::forEachRow(const std::function<void(const Row&)>& visit, Notices& notices) const {

    Splitter splitter(delimiter_);
    ShortestRow shortest(headings_.size(), !valued_.empty() && valued_.back());
    std::size_t count = 0;
    bool cut = false;
    const auto takeLine = [&](std::string_view line) {
        const bool mayBeCut = line.data() == file_.unendedLine().data() && !splitter.isOpen();
        Row* row = splitter.take(line);
        cut = mayBeCut && splitter.isOpen();
        if (row == nullptr || ++count <= rowsAbove_ || isPassedOver(*row)) {
            return;
        }
        if (row->size() > headings_.size() && !headingRows_.empty()) {
            throw InputError(fmt::format("It has {} cells, and the headings have {}.", row->size(),
                                         headings_.size()));
        }
        cut = mayBeCut && shortest.isLongerThan(*row);
        shortest.add(*row);
        row->resize(headings_.size());
        try {
            visit(*row);
        } catch (const InputError&) {
            if (!cut) {
                throw;
            }
        }
    };
    file_.forEachLine(takeLine, true);
    if (cut) {
        notices.push_back(file_.cutNotice());
    } else if (splitter.isOpen()) {
        throw InputError(
            fmt::format("{} ends inside a quotation mark that was never closed.", file_.path()));
    }
}

} // namespace takt
