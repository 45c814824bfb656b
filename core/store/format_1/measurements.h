// Format 1 told the kinds of measurement and track apart by their names, and by which of their
// fields were null.
#pragma once

#include "core/store/format_1/streams.h"

namespace takt::format_1 {

void convertRecipe(Json& recipe);
void convertSummary(Json& summary, const std::string& measurement, const Json& oldRecipe);
/// False if it is unchanged.
bool convertTrack(Json& info);

/// What a measurement of a probe's stream is called now.
std::string currentName(std::string measurement);

} // namespace takt::format_1
