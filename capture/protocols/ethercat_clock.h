#pragma once

#include "capture/protocols/follower.h"

#include <map>

namespace takt::ethercat {

/// The reference slave's time in each returning frame, and the slaves' SYNC0 on that clock.
class DistributedClock {
public:
    /// These take a slave's configured address, or `missing` for all. A time has 8 bytes, or else
    /// its low 4.
    void setStart(std::int64_t slave, Bytes time, Nanos captured);
    void setCycle(std::int64_t slave, Nanos cycle);
    void setDelay(std::int64_t slave, Nanos delay);
    /// A frame that is to bring back the time has left, and one has returned.
    void noteSent() { ++sent_; }
    void add(const SeenMessage& message, Bytes time);

    /// Gives the cycles by that clock, and the time left before each distinct SYNC0.
    void finish(Findings& findings);

private:
    struct Passage {
        Nanos captured = 0;
        std::int64_t packet = 0;
        std::uint64_t time = 0;
        bool wide = false;
        /// Frames before it that did not return, and may still have passed the slaves.
        std::int64_t unreturned = 0;

        /// On the distributed clock. The capture's times tell how often 32 bits have wrapped.
        Nanos since(const Passage& earlier) const;
    };
    struct Sync0 {
        /// Its start time, and when that was written.
        std::optional<Passage> start;
        Nanos cycle = 0;
        Nanos delay = 0;
    };

    static Passage passageOf(Bytes time, Nanos captured, std::int64_t packet);
    template <typename Change>
    void change(std::int64_t slave, Change apply);
    static void addMargins(std::int64_t slave, const Sync0& sync0, std::size_t flow,
                           const SpillList<Passage>& passages, Findings& findings);

    std::int64_t sent_ = 0;
    std::map<std::int64_t, Sync0> slaves_;
    /// By flow.
    std::map<std::size_t, SpillList<Passage>> passages_;
};

} // namespace takt::ethercat
