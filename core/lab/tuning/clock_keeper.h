#pragma once

#include "core/lab/device/daemons.h"
#include "core/lab/run/listener.h"
#include "core/lab/tuning/drivers.h"
#include "core/lab/tuning/tuner.h"

namespace takt::lab {

/// The plan's daemons steer the system's clock, or pass its time on.
inline bool needsSteadyClock(const Tuning& tuning) {
    return tuning.phc2sys || (tuning.ptp4l && !tuning.ptp4l->hardwareTimestamps);
}

/// Makes a device's clocks ready for the plan's daemons, and sees that they are put back.
class ClockKeeper {
public:
    /// It only reads. All keepers are made before any acts, as devices may share a machine.
    ClockKeeper(Tuner& tuner, const Tuning& tuning, NicFacts nic, std::vector<Daemon> daemons);

    /// Before the changes that may reset the adapter.
    void prepare();
    /// After them, once the link is steady.
    void settle();
    /// Until the device's own daemons have got over a reset.
    void awaitOwnDaemons(const Listener& listener, const Progress& progress);
    /// Makes CLOCK_TAI lead UTC by so many seconds.
    void setTaiOffset(std::int64_t seconds);
    /// Names NTP if the system's clock was corrected while the NIC's followed it.
    void readAfter(Run& run, const KeyValues& now) const;

private:
    /// NTP's corrections would reach the wire, through the plan's daemons or the device's own.
    bool followsSystemClock() const;
    bool rateChanges(int times, Clock::duration limit, const Progress& progress) const;
    void keepSystemClock();
    void pauseNtp();
    void setNicClock();
    /// The plan's daemons start from a NIC clock that we set.
    bool ownsNicClock() const {
        return tuning_.phc2sys || (tuning_.ptp4l && tuning_.ptp4l->hardwareTimestamps);
    }

    Tuner& tuner_;
    const Tuning& tuning_;
    NicFacts found_;
    std::vector<Daemon> daemons_;
    /// Around a reset that would set the clock which the device's own daemons steer: one stops them
    /// and notes its time, and the other sets it again and lets them go on.
    std::optional<Command> hold_;
    std::optional<Command> release_;
    /// By the device's own daemons: before the reset, and not again after it.
    bool wasSteered_ = false;
    bool unsteered_ = false;
};

} // namespace takt::lab
