#pragma once

#include "core/lab/run/running_probe.h"

namespace takt::lab {

/// Something that watches for a run's frames: a capture, or a receiving probe.
/// Every function may throw SystemError.
class FrameReceiver {
public:
    virtual ~FrameReceiver() = default;

    /// Takes what has come, without waiting.
    virtual void poll() = 0;
    /// No frame that passes from now on is missed without being counted.
    virtual bool listening() const = 0;
    virtual void stop() = 0;
    /// Once it has stopped and handed over its last frame: how many it failed to keep.
    virtual std::optional<std::int64_t> drops() const = 0;
    virtual ReceivedFrames& seenFrames() = 0;
};

/// How many it should have written, by the totals on its standard error. Empty without those.
std::optional<std::int64_t> framesPassedToTcpdump(const std::string& said, bool onLoopback);

/// libpcap in this process.
std::unique_ptr<FrameReceiver> captureHere(const CapturePlan& capture);
/// tcpdump on the device, for the streams of this cell.
std::unique_ptr<FrameReceiver> captureOn(Device& device, const CapturePlan& capture,
                                         const Cell& cell);
std::unique_ptr<FrameReceiver> receiveOn(Device& device, const Words& command);

} // namespace takt::lab
