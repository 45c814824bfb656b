// Enumerations as people type them.
#pragma once

#include "core/model/error.h"
#include "core/model/text.h"

#include <algorithm>
#include <vector>

namespace takt {

template <typename Value>
using Vocabulary = std::vector<std::pair<const char*, Value>>;

/// The value that a word stands for, in any letter case. Throws InputError, naming the words.
template <typename Value>
Value oneOf(std::string_view word, const Vocabulary<Value>& words) {
    std::string valid;
    for (const auto& [known, value] : words) {
        if (lowerCase(withoutBlankEnds(word)) == known) {
            return value;
        }
        valid += (valid.empty() ? "" : ", ") + std::string(known);
    }
    throw InputError("'" + std::string(word) + "' is not one of " + valid + ".");
}

template <typename Value>
std::string wordFor(Value value, const Vocabulary<Value>& words) {
    return std::ranges::find(words, value, &Vocabulary<Value>::value_type::second)->first;
}

} // namespace takt
