#pragma once

#include "core/lab/run/listener.h"
#include "core/lab/tuning/clock_keeper.h"
#include "core/lab/tuning/clock_sync.h"

#include <deque>

namespace takt::lab {

/// A cell's clocks and time daemons, on all its devices. The steps come in this order, and may
/// throw SystemError.
class TimeKeeping {
public:
    void add(Tuner& tuner, const Tuning& tuning, const NicFacts& nic,
             const std::vector<Daemon>& daemons);
    /// Before and after whatever may reset an adapter.
    void prepare();
    void settle();
    /// Starts the daemons, each once the clock that it follows is steady.
    void lock(const Listener& listener, const Progress& progress);
    /// `said` is what `takt-probe clocks` says of the device now.
    void readBefore(const std::string& device, const KeyValues& said);
    /// Adds a track for each daemon's offsets.
    void record(RunData& data);
    void poll();
    void readAfter(Run& run);

    bool lockHeld() const { return lockHeld_; }

private:
    struct Member {
        Tuner& tuner;
        const Tuning& tuning;
        const Driver& driver;
        ClockKeeper keeper;
        Nanos bootTime = 0;

        bool isSlave() const { return tuning.ptp4l && !tuning.ptp4l->master; }
    };

    void awaitLocks(const Listener& listener, const Progress& progress);

    std::map<std::string, Member> members_;
    std::deque<ClockSync> syncs_;
    /// So many of them have locked.
    std::size_t locked_ = 0;
    bool lockHeld_ = true;
};

} // namespace takt::lab
