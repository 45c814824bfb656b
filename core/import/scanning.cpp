#include "core/import/scanning.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <algorithm>

namespace takt {
namespace {

constexpr int mostDigits = 36;
/// A float that was printed in full falls short of its whole number by less than one in so many.
constexpr int guardDigits = 4;

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

std::optional<std::int64_t> exponentIn(std::string_view power) {
    return wholeNumber(power.substr(power.starts_with('+') ? 1 : 0));
}

/// digits × 10^exponent
std::optional<Int128> shifted(Int128 digits, std::int64_t exponent) {
    for (; exponent < -guardDigits && digits != 0; ++exponent) {
        digits = exponent == -guardDigits - 1 ? (digits + 5) / 10 : digits / 10;
    }
    for (; exponent != 0 && digits != 0 && (exponent < 0 || digits <= largestNumber);
         exponent += exponent < 0 ? 1 : -1) {
        digits = exponent < 0 ? digits / 10 : digits * 10;
    }
    return digits <= largestNumber ? std::optional(digits) : std::nullopt;
}

} // namespace

std::optional<std::int64_t> scaledNumber(std::string_view text, std::int64_t unit) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    std::int64_t exponent = 0;
    if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
        const std::optional<std::int64_t> given = exponentIn(text.substr(mark + 1));
        if (given < -999 || given > 999) {
            return std::nullopt;
        }
        exponent = *given;
        text = text.substr(0, mark);
    }
    for (; unit >= 10; unit /= 10) {
        ++exponent;
    }
    Int128 digits = 0;
    int kept = 0;
    bool fraction = false;
    for (const char letter : text) {
        if (letter == '.' && !fraction) {
            fraction = true;
        } else if (!isDigit(letter)) {
            return std::nullopt;
        } else if (++kept <= mostDigits) {
            digits = digits * 10 + (letter - '0');
            exponent -= fraction ? 1 : 0;
        } else {
            exponent += fraction ? 0 : 1;
        }
    }
    const std::optional<Int128> whole = kept > 0 ? shifted(digits, exponent) : std::nullopt;
    return whole ? std::optional(static_cast<std::int64_t>(negative ? -*whole : *whole))
                 : std::nullopt;
}

std::optional<std::int64_t> numberAfter(std::string_view line, std::string_view label,
                                        std::int64_t unit) {
    const std::size_t at = line.find(label);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    line = withoutBlankEnds(line.substr(at + label.size()));
    std::string number(line.substr(0, line.find_first_not_of("-0123456789.,")));
    number.erase(number.find_last_not_of(',') + 1);
    std::ranges::replace(number, ',', '.');
    return scaledNumber(number, unit);
}

std::optional<double> quantityAfter(std::string_view line, std::string_view label,
                                    std::int64_t unit) {
    return numberAfter(line, label, unit);
}

std::vector<std::string_view> wordsOf(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    std::vector<std::string_view> words;
    for (std::size_t start = text.find_first_not_of(blanks); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(blanks, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(blanks, end);
    }
    return words;
}

} // namespace takt
