#pragma once

#include "capture/read_capture.h"
#include "core/model/run.h"

#include <functional>

namespace takt {

/// The frames that `takt-probe observe` tells of, sorted into streams as they come. They have
/// zeros for their payloads.
class ObservedFrames final : public FrameSource {
public:
    /// `drafts` is as for LiveReader.
    ObservedFrames(const CaptureOptions& options, Tracks* drafts)
        : reader(*this, options, drafts) {}

    /// The body of a TAKT_RECORD_FRAMES. Throws BrokenFile if it is damaged.
    void take(Bytes body);

    bool next(Frame& frame) override;
    const std::vector<Port>& ports() const override { return ports_; }
    Nanos silence() const override { return std::max<Nanos>(now_ - time_, 0); }

    /// On the device, at its latest record.
    Nanos now() const { return now_; }
    std::int64_t count() const { return count_; }
    std::int64_t drops() const { return drops_; }
    std::int64_t lateCycles() const { return lateCycles_; }

    /// Gets each frame, with the probe's number for its flow.
    std::function<void(const Frame&, std::uint64_t)> onFrame;
    LiveReader reader;

private:
    struct Slot {
        std::uint64_t flow = 0;
        std::vector<std::uint8_t> bytes;
    };

    std::uint64_t takeNumber();

    std::vector<Port> ports_{Port{}};
    std::map<std::uint64_t, Slot> slots_;
    Bytes unread_;
    Nanos time_ = 0;
    Nanos now_ = 0;
    std::int64_t count_ = 0;
    std::int64_t drops_ = 0;
    std::int64_t lateCycles_ = 0;
};

/// Tells the run where its timestamps come from, and what the probe missed.
void concludeObserving(const ObservedFrames& frames, Run& run);

} // namespace takt
