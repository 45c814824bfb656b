#include "core/measure/causes/inquiry.h"

#include "core/measure/causes/blame.h"
#include <algorithm>

namespace takt {
namespace {

constexpr std::size_t mostSlicesOfOwnCpu = 2000;
constexpr std::size_t mostSlicesOfOtherCpus = 4000;
constexpr std::size_t mostStackLines = 12;

/// Without the interrupt that took it, or the tracing and scheduling at its top.
std::vector<std::string> tidied(const std::vector<std::string>& stack) {
    const auto isEntry = [](const std::string& name) {
        return name.starts_with("asm_sysvec_") || name.ends_with("apic_timer_interrupt") ||
               name.ends_with("_64_irq") || name.starts_with("__irq_svc") ||
               name.starts_with("__irq_usr") || name == "__schedule";
    };
    const auto start = std::find_if(stack.rbegin(), stack.rend(), isEntry).base();
    return {start, start + std::min<std::ptrdiff_t>(stack.end() - start, mostStackLines)};
}

/// The last that a timer's interrupt took of the task in that span.
std::vector<std::string> sampledStack(const MachineHistory& machine, int pid,
                                      MachineHistory::Span span) {
    std::vector<std::string> stack;
    for (const KernelEvent& event : machine.trace().events) {
        if (event.kind == KernelEvent::Kind::timerEntry && event.pid == pid && event.inHardIrq &&
            event.time >= span.first && event.time <= span.second && !event.stack.empty()) {
            stack = tidied(event.stack);
            stack.resize(std::max<std::size_t>(stack.size(), 1), userSpaceFrame);
        }
    }
    return stack;
}

/// What had the CPU for longest during the waits of that cause.
void blameHolder(Spike& spike, const MachineHistory& machine, const Inquiry& inquiry) {
    struct Held {
        Culprit culprit;
        int pid = 0;
        MachineHistory::Span span;
    };
    std::map<std::pair<int, std::string>, Held> holders;
    for (const TimeAccount::Wait& wait : inquiry.late.waits) {
        const auto cpu = machine.cpus().find(wait.cpu);
        if (wait.cause != spike.blame.cause || cpu == machine.cpus().end()) {
            continue;
        }
        for (auto each = std::ranges::upper_bound(cpu->second, wait.span.first, {},
                                                  &MachineHistory::Stretch::to);
             each != cpu->second.end() && each->from < wait.span.second; ++each) {
            const Culprit holder = machine.holderOf(*each);
            Held& held = holders
                             .try_emplace({wait.cpu, holder.name},
                                          Held{holder, each->pid, {each->from, each->to}})
                             .first->second;
            held.culprit.time += MachineHistory::overlap({each->from, each->to}, wait.span);
            held.span.second = std::max(held.span.second, each->to);
        }
    }
    const auto longest = std::ranges::max_element(
        holders, {}, [](const auto& each) { return each.second.culprit.time; });
    if (longest != holders.end()) {
        spike.cpu = longest->first.first;
        spike.blame.culprit = longest->second.culprit;
        spike.blame.stack = sampledStack(machine, longest->second.pid, longest->second.span);
    }
}

void addEvidence(Spike& spike, const MachineHistory& machine, const Inquiry& inquiry) {
    Blame& blame = spike.blame;
    blameHolder(spike, machine, inquiry);
    const auto sleep = inquiry.late.sleeps.find(blame.cause);
    if (sleep != inquiry.late.sleeps.end() && blame.cause != Cause::wire) {
        const auto& [time, start, end] = sleep->second;
        if (start != nullptr) {
            blame.stack = tidied(start->stack);
        }
        blame.wokenByTimer = end != nullptr && machine.wake(*end).byTimer;
        if (end != nullptr && machine.wake(*end).byTask && blame.cause == Cause::slept) {
            blame.culprit = machine.task(end->pid);
            blame.culprit->time = time;
        }
    } else if (blame.cause == Cause::ranLong || blame.cause == Cause::stalled ||
               blame.cause == Cause::driver) {
        blame.stack = sampledStack(machine, inquiry.thread, inquiry.span);
    }
}

/// The longest, in their order.
void keepLongest(std::vector<Spike::Slice>& slices, std::size_t most) {
    if (slices.size() > most) {
        std::ranges::stable_sort(slices, std::greater(),
                                 [](const Spike::Slice& each) { return each.to - each.from; });
        slices.resize(most);
        std::ranges::sort(slices, {}, &Spike::Slice::from);
    }
}

void addTimelines(Spike& spike, const MachineHistory& machine, const Inquiry& inquiry, Nanos due) {
    // For another program's cycle, from the one before it until its reply.
    const Nanos period = spike.observed ? spike.observed->period : 0;
    const Nanos from =
        std::max(due - std::max(spike.late / 4, period + period / 5), machine.trace().wholeFrom);
    const Nanos to = due + spike.late + period / 2;
    for (const auto& [cpu, stretches] : machine.cpus()) {
        std::vector<Spike::Slice> slices;
        for (const MachineHistory::Stretch& each : stretches) {
            const Culprit holder = machine.holderOf(each);
            const bool isProgram =
                each.pid == inquiry.thread && !each.handler && holder.kind == Holder::task;
            if (each.to > from && each.from < to) {
                slices.push_back({std::max(each.from, from) - due, std::min(each.to, to) - due,
                                  isProgram ? Holder::program : holder.kind, holder.name});
            }
        }
        if (cpu == spike.cpu) {
            keepLongest(slices, mostSlicesOfOwnCpu);
            spike.slices = std::move(slices);
        } else {
            std::erase_if(slices,
                          [](const Spike::Slice& each) { return each.kind == Holder::idle; });
            keepLongest(slices, mostSlicesOfOtherCpus / machine.cpus().size());
            spike.otherCpus.push_back({cpu, std::move(slices)});
        }
    }
}

} // namespace

void conclude(Spike& spike, const MachineHistory& machine, const Inquiry& inquiry, Nanos due) {
    // Less is noise beside the lateness.
    constexpr Nanos leastShare = 100;
    Blame& blame = spike.blame;
    blame.lack = inquiry.lack;
    spike.cpu = inquiry.late.cpu;
    if (inquiry.thread != 0) {
        const Culprit thread = machine.task(inquiry.thread);
        std::tie(blame.thread, blame.priority) = std::tie(thread.name, thread.priority);
    }
    for (const auto& [cause, time] : inquiry.late.times) {
        const auto usual = inquiry.usual.times.find(cause);
        const Blame::Part part{cause, time, usual != inquiry.usual.times.end() ? usual->second : 0};
        if (part.excess() > spike.late / leastShare && !inquiry.lack && !inquiry.dropped) {
            blame.parts.push_back(part);
        }
    }
    std::ranges::stable_sort(blame.parts, std::greater(), &Blame::Part::excess);
    if (inquiry.dropped) {
        blame.cause = Cause::dropped;
    } else if (!blame.parts.empty() && blame.parts[0].excess() >= spike.late / 2) {
        blame.cause = blame.parts[0].cause;
        blame.wokenByFrame = inquiry.late.wokenByFrame;
        blame.pageFaults = inquiry.late.pageFaults;
        addEvidence(spike, machine, inquiry);
    } else {
        blame.lack = inquiry.lack.value_or(Blame::Lack::majority);
    }
    addTimelines(spike, machine, inquiry, due);
}

} // namespace takt
