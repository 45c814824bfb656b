#include "core/model/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

std::string groupThousands(std::string number) {
    const std::size_t firstDigit = number.starts_with('-') ? 1 : 0;
    for (std::size_t at = std::min(number.find('.'), number.size()); at > firstDigit + 3;) {
        at -= 3;
        number.insert(at, 1, ',');
    }
    return number;
}

} // namespace

std::string formatFixed(double value, int decimals) {
    const std::string number = fmt::format("{:.{}f}", value, decimals);
    const bool negativeZero =
        number[0] == '-' && number.find_first_not_of("-0.") == std::string::npos;
    return groupThousands(number.substr(negativeZero ? 1 : 0));
}

std::string formatNumber(double value, int decimals) {
    std::string number = formatFixed(value, decimals);
    if (decimals > 0) {
        number.erase(number.find_last_not_of('0') + 1);
        if (number.ends_with('.')) {
            number.pop_back();
        }
    }
    return number;
}

std::string formatCount(std::int64_t count) {
    return groupThousands(std::to_string(count));
}

std::string formatCount(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string_view withoutBlankEnds(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> partsOf(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.push_back(withoutBlankEnds(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

std::string capitalised(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') {
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    }
    return text;
}

std::string singleLine(std::string_view text) {
    std::string line(text);
    std::replace_if(
        line.begin(), line.end(), [](unsigned char c) { return c < 0x20 || c == 0x7f; }, ' ');
    return line;
}

} // namespace takt
