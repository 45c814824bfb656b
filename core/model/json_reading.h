// The model from the JSON of json.h. Each function throws InputError if its text is not that.
#pragma once

#include "core/model/run.h"

namespace takt {

/// The settings are checked now, and put together when they are first looked at.
void readSetup(std::string_view text, Run& run);

Summary summaryFromJson(std::string_view text);
Recipe recipeFromJson(std::string_view text);
TrackInfo trackInfoFromJson(std::string_view text);
std::vector<Limit> limitsFromJson(std::string_view text);
Spike spikeFromJson(std::string_view text);
Notices noticesFromJson(std::string_view text);
Unmeasured unmeasuredFromJson(std::string_view text);

} // namespace takt
