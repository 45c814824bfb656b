// The model as JSON. Users' scripts read these keys and workspaces hold them: add, never rename.
#pragma once

#include "core/model/run.h"

#include <nlohmann/json.hpp>

namespace takt {

using Json = nlohmann::ordered_json;

template <typename Value>
Json orNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

/// Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string jsonText(const Json& json, int indent = -1);

/// Without the members that are null, which read back the same and would slow the list of runs.
std::string storedText(Json json);

Json toJson(const Summary& summary);
Json toJson(const Recipe& recipe);
Json toJson(const TrackInfo& info);
Json toJson(const std::vector<Limit>& limits);
Json toJson(const Spike& spike);
Json toJson(const SpikeCensus& census);
Json toJson(const Culprit& culprit);
Json toJson(const Notices& notices);
Json toJson(const Unmeasured& unmeasured);

/// A run's settings, provenance and place in its campaign, as a workspace holds them.
std::string setupText(const Run& run);

} // namespace takt
