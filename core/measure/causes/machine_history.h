#pragma once

#include "core/measure/causes/kernel_trace.h"
#include "core/model/spike.h"

#include <map>

namespace takt {

/// What a trace says of each CPU, and of each wake-up and received frame. It refers to the trace.
class MachineHistory {
public:
    struct Stretch {
        Nanos from = 0;
        Nanos to = 0;
        /// The task, even while a handler has interrupted it.
        int pid = 0;
        std::optional<Holder> handler;
        std::string handlerName;
    };
    /// A received frame's way up from the NIC, as far as it is known.
    struct Arrival {
        std::optional<Nanos> interrupt;
        std::optional<Nanos> softirqRaised;
        int cpu = 0;
    };
    struct Wake {
        bool byTimer = false;
        /// Empty if the timer was set before the trace starts.
        std::optional<Nanos> timerDue;
        std::optional<Arrival> byFrame;
        bool byTask = false;
    };
    using Span = std::pair<Nanos, Nanos>;

    explicit MachineHistory(const KernelTrace& trace);

    const KernelTrace& trace() const { return trace_; }
    const std::map<int, std::vector<Stretch>>& cpus() const { return cpus_; }
    /// Of a `waking`, and of a `receive`.
    const Wake& wake(const KernelEvent& event) const { return wakes_.at(&event); }
    const Arrival& arrival(const KernelEvent& event) const { return arrivals_.at(&event); }
    /// How long in that span a timer was due on the CPU, which took no interrupt.
    Nanos stalled(int cpu, Span span) const;

    /// Without its time.
    Culprit task(int pid) const;
    Culprit holderOf(const Stretch& stretch) const;

    static Nanos overlap(Span one, Span other) {
        return std::max<Nanos>(
            std::min(one.second, other.second) - std::max(one.first, other.first), 0);
    }

private:
    class Reader;
    struct Task {
        std::string name;
        /// How often it was seen with each. A lock can lend it a higher one for a moment.
        std::map<int, int> priorities;
    };

    const KernelTrace& trace_;
    std::map<int, std::vector<Stretch>> cpus_;
    std::map<int, std::vector<Span>> stalls_;
    std::map<int, Task> tasks_;
    std::map<const KernelEvent*, Wake> wakes_;
    std::map<const KernelEvent*, Arrival> arrivals_;
};

} // namespace takt
