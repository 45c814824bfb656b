// What a term means, in the same words wherever it is explained.
#pragma once

namespace takt::definitions {

inline constexpr const char* roundTrip =
    "The reply's arrival minus the request's sending, on the client's clock: always the whole "
    "trip, never half.";
inline constexpr const char* missedDeadlines =
    "Round trips longer than the deadline. A reply that never came is counted as lost instead.";
inline constexpr const char* lateCycles =
    "Replies that came more than the deadline after their request's intended tick. Unlike missed "
    "deadlines, this shows a client that stalled before it sent.";
inline constexpr const char* lostReplies =
    "Replies that never came. In a group, each responder owes one for every request.";
inline constexpr const char* duplicateReplies =
    "Further replies of one responder to the same request. Only the first is measured.";
inline constexpr const char* reorderedReplies =
    "Replies that came after the same responder's reply to a later request.";
inline constexpr const char* silentResponders = "Those that were expected, and never answered.";

} // namespace takt::definitions
