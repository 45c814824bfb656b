#pragma once

#include "capture/read_capture.h"

namespace takt {

/// The same frames at two points, or requests and their replies.
struct Pairs {
    struct Pair {
        /// Its number at the first point, from 1.
        std::int64_t frame = 0;
        Nanos sent = 0;
        Nanos delay = 0;
    };

    std::string name;
    bool roundTrip = false;
    /// At the first point.
    int interface = 0;
    /// Without those that repeat a counter's value, or are a redundant network's second copies.
    std::int64_t frames = 0;
    /// The protocol that they were paired by, if not by content.
    std::string protocol;
    /// In the order of sending.
    SpillList<Pair> pairs;
    std::int64_t duplicates = 0;
    /// Frames that could not be told from another.
    std::int64_t identical = 0;
    /// Unpaired, but due before the later capture began or after it ended.
    std::int64_t outside = 0;
    /// The times of its first frames at the first point, which tell what kind of stream it is.
    std::shared_ptr<const TrackReader> sent;
    Nanos lastSent = 0;
};

/// A stream that was seen at only one point, or requests that got no reply.
struct Unpaired {
    std::string name;
    std::int64_t frames = 0;
    /// As in Pairs. Null unless it was seen where others set out.
    std::shared_ptr<const TrackReader> sent;
};

struct Paired : CaptureNotes {
    std::vector<Pairs> streams;
    std::vector<Unpaired> unpaired;
    std::vector<Unpaired> unanswered;
};

/// Between two captures; or with only one, between its ports and from requests to replies.
Paired pairFrames(CaptureFiles& earlier, CaptureFiles* later, const CaptureOptions& options,
                  const Progress& progress);

} // namespace takt
