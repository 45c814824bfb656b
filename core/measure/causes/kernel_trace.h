// The kernel's trace around a late cycle, as plain values. Times are on the frames' clock.
#pragma once

#include "core/model/time.h"

#include <string>
#include <vector>

namespace takt {

struct KernelEvent {
    enum class Kind {
        taskSwitch,
        waking,
        irqEntry,
        irqExit,
        softirqRaise,
        softirqEntry,
        softirqExit,
        timerStart,
        timerEntry,
        timerExit,
        enqueue,
        transmit,
        transmitted,
        receive,
        pageFault
    };

    Kind kind = Kind::taskSwitch;
    Nanos time = 0;
    int cpu = 0;
    /// The task that had the CPU, and 0 for none.
    int pid = 0;
    bool inHardIrq = false;
    /// The task that is woken or comes next, a softirq's number, or a timer's or a frame's address.
    std::uint64_t subject = 0;
    /// When a timer is due, or the time as it expires, both on its own clock; a frame's length;
    /// or at a switch, 1 if the task that leaves can go on.
    std::int64_t value = 0;
    /// How much later than that the timer may expire, to share an interrupt with another.
    Nanos slack = 0;
    /// Of that task, of an interrupt, or of a frame's interface.
    std::string name;
    /// As the kernel counts it: below 100 is real time, and lower goes first.
    int priority = 0;
    /// At a switch, of the task that leaves.
    std::string ownName;
    int ownPriority = 0;
    /// Innermost first.
    std::vector<std::string> stack;
};

struct KernelTrace {
    /// In order of time.
    std::vector<KernelEvent> events;
    /// Before this, some CPU's events were written over.
    Nanos wholeFrom = 0;
};

} // namespace takt
