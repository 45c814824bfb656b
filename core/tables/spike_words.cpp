#include "core/tables/spike_words.h"

#include "core/measure/causes/blame.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <algorithm>
#include <fmt/format.h>

namespace takt {
namespace {

struct CauseWords {
    const char* title;
    /// After "The program", if `ofThread`.
    const char* sentence;
    bool ofThread;
    Remedy remedy;
};

CauseWords wordsOf(Cause cause) {
    const Remedy ownCpu{{"shield", "cpu", "fifo"},
                        "Give it a CPU of its own (shield and cpu), or a higher priority (fifo)."};
    switch (cause) {
    case Cause::wokeLate:
        return {"woke late", "woke late", true, ownCpu};
    case Cause::preempted:
        return {"preempted", "was preempted", true, ownCpu};
    case Cause::ranLong:
        return {"ran long",
                "ran long",
                true,
                {{"governor"}, "Look in the program. If the CPU slows down, set governor."}};
    case Cause::faulted:
        return {"page faults",
                "took page faults",
                true,
                {{}, "Have the program lock and touch its memory before the loop starts."}};
    case Cause::slept:
        return {"slept", "slept", true, {{}, "Take the blocking call out of the loop."}};
    case Cause::stalled:
        return {"CPU stalled",
                "The CPU took no interrupts for a time, because of firmware, a hypervisor or a "
                "part of the kernel that keeps them off",
                false,
                {{"kernel", "cpu_latency"},
                 "Try a real-time kernel (kernel), cpu_latency, and the firmware's settings."}};
    case Cause::queue:
        return {"waited in the qdisc",
                "It was handed to the kernel in time, and waited in the qdisc",
                false,
                {{"mqprio"}, "Give it a transmit queue of its own, with mqprio."}};
    case Cause::driver:
        return {"waited in the driver",
                "The time went in the NIC's driver, as it sent",
                false,
                {{"eee", "offloads"}, "Try eee = false, and other offloads."}};
    case Cause::dropped:
        return {"dropped in the qdisc",
                "The frame before it was handed to the kernel, and never left the qdisc",
                false,
                {{"mqprio"}, "Give it a transmit queue of its own, with mqprio."}};
    case Cause::wire:
        return {"late on the wire",
                "",
                false,
                {{"coalesce", "eee"},
                 "Look at the far end and the network. Here, try coalesce and eee = false."}};
    case Cause::unanswered:
        return {"no reply",
                "An earlier request got no reply, and this is the next one's",
                false,
                {{}, "Look at the cable and the far end."}};
    case Cause::interrupt:
    case Cause::softirq:
        return {cause == Cause::softirq ? "waited for the softirq"
                                        : "waited for the interrupt's thread",
                cause == Cause::softirq ? "A frame arrived, and waited for the softirq"
                                        : "A frame arrived, and waited for its interrupt's handler",
                false,
                {{"irq"}, "Give the NIC's interrupt a CPU and a priority, with irq."}};
    case Cause::unknown:
        break;
    }
    return {"not known", "Its cause is not known", false, {}};
}

const char* whyUnknown(const Spike& spike) {
    using enum Blame::Lack;
    switch (spike.blame.lack.value_or(majority)) {
    case tracing:
        return ", as the kernel was not traced. Switch tracing on to find it";
    case history:
        return ", as the trace does not reach back far enough";
    case usualCycle:
        return ", as no cycle shortly before it was on time to compare it with";
    case frame:
        return ", as the trace does not show the frame's way";
    case earlyPredecessor:
        return ": it keeps to the cycle, and the frame before it came early";
    case majority:
        break;
    }
    return spike.blame.lack ? ", as nothing explains half of the lateness" : "";
}

std::string titleOf(const Culprit& culprit) {
    const std::string priority =
        culprit.priority ? fmt::format(" (priority {})", *culprit.priority) : "";
    return culprit.kind == Holder::task      ? "the task " + culprit.name + priority
           : culprit.kind == Holder::probe   ? "the probe itself"
           : culprit.kind == Holder::program ? "the program itself"
                                             : culprit.name + priority;
}

/// On PREEMPT_RT, a thread sleeps while it waits for a lock that one of the kernel's own holds.
bool isBlockedByKernel(Cause cause, const std::optional<Culprit>& culprit) {
    return cause == Cause::slept && culprit &&
           (culprit->kind == Holder::softirq || culprit->kind == Holder::irq);
}

std::string wireWords(const Spike& spike) {
    const bool isReply = !spike.observed || spike.observed->isReply;
    return isReply ? "The reply was late on the wire: the time went in the responder, the network "
                     "or the NIC"
           : spike.observed->outbound
               ? "The program waited for a frame, which was late on the wire"
               : "It was late on the wire, or the frame before it was lost there: the time went in "
                 "its sender, the network or the NIC";
}

std::string holderWords(const Spike& spike, const Culprit& holder) {
    const std::string cpu = fmt::format("CPU {} of {}", spike.cpu.value_or(0), spike.device);
    if (holder.kind == Holder::idle) {
        return fmt::format(" {} was idle for {} of that: the time went in a sleep state, firmware, "
                           "a hypervisor or RT throttling.",
                           cpu, formatDuration(holder.time));
    }
    const bool isLower = spike.blame.priority && holder.kind == Holder::task &&
                         holder.priority < spike.blame.priority;
    return fmt::format(" On {}, {} took {} of that.{}", cpu, titleOf(holder),
                       formatDuration(holder.time),
                       isLower ? " Its priority is lower, so it could not be preempted, or RT "
                                 "throttling was at work."
                               : "");
}

std::string evidenceWords(const Spike& spike) {
    const Blame& blame = spike.blame;
    if (blame.cause == Cause::slept) {
        return blame.wokenByTimer ? " It had set the timer that woke it."
               : blame.culprit    ? fmt::format(" It waited for {}.", titleOf(*blame.culprit))
                                  : "";
    }
    if (blame.cause == Cause::faulted || blame.cause == Cause::ranLong) {
        return blame.pageFaults > 0
                   ? fmt::format(" The trace has {}.", formatCount(blame.pageFaults, "page fault"))
                   : "";
    }
    if (blame.culprit) {
        return holderWords(spike, *blame.culprit);
    }
    // With no cause, only what is certain: who else had the CPU.
    const std::vector<Culprit> holders = culpritsOf(spike);
    return blame.cause == Cause::unknown && !blame.lack && !holders.empty() &&
                   holders[0].kind != Holder::idle
               ? holderWords(spike, holders[0])
               : "";
}

} // namespace

std::string causeTitle(Cause cause) {
    return wordsOf(cause).title;
}

std::string groupTitle(const SpikeGroup& group) {
    std::string title = causeTitle(group.cause);
    if (group.culprit && isWaitForCpu(group.cause) && group.culprit->kind != Holder::idle) {
        title = "held up by " + group.culprit->name;
    } else if (isBlockedByKernel(group.cause, group.culprit)) {
        title = "blocked in the kernel by " + group.culprit->name;
    } else if (group.culprit) {
        title += (group.cause == Cause::slept ? ", waiting for " : ": ") + group.culprit->name;
    }
    return group.cpu ? fmt::format("{} on CPU {}", title, *group.cpu) : title;
}

Remedy remedyFor(const SpikeGroup& group) {
    const Holder holder =
        isWaitForCpu(group.cause) && group.culprit ? group.culprit->kind : Holder::task;
    if (holder == Holder::idle) {
        return {{"cpu_latency"}, "Keep the CPU out of deep sleep, with cpu_latency."};
    }
    if (holder == Holder::irq || holder == Holder::softirq ||
        isBlockedByKernel(group.cause, group.culprit)) {
        return {{"other_irqs", "irq"}, "Move interrupts to another CPU, with other_irqs or irq."};
    }
    return wordsOf(group.cause).remedy;
}

std::string spikeWords(const Spike& spike) {
    const Blame& blame = spike.blame;
    const std::string frame = formatCount(spike.frame);
    const std::string words =
        spike.observed
            ? fmt::format("Frame {} of {} {} {} late. ", frame, spike.observed->stream,
                          spike.observed->outbound ? "left" : "came in", formatDuration(spike.late))
            : fmt::format("Frame {} was done {} after it was due. ", frame,
                          formatDuration(spike.late));
    const CauseWords own = wordsOf(blame.cause);
    std::string cause = blame.cause == Cause::wire ? wireWords(spike) : own.sentence;
    if (isBlockedByKernel(blame.cause, blame.culprit)) {
        cause = "was blocked in the kernel";
    }
    if (blame.cause == Cause::unknown) {
        cause += whyUnknown(spike);
    } else if (own.ofThread) {
        const bool afterFrame = blame.wokenByFrame && blame.cause == Cause::wokeLate;
        cause = fmt::format(
            "{}he {} {}", afterFrame ? "The frame that it waited for arrived in time, and t" : "T",
            spike.observed ? fmt::format("program's thread {}", blame.thread.value_or(""))
                           : "probe",
            cause);
    }
    const Nanos unseen = spike.slices.empty() ? 0 : spike.slices.front().from;
    return words + cause + "." + evidenceWords(spike) +
           (unseen > 0 && !blame.lack && blame.cause == Cause::unknown
                ? fmt::format(" The trace lacks its first {}.", formatDuration(unseen))
                : "");
}

std::string partsWords(const Spike& spike) {
    std::vector<std::string> parts;
    for (const Blame::Part& part : spike.blame.parts) {
        parts.push_back(
            fmt::format("{}, {}{}", causeTitle(part.cause), formatDuration(part.time),
                        part.usual > 0 ? " (usually " + formatDuration(part.usual) + ")" : ""));
    }
    return parts.empty() ? "" : fmt::format("Where the time went: {}.", fmt::join(parts, "; "));
}

std::string stackWords(const Spike& spike) {
    const Blame& blame = spike.blame;
    const bool ofCulprit = blame.culprit && blame.cause != Cause::slept;
    if (blame.stack == std::vector<std::string>{userSpaceFrame}) {
        return fmt::format("{} was running its own code, outside the kernel.",
                           ofCulprit ? blame.culprit->name : blame.thread.value_or("The thread"));
    }
    return blame.stack.empty()
               ? ""
               : fmt::format("Kernel stack of {}, innermost first: {}.",
                             ofCulprit ? blame.culprit->name : blame.thread.value_or("the thread"),
                             fmt::join(blame.stack, ", "));
}

std::string censusWords(const SpikeCensus& census) {
    const std::string over =
        census.trigger ? " by more than " + formatDuration(*census.trigger) : "";
    if (census.groups.empty()) {
        return census.trigger ? "No cycle was late" + over + "." : "No cycle was found to watch.";
    }
    const auto causeOf = [](const SpikeGroup& group) {
        return (group.cause == Cause::unknown ? "cause " : "") + groupTitle(group);
    };
    const SpikeGroup& most = census.groups[0];
    const SpikeGroup& worst = *std::ranges::max_element(census.groups, {}, &SpikeGroup::worst);
    return fmt::format("{} {} late{}. {} of {}: {}.{}", formatCount(census.total(), "cycle"),
                       census.total() == 1 ? "was" : "were", over, formatCount(most.count),
                       formatCount(census.total()), causeOf(most),
                       &worst == &most ? ""
                                       : fmt::format(" The worst, by {}: {}.",
                                                     formatDuration(worst.worst), causeOf(worst)));
}

} // namespace takt
