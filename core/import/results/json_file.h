#pragma once

#include "core/import/results/text_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace takt {

/// Throws InputError past the largest number, and for a float, which at today's date has lost its
/// nanoseconds.
inline std::int64_t wholeIn(const nlohmann::json& value) {
    if (value.is_number_float() ||
        std::abs(value.get<double>()) >= static_cast<double>(largestNumber)) {
        throw InputError(
            fmt::format("The JSON has {} where a whole number below 2^62 belongs. Give the file "
                        "as its tool wrote it.",
                        value.dump()));
    }
    return value.get<std::int64_t>();
}

/// `read(document)`, with any fault of the JSON as an InputError. `keep` is nlohmann's parser
/// callback.
template <typename Read>
auto readJson(const TextFile& file, const nlohmann::json::parser_callback_t& keep, Read read) {
    constexpr int deepest = 64;
    if (file.size() > std::size_t{1} << 30) {
        throw InputError(file.path() + " is over 1 GiB, the limit for JSON. Split the test.");
    }
    try {
        return read(nlohmann::json::parse(file.text().begin(), file.text().end(),
                                          [&](int depth, auto event, nlohmann::json& value) {
                                              if (depth > deepest) {
                                                  throw InputError(
                                                      fmt::format("{} is nested over {} deep.",
                                                                  file.path(), deepest));
                                              }
                                              return !keep || keep(depth, event, value);
                                          }));
    } catch (const nlohmann::json::exception& error) {
        const std::string_view reason = error.what();
        throw InputError(fmt::format("{} is cut off or damaged:{}.", file.path(),
                                     reason.substr(reason.find(']') + 1, 200)));
    }
}

} // namespace takt
