#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace takt {

/// "1,234,567.5": at most `decimals` decimals, without trailing zeros.
std::string formatNumber(double value, int decimals = 0);
/// "6.0": exactly so many decimals, for columns of numbers.
std::string formatFixed(double value, int decimals);
std::string formatCount(std::int64_t count);
/// "1 frame", "2,000 frames".
std::string formatCount(std::int64_t count, std::string_view noun);

std::string_view withoutBlankEnds(std::string_view text);
/// Each without blank ends.
std::vector<std::string_view> partsOf(std::string_view text, char separator);
/// Only A to Z change.
std::string lowerCase(std::string_view text);
std::string capitalised(std::string text);

/// The text with each control character made a space, so that it is safe in a line of output.
std::string singleLine(std::string_view text);

} // namespace takt
