#pragma once

#include "core/measure/causes/machine_history.h"

namespace takt {

/// Where some time went, and the evidence for each cause.
struct TimeAccount {
    /// A time in which the thread, or a frame, waited for a CPU.
    struct Wait {
        Cause cause;
        int cpu = 0;
        MachineHistory::Span span;
    };
    struct Sleep {
        Nanos time = 0;
        /// The switch at which it began, and its `waking`. Each may be null.
        const KernelEvent* start = nullptr;
        const KernelEvent* end = nullptr;
    };

    std::map<Cause, Nanos> times;
    std::vector<Wait> waits;
    /// By cause, the longest.
    std::map<Cause, Sleep> sleeps;
    std::int64_t pageFaults = 0;
    /// Of the last wake-up.
    bool wokenByFrame = false;
    /// The last that the thread ran on.
    std::optional<int> cpu;

    void add(Cause cause, Nanos time) { times[cause] += time; }
    void addWait(Cause cause, int onCpu, MachineHistory::Span span);
    /// From the NIC's interrupt until `end`, within `span`. Returns when that began.
    Nanos addArrival(const MachineHistory::Arrival& arrival, Nanos end, MachineHistory::Span span);
};

/// One thread's states, through a trace.
class ThreadHistory {
public:
    using Span = MachineHistory::Span;

    ThreadHistory(const MachineHistory& machine, int pid);

    /// `sleepsUntilStart` says that its timer was set for the span's start, if the trace does not.
    void addTo(TimeAccount& account, Span span, bool sleepsUntilStart = false) const;
    bool sleepsIn(Span span) const;
    /// When its longest sleep in that span should have ended.
    std::optional<Nanos> release(Span span) const;

private:
    enum class State { running, woken, preempted, asleep };
    struct Spell {
        State state;
        Span span;
        /// The one that it has, or gets next.
        int cpu = 0;
        const KernelEvent* start = nullptr;
        const KernelEvent* end = nullptr;
    };

    /// What handlers and stalls took of a span in which it had that CPU. Returns their sum.
    Nanos addLost(TimeAccount& account, int cpu, Span span) const;
    void addRunning(TimeAccount& account, const Spell& spell, Span span) const;
    void addSleep(TimeAccount& account, const Spell& spell, Span span, bool sleepsUntilStart) const;

    const MachineHistory& machine_;
    std::vector<Spell> spells_;
    /// Its page faults and transmissions.
    std::vector<const KernelEvent*> work_;
};

} // namespace takt
