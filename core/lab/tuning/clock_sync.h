#pragma once

#include "core/lab/tuning/sync_log.h"
#include "core/lab/tuning/tuner.h"

namespace takt::lab {

/// A running ptp4l or phc2sys.
class ClockSync {
public:
    static ClockSync startPtp4l(Tuner& tuner, const Tuning& tuning);
    /// It keeps the NIC's clock equal to CLOCK_TAI, as launch-time offload takes for granted.
    /// Throws SystemError if that would step the date, and the plan does not ask for it.
    static ClockSync startPhc2sys(Tuner& tuner, const Tuning& tuning);

    /// "ptp4l on talker"
    std::string title() const { return program_ + " on " + device_->name(); }
    /// Throws SystemError if it ends or does not lock in time.
    void awaitLock(const Progress& progress);
    const SyncLog& log() const { return log_; }
    std::shared_ptr<const TrackReader> record();
    /// Takes what it has said. Throws SystemError if it has ended.
    void poll();
    /// Stores how it went, and warns if the lock was lost. False in that case.
    bool report(Run& run) const;

private:
    ClockSync(Tuner& tuner, const Words& command, LockRule rule);

    Device* device_;
    std::string program_;
    LockRule rule_;
    std::optional<RequestId> child_;
    SyncLog log_;
    /// It steers the system's clock, and may only slew it.
    bool keepsDate_ = false;
};

} // namespace takt::lab
