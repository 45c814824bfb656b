#include "core/import/csv/cells.h"

#include "core/import/scanning.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

namespace takt {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr auto nowhere = std::string_view::npos;

void replaceAll(std::string& text, std::string_view old, std::string_view fresh) {
    for (std::size_t at = text.find(old); at != nowhere; at = text.find(old, at + fresh.size())) {
        text.replace(at, old.size(), fresh);
    }
}

/// Takes the marks out of "-1,234,567". False if they do not part it into thousands.
bool ungroup(std::string& whole) {
    const std::size_t sign = whole.starts_with('-') || whole.starts_with('+') ? 1 : 0;
    const std::size_t first = whole.find_first_not_of(digits, sign);
    if (first == nowhere) {
        return true;
    }
    const char mark = whole[first];
    if (first == sign || first > sign + 3 || whole[sign] == '0' ||
        std::string_view(".,' ").find(mark) == nowhere || (whole.size() - first) % 4 != 0) {
        return false;
    }
    for (std::size_t at = first; at < whole.size(); at += 3) {
        if (whole[at] != mark) {
            return false;
        }
        whole.erase(at, 1);
    }
    return true;
}

std::optional<Nanos> dayIn(std::string_view text) {
    const std::size_t mark = text.find_first_not_of(digits);
    const std::vector<std::string_view> parts = partsOf(text, mark != nowhere ? text[mark] : '-');
    // Day and month could be either way round in 01/02/2026.
    const bool yearFirst = mark == 4;
    if (parts.size() != 3 || (!yearFirst && (text[mark] != '.' || parts[2].size() != 4))) {
        return std::nullopt;
    }
    const auto part = [&](std::size_t index, std::int64_t most) {
        const std::int64_t value = wholeNumber(parts[yearFirst ? index : 2 - index]).value_or(0);
        return value > 0 && value <= most ? static_cast<int>(value) : 0;
    };
    const std::chrono::year_month_day day =
        std::chrono::year(part(0, 2261)) / part(1, 12) / part(2, 31);
    return day.ok() && part(0, 2261) >= 1970
               ? std::optional(
                     std::chrono::nanoseconds(std::chrono::sys_days(day).time_since_epoch())
                         .count())
               : std::nullopt;
}

/// "Nov 14, 2023", as Wireshark has it.
std::optional<Nanos> namedDayIn(std::string_view text) {
    const std::vector<std::string_view> words = wordsOf(text);
    const std::size_t month =
        words.size() == 3 && words[0].size() == 3
            ? std::string_view("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").find(words[0])
            : nowhere;
    return month != nowhere && words[1].ends_with(',')
               ? dayIn(fmt::format("{}-{}-{}", words[2], month / 4 + 1,
                                   words[1].substr(0, words[1].size() - 1)))
               : std::nullopt;
}

std::optional<Nanos> clockIn(std::string_view text) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789:.,"), text.size());
    const std::vector<std::string_view> parts = partsOf(text.substr(0, end), ':');
    if (parts.size() != 3) {
        return std::nullopt;
    }
    const std::optional<std::int64_t> hours = wholeNumber(parts[0]);
    const std::optional<std::int64_t> minutes = wholeNumber(parts[1]);
    const std::optional<Nanos> seconds = numberAfter(parts[2], "", nanosPerSecond);
    std::string zone(withoutBlankEnds(text.substr(end)));
    std::erase(zone, ':');
    std::optional<std::int64_t> ahead = 0;
    // A zone's name moves every time alike. AM and PM would not.
    const bool named = zone != "AM" && zone != "PM" && std::ranges::all_of(zone, [](char each) {
                           return each >= 'A' && each <= 'Z';
                       });
    if (!named) {
        ahead = zone.size() == 5 ? scaledNumber(zone, 1) : std::nullopt;
    }
    if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59 || seconds < 0 ||
        seconds >= 61 * nanosPerSecond || !ahead) {
        return std::nullopt;
    }
    return ((*hours - *ahead / 100) * 60 + *minutes - *ahead % 100) * 60 * nanosPerSecond +
           *seconds;
}

} // namespace

std::optional<Nanos> unitNamed(std::string_view word) {
    struct Unit {
        std::string_view symbol;
        std::string_view name;
        Nanos ns;
    };
    constexpr std::array<Unit, 7> units{{{"n", "nano", 1},
                                         {"u", "micro", 1000},
                                         {"µ", "micro", 1000},
                                         {"μ", "micro", 1000},
                                         // What is left of a µ that was not saved as Unicode.
                                         {"\uFFFD", "micro", 1000},
                                         {"m", "milli", 1'000'000},
                                         {"", "", nanosPerSecond}}};
    constexpr std::array<std::string_view, 5> endings{"s", "sec", "secs", "second", "seconds"};
    const std::string lower = lowerCase(withoutBlankEnds(word));
    for (const Unit& unit : units) {
        for (const std::string_view prefix : {unit.symbol, unit.name}) {
            if (lower.starts_with(prefix) &&
                std::ranges::count(endings, std::string_view(lower).substr(prefix.size())) > 0) {
                return unit.ns;
            }
        }
    }
    return std::nullopt;
}

bool isBlank(std::string_view cell) {
    constexpr std::array<std::string_view, 13> words{
        "", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "lost", "timeout"};
    return cell.size() <= 7 && std::ranges::count(words, lowerCase(cell)) > 0;
}

std::optional<Quantity> quantityIn(std::string_view cell, char decimalMark) {
    const std::size_t end = cell.find_last_of(digits);
    if (end == nowhere) {
        return std::nullopt;
    }
    Quantity quantity{std::string(cell.substr(cell.starts_with('\'') ? 1 : 0))};
    std::string& number = quantity.number;
    if (number.find_first_not_of("0123456789-") == nowhere && number.find('-', 1) == nowhere) {
        return quantity;
    }
    for (const auto& [old, fresh] :
         {std::pair("\u00a0", " "), {"\u202f", " "}, {"’", "'"}, {"−", "-"}}) {
        replaceAll(number, old, fresh);
    }
    const std::string suffix = number.substr(number.find_last_of(digits) + 1);
    quantity.unit = suffix.empty() ? std::nullopt : unitNamed(suffix);
    if (!quantity.unit && !withoutBlankEnds(suffix).empty() && suffix != ".") {
        return std::nullopt;
    }
    number.resize(number.size() - suffix.size());
    const std::size_t wholeEnd =
        std::min({number.find(decimalMark), number.find_first_of("eE"), number.size()});
    std::string whole = number.substr(0, wholeEnd);
    if (!ungroup(whole)) {
        return std::nullopt;
    }
    number.replace(0, wholeEnd, whole);
    std::ranges::replace(number, decimalMark, '.');
    // Any size will do here.
    return scaledNumber(number.substr(0, std::min<std::size_t>(number.find_first_of("eE"), 18)),
                        1) &&
                   number.find_first_not_of("0123456789.eE+-") == nowhere
               ? std::optional(quantity)
               : std::nullopt;
}

std::optional<Nanos> dateIn(std::string_view cell) {
    if (cell.find(':') == nowhere) {
        return std::nullopt;
    }
    const std::size_t gap = cell.substr(0, cell.find(':')).find_last_of(" T");
    const std::string_view date = withoutBlankEnds(cell.substr(0, gap));
    const std::optional<Nanos> day = gap == nowhere              ? 0
                                     : date.find(' ') == nowhere ? dayIn(date)
                                                                 : namedDayIn(date);
    const std::optional<Nanos> clock = clockIn(withoutBlankEnds(cell.substr(gap + 1)));
    return day && clock ? std::optional(*day + *clock) : std::nullopt;
}

bool isValue(std::string_view cell) {
    return quantityIn(cell, '.') || quantityIn(cell, ',') || dateIn(cell);
}

} // namespace takt
