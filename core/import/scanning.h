// The numbers and words in what programs print.
#pragma once

#include "core/model/time.h"

#include <optional>
#include <string_view>
#include <vector>

namespace takt {

/// 146 years in ns. Any two numbers of a tool's can be added or subtracted.
inline constexpr std::int64_t largestNumber = (std::int64_t{1} << 62) - 1;

inline bool has(std::string_view text, std::string_view words) {
    return text.find(words) != std::string_view::npos;
}

/// "-12.5" or "1.25e-3" times a power of ten, exactly, with any fraction cut off. Empty if it is no
/// number, or is past the largest.
std::optional<std::int64_t> scaledNumber(std::string_view text, std::int64_t unit);
/// The number that follows the first `label` in the line, after any blanks. It may have a decimal
/// comma.
std::optional<std::int64_t> numberAfter(std::string_view line, std::string_view label,
                                        std::int64_t unit = 1);
/// The same, for Statistics.
std::optional<double> quantityAfter(std::string_view line, std::string_view label,
                                    std::int64_t unit);
/// Parted by blanks and line ends.
std::vector<std::string_view> wordsOf(std::string_view text);

} // namespace takt
