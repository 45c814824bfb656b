#pragma once

#include "core/import/recording.h"
#include "core/lab/device/device.h"

namespace takt::lab {

/// A probe on a device, and its recording as it arrives.
class RunningProbe {
public:
    RunningProbe(Device& device, const Words& command);

    /// Takes what has come. Throws SystemError, with the probe's own words, if it ended before it
    /// was ready, and LinkLost if the device has been silent for longer than it may be.
    void poll();
    void start();
    void stop();
    bool ended() const { return ended_; }
    /// Lines for its standard input, after the start.
    void order(const std::string& lines);
    /// From now on, silence for longer than this and the device's lease means a cut link.
    void expectNewsEvery(Nanos interval);

    /// Its hello, without what the device's own entries in the run have.
    KeyValues ownSettings(const Run& run) const;

    Device& device() const { return *device_; }
    Recording recording;

private:
    Device* device_;
    RequestId child_;
    std::string errors_;
    bool ended_ = false;
    std::optional<Clock::duration> longestSilence_;
    Clock::time_point lastHeard_ = Clock::now();
};

} // namespace takt::lab
