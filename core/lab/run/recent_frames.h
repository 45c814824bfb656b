#pragma once

#include "capture/frame_source.h"
#include "core/import/import_options.h"
#include "core/lab/run/listener.h"

#include <deque>

namespace takt::lab {

/// Streams are told apart only once all their frames are known. So what must be known of them
/// meanwhile comes from a copy of the latest.
class RecentFrames {
public:
    struct Kept {
        Frame frame;
        std::vector<std::uint8_t> bytes;
        /// For an observed frame: the probe's number for its flow.
        std::uint64_t flow = 0;
    };

    void add(const Frame& frame, std::uint64_t flow = 0);
    const std::deque<Kept>& frames() const { return frames_; }

    /// As a capture, whose packets count from the oldest.
    RunData measure(const ImportOptions& options) const;
    /// Of a stream that `measure` has just given.
    const Kept& firstOf(const TrackReader& stream) const;

private:
    std::deque<Kept> frames_;
};

/// Adds what `measure` gave to a live view of the run.
void showRecent(const RunData& recent, const Run& run, Live& live);

} // namespace takt::lab
