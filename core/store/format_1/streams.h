#pragma once

#include <nlohmann/json.hpp>

#include <optional>

namespace takt::format_1 {

using Json = nlohmann::json;

/// What is known of a run's capture as a whole.
struct CaptureFacts {
    std::optional<std::pair<std::int64_t, std::int64_t>> span;
    /// Which streams had them was not kept, so each must be taken to have had them all.
    std::int64_t sorted = 0;
};

/// The track has frames of the run's one capture. A probe's frames were seen at several places,
/// each with a clock of its own.
bool isOfOwnCapture(const Json& info);

/// Adds to a track's description what its protocol, identity and name tell. False if it is not of
/// captured frames, or cannot be read.
bool describeStream(Json& info, const CaptureFacts& capture);

} // namespace takt::format_1
