// What a term means, in the same words wherever it is explained.
#pragma once

namespace takt::definitions {

inline constexpr const char* mean = "The mean of every sample.";
inline constexpr const char* max = "The largest sample.";
inline constexpr const char* min = "The smallest sample.";
inline constexpr const char* range = "The largest sample minus the smallest.";
inline constexpr const char* stddev = "Of the population, from every sample.";
inline constexpr const char* frames = "Every frame of the stream, with any duplicates.";
inline constexpr const char* wakeUps = "One for each time that a thread woke.";
inline constexpr const char* lost =
    "Counter values never seen. With the sender's records: the frames that its kernel dropped, and "
    "those that the capture should have seen and did not. Unknown without a counter.";
inline constexpr const char* percentile = "The percentile p is the sample of rank p·n/100, rounded "
                                          "up: so many % of the samples are at or below it.";
inline constexpr const char* duplicates =
    "Frames whose counter value had been seen before. Unknown without a counter.";
inline constexpr const char* reordered =
    "Frames that came after one with a higher counter. Unknown without a counter.";
inline constexpr const char* period =
    "The cycle time, or nominal period. If declared, the frames themselves give it. If inferred, "
    "it is the nearest round value within 500 ppm of the fitted period, or else the fitted period.";
inline constexpr const char* longestInterval =
    "The longest time between successive frames, whatever the counter says.";
inline constexpr const char* frequencyOffset =
    "How far the fitted period is from the nominal one: the rate difference between the sender's "
    "clock and the one that made the timestamps.";
inline constexpr const char* resolution =
    "The smallest step that the timestamps really show. Unknown if they hardly vary.";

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
inline constexpr const char* missedInARow = "The most cycles in a row that brought no new frame, "
                                            "lost or late. This is what trips a watchdog.";

} // namespace takt::definitions
