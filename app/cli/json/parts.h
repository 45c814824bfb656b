// The objects that stand in more than one command's output.
#pragma once

#include "app/cli/json/output.h"
#include "core/model/json.h"

#include <fmt/core.h>

namespace takt::cli {

inline void print(const Json& json) {
    fmt::print("{}\n", jsonText(json, 2));
}

Json runHeadJson(const Run& run);
Json measurementJson(const Run& run, const Measurement& measurement);
Json runListJson(std::span<const Run> runs);
Json gridJson(const Grid& grid);

} // namespace takt::cli
