#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace takt::format_1 {

using Json = nlohmann::json;

/// What a warning, which was only words, stood for.
struct Meaning {
    std::string_view code;
    bool isDoubt = false;
    /// Analysis finds it in the samples, so it belongs in a summary and goes with that.
    bool isMadeAgain = false;
};

/// A note, if the words are not known.
Meaning meaningOf(std::string_view warning);

Json noticeOf(const Meaning& meaning, const std::string& words);

/// How many records it says were put in time order; 0 if it is another warning.
std::int64_t recordsSorted(std::string_view warning);

} // namespace takt::format_1
