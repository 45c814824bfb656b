#include "core/measure/causes/machine_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace takt {

class MachineHistory::Reader {
public:
    explicit Reader(MachineHistory& history) : history_(history) {}

    void take(const KernelEvent& event) {
        using enum KernelEvent::Kind;
        Cpu& cpu = cpus_.try_emplace(event.cpu, Cpu{event.time}).first->second;
        // On PREEMPT_RT a softirq can be preempted, so it belongs to its task and not to the CPU.
        Context& own = contexts_[event.pid != 0 ? event.pid : -1 - event.cpu];
        endStretch(event, cpu, own);
        switch (event.kind) {
        case taskSwitch:
            // By the name that it leaves with, as it may have started another program.
            noteTask(event.pid, event.ownName, event.ownPriority);
            [[fallthrough]];
        case waking:
            noteTask(static_cast<int>(event.subject), event.name, event.priority);
            noteWake(event, own);
            break;
        case irqEntry:
            own.handlers.push_back({Holder::irq, event.name, event.time});
            break;
        case softirqRaise:
            if (event.subject == netRx && !cpu.raised) {
                cpu.raised = arrivalSoFar(event, own);
                cpu.raised->softirqRaised = cpu.raised->softirqRaised.value_or(event.time);
            }
            break;
        case softirqEntry:
            enterSoftirq(event, cpu, own);
            break;
        case irqExit:
        case softirqExit:
            leaveHandler(event.kind == irqExit ? Holder::irq : Holder::softirq, own);
            break;
        case timerStart:
            timers_[event.subject] = &event;
            break;
        case timerEntry:
            enterTimer(event, own);
            break;
        case timerExit:
            own.timers.resize(own.timers.empty() ? 0 : own.timers.size() - 1);
            break;
        case receive:
            history_.arrivals_[&event] = arrivalSoFar(event, own);
            break;
        case enqueue:
        case transmit:
        case transmitted:
        case pageFault:
            break;
        }
    }

private:
    static constexpr std::uint64_t netRx = 3;

    struct Handler {
        Holder kind;
        std::string name;
        Nanos since = 0;
        std::optional<Arrival> receiving;
    };
    struct Context {
        /// Innermost last, as are the timers that are expiring, each with when it was due.
        std::vector<Handler> handlers;
        std::vector<std::optional<Nanos>> timers;
        /// The interrupt that last woke the task, as one does the thread of its handler.
        std::optional<Nanos> wokenAt;
    };
    struct Cpu {
        Nanos since = 0;
        /// NET_RX is waiting to run.
        std::optional<Arrival> raised;
    };

    void noteTask(int pid, const std::string& name, int priority) {
        Task& task = history_.tasks_[pid];
        if (task.name != name) {
            task = {name};
        }
        ++task.priorities[priority];
    }

    void endStretch(const KernelEvent& event, Cpu& cpu, const Context& own) {
        Stretch stretch{std::exchange(cpu.since, event.time), event.time, event.pid};
        if (!own.handlers.empty()) {
            stretch.handler = own.handlers.back().kind;
            stretch.handlerName = own.handlers.back().name;
        }
        std::vector<Stretch>& all = history_.cpus_[event.cpu];
        if (!all.empty() && all.back().pid == stretch.pid &&
            all.back().handlerName == stretch.handlerName) {
            all.back().to = stretch.to;
        } else if (stretch.to > stretch.from) {
            all.push_back(std::move(stretch));
        }
    }

    Arrival arrivalSoFar(const KernelEvent& event, const Context& own) const {
        if (own.handlers.empty()) {
            const bool threaded = history_.task(event.pid).kind == Holder::irq;
            return {threaded ? own.wokenAt : std::nullopt, std::nullopt, event.cpu};
        }
        const Handler& handler = own.handlers.back();
        return handler.receiving.value_or(
            Arrival{handler.kind == Holder::irq ? std::optional(handler.since) : std::nullopt,
                    std::nullopt, event.cpu});
    }

    void noteWake(const KernelEvent& event, const Context& own) {
        if (event.kind != KernelEvent::Kind::waking) {
            return;
        }
        const Handler* handler = own.handlers.empty() ? nullptr : &own.handlers.back();
        const bool inIrq = handler != nullptr && handler->kind == Holder::irq;
        contexts_[static_cast<int>(event.subject)].wokenAt =
            inIrq ? std::optional(handler->since) : std::nullopt;
        history_.wakes_[&event] = {
            .byTimer = !own.timers.empty(),
            .timerDue = own.timers.empty() ? std::nullopt : own.timers.back(),
            .byFrame = handler != nullptr ? handler->receiving : std::nullopt,
            .byTask = handler == nullptr && !event.inHardIrq && event.pid != 0};
    }

    static void enterSoftirq(const KernelEvent& event, Cpu& cpu, Context& own) {
        constexpr std::array names{"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                   "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
        own.handlers.push_back(
            {Holder::softirq,
             fmt::format("softirq {}",
                         event.subject < names.size() ? names.at(event.subject) : "?"),
             event.time});
        if (event.subject == netRx) {
            own.handlers.back().receiving =
                std::exchange(cpu.raised, {}).value_or(Arrival{.cpu = event.cpu});
        }
    }

    /// The trace may start inside one.
    static void leaveHandler(Holder kind, Context& own) {
        if (!own.handlers.empty() && own.handlers.back().kind == kind) {
            own.handlers.pop_back();
        }
    }

    void enterTimer(const KernelEvent& event, Context& own) {
        constexpr Nanos leastStall = 20'000;
        const auto started = timers_.find(event.subject);
        if (started == timers_.end()) {
            own.timers.emplace_back();
            return;
        }
        // One that was set for a time in the past was not due before it was set.
        const Nanos overdue =
            std::clamp<Nanos>(wrappingDifference(event.value, started->second->value), 0,
                              event.time - started->second->time);
        own.timers.emplace_back(event.time - overdue);
        const Nanos stall = overdue - std::clamp<Nanos>(started->second->slack, 0, overdue);
        timers_.erase(started);
        std::vector<Span>& stalls = history_.stalls_[event.cpu];
        if (event.inHardIrq && stall > leastStall) {
            stalls.emplace_back(
                std::max(event.time - stall, stalls.empty() ? 0 : stalls.back().second),
                event.time);
        }
    }

    MachineHistory& history_;
    std::map<int, Cpu> cpus_;
    std::map<int, Context> contexts_;
    std::map<std::uint64_t, const KernelEvent*> timers_;
};

MachineHistory::MachineHistory(const KernelTrace& trace) : trace_(trace) {
    Reader reader(*this);
    for (const KernelEvent& event : trace.events) {
        reader.take(event);
    }
}

Nanos MachineHistory::stalled(int cpu, Span span) const {
    Nanos time = 0;
    if (const auto found = stalls_.find(cpu); found != stalls_.end()) {
        for (const Span& stall : found->second) {
            time += overlap(stall, span);
        }
    }
    return time;
}

Culprit MachineHistory::task(int pid) const {
    constexpr int realTimeBelow = 100;
    const auto found = tasks_.find(pid);
    if (pid == 0 || found == tasks_.end()) {
        return pid == 0 ? Culprit{Holder::idle, "idle"}
                        : Culprit{Holder::task, fmt::format("pid {}", pid)};
    }
    const auto& [name, priorities] = found->second;
    const int priority = std::ranges::max_element(priorities, {}, [](const auto& each) {
                             return each.second;
                         })->first;
    // PREEMPT_RT runs interrupts' handlers and softirqs in threads.
    const bool soft = name.starts_with("ksoftirqd/") || name.starts_with("ktimers/");
    return {.kind = name.starts_with("takt-probe")                          ? Holder::probe
                    : name.starts_with("irq/") || name.starts_with("napi/") ? Holder::irq
                    : soft                                                  ? Holder::softirq
                                                                            : Holder::task,
            .name = name,
            .priority = priority >= 0 && priority < realTimeBelow
                            ? std::optional(realTimeBelow - 1 - priority)
                            : std::nullopt};
}

Culprit MachineHistory::holderOf(const Stretch& stretch) const {
    return stretch.handler ? Culprit{*stretch.handler, stretch.handlerName} : task(stretch.pid);
}

} // namespace takt
