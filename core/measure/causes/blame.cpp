#include "core/measure/causes/blame.h"

#include "core/measure/causes/inquiry.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

namespace takt {
namespace {

using TraceKind = KernelEvent::Kind;

/// A frame's way out.
struct Departure {
    const KernelEvent* enqueued = nullptr;
    const KernelEvent* transmitted = nullptr;
    Nanos inDriver = 0;

    Nanos inQueue() const { return transmitted->time - enqueued->time; }
};

/// Finds frames in a trace by their timestamps.
class TracedFrames {
public:
    TracedFrames(const KernelTrace& trace, std::string interface)
        : events_(trace.events), interface_(std::move(interface)) {}

    /// The tap sees a frame just before the driver does.
    std::optional<Departure> departure(Nanos seen) const {
        const auto sent =
            std::find_if(from(seen - clockError), from(seen + farthest),
                         std::bind_front(&TracedFrames::is, this, TraceKind::transmit));
        if (sent == from(seen + farthest)) {
            return std::nullopt;
        }
        const auto queued =
            std::find_if(std::reverse_iterator(sent), events_.rend(), [&](const KernelEvent& each) {
                return is(TraceKind::enqueue, each) && each.subject == sent->subject;
            });
        return queued != events_.rend() ? std::optional(Departure{&*queued, &*sent, inDriver(sent)})
                                        : std::nullopt;
    }

    /// Of the first frame that one of our probes sent from then on, on any interface.
    std::optional<Departure> probesDeparture(const MachineHistory& machine, Nanos sent) const {
        const auto queued = std::find_if(from(sent), events_.end(), [&](const KernelEvent& each) {
            return each.kind == TraceKind::enqueue && machine.task(each.pid).kind == Holder::probe;
        });
        const auto left = queued != events_.end() ? nextOf(queued, TraceKind::transmit) : queued;
        return left != events_.end() ? std::optional(Departure{&*queued, &*left, inDriver(left)})
                                     : std::nullopt;
    }

    const KernelEvent* arrival(Nanos seen) const {
        const KernelEvent* nearest = nullptr;
        for (const KernelEvent& each :
             std::ranges::subrange(from(seen - farthest), from(seen + farthest))) {
            if (is(TraceKind::receive, each) &&
                (nearest == nullptr ||
                 std::abs(each.time - seen) < std::abs(nearest->time - seen))) {
                nearest = &each;
            }
        }
        return nearest;
    }

    /// The sender gave the qdisc a frame like these between them, which never came out.
    bool droppedBetween(const KernelEvent& earlier, const KernelEvent& later) const {
        for (auto each = from(earlier.time + 1); each < from(later.time); ++each) {
            if (is(TraceKind::enqueue, *each) && each->pid == later.pid &&
                each->value == later.value &&
                nextOf(each, TraceKind::transmit) >= nextOf(each, TraceKind::enqueue)) {
                return true;
            }
        }
        return false;
    }

private:
    using Place = std::vector<KernelEvent>::const_iterator;

    static constexpr Nanos clockError = 1000;
    static constexpr Nanos farthest = 100'000;

    Place from(Nanos time) const {
        return std::ranges::lower_bound(events_, time, {}, &KernelEvent::time);
    }
    bool is(TraceKind kind, const KernelEvent& event) const {
        return event.kind == kind && event.name == interface_;
    }
    /// Of the same frame on the same interface.
    Place nextOf(Place place, TraceKind kind) const {
        return std::find_if(place + 1, events_.end(), [&](const KernelEvent& each) {
            return each.kind == kind && each.subject == place->subject && each.name == place->name;
        });
    }
    Nanos inDriver(Place sent) const {
        const auto done = nextOf(sent, TraceKind::transmitted);
        return done != events_.end() ? done->time - sent->time : 0;
    }

    const std::vector<KernelEvent>& events_;
    std::string interface_;
};

/// Time in which `pid` carried a frame through the kernel. What it lost to others or to a stall is
/// not the fault of that stage.
void addStage(TimeAccount& account, const MachineHistory& machine, Cause stage, int pid,
              MachineHistory::Span span) {
    TimeAccount own;
    if (const ThreadHistory thread(machine, pid); pid != 0 && !thread.sleepsIn(span)) {
        thread.addTo(own, span);
    }
    account.add(Cause::stalled, own.times[Cause::stalled]);
    Nanos rest = span.second - span.first - own.times[Cause::stalled];
    for (const TimeAccount::Wait& wait : own.waits) {
        account.addWait(wait.cause, wait.cpu, wait.span);
        rest -= wait.span.second - wait.span.first;
    }
    account.add(stage, rest);
}

void addQueue(TimeAccount& account, const MachineHistory& machine, const Departure& departure) {
    const int pid = departure.enqueued->pid;
    addStage(account, machine, Cause::queue, pid == departure.transmitted->pid ? pid : 0,
             {departure.enqueued->time, departure.transmitted->time});
}

class FrameInquiry {
public:
    FrameInquiry(const MachineHistory& machine, const LateFrame& frame)
        : machine_(machine), frame_(frame), frames_(machine.trace(), frame.interface) {}

    Inquiry ofDeparture(std::span<const Nanos> cycles) const {
        Inquiry inquiry = begun(cycles);
        const std::optional<Departure> late = frames_.departure(cycles.back());
        inquiry.thread = late ? late->enqueued->pid : 0;
        inquiry.late.cpu = late ? std::optional(late->enqueued->cpu) : std::nullopt;
        if (inquiry.lack) {
            return inquiry;
        }
        const std::size_t sound = soundCycle(cycles).value_or(1);
        const auto previous = frames_.departure(cycles[cycles.size() - 2]);
        const auto usual = frames_.departure(cycles[sound]);
        const auto beforeUsual = frames_.departure(cycles[sound - 1]);
        if (!late || !previous || !usual || !beforeUsual) {
            inquiry.lack = Blame::Lack::frame;
            return inquiry;
        }
        inquiry.dropped = frames_.droppedBetween(*previous->enqueued, *late->enqueued) &&
                          !frames_.droppedBetween(*beforeUsual->enqueued, *usual->enqueued);
        addQueue(inquiry.late, machine_, *late);
        addQueue(inquiry.usual, machine_, *usual);
        if (inquiry.thread != 0 && usual->enqueued->pid == inquiry.thread) {
            followThread(inquiry, {previous->enqueued->time, late->enqueued->time},
                         {beforeUsual->enqueued->time, usual->enqueued->time},
                         dueOf(cycles) - usual->inQueue());
        }
        return inquiry;
    }

    Inquiry ofArrival() const {
        const std::span<const Nanos> cycles = frame_.cycles;
        Inquiry inquiry = begun(cycles);
        if (inquiry.lack) {
            return inquiry;
        }
        const std::size_t sound = soundCycle(cycles).value_or(1);
        const Nanos late = cycles.back() - dueOf(cycles);
        // A cycle's request is the one after that which the last cycle answered.
        const auto request = std::ranges::upper_bound(frame_.requests, cycles[cycles.size() - 2]);
        const auto usualRequest = std::ranges::upper_bound(frame_.requests, cycles[sound - 1]);
        const bool follows = request != frame_.requests.end() &&
                             request != frame_.requests.begin() && cycles[sound] > *usualRequest;
        if (follows && *request - request[-1] - frame_.period >= late / 2) {
            return ofDeparture({frame_.requests.begin(), request + 1});
        }
        const Nanos usualStart = follows ? *usualRequest : cycles[sound - 1];
        const Nanos start = follows ? *request : cycles[cycles.size() - 2];
        inquiry.span.first = start;
        if (const auto sent = follows ? frames_.departure(start) : std::nullopt) {
            inquiry.thread = sent->transmitted->pid;
        }
        if (!followArrival(inquiry.late, {start, cycles.back()}, follows) ||
            !followArrival(inquiry.usual, {usualStart, cycles[sound]}, follows)) {
            inquiry.lack = Blame::Lack::frame;
        }
        return inquiry;
    }

private:
    Nanos dueOf(std::span<const Nanos> cycles) const {
        return cycles[cycles.size() - 2] + frame_.period;
    }

    /// The latest that came on time after the one before it, and is in the trace with that.
    std::optional<std::size_t> soundCycle(std::span<const Nanos> cycles) const {
        const Nanos tolerance = (cycles.back() - dueOf(cycles)) / 4;
        for (std::size_t index = cycles.size() - 2; index > 0; --index) {
            if (std::abs(cycles[index] - cycles[index - 1] - frame_.period) <= tolerance &&
                cycles[index - 1] - frame_.period >= machine_.trace().wholeFrom) {
                return index;
            }
        }
        return std::nullopt;
    }

    Inquiry begun(std::span<const Nanos> cycles) const {
        const Nanos due = dueOf(cycles);
        Inquiry inquiry{.span = {due, cycles.back()}};
        const std::optional<std::size_t> sound = soundCycle(cycles);
        if (!sound) {
            inquiry.lack = cycles.front() - frame_.period < machine_.trace().wholeFrom
                               ? Blame::Lack::history
                               : Blame::Lack::usualCycle;
        } else if (const auto since = static_cast<Nanos>(cycles.size() - 1 - *sound);
                   cycles.back() - cycles[*sound] - since * frame_.period <
                   (cycles.back() - due) / 2) {
            inquiry.lack = Blame::Lack::earlyPredecessor;
        }
        return inquiry;
    }

    /// Each span is from one frame's handing over to the next's. If the thread slept until its
    /// usual time to wake, nothing before that can have made it late.
    void followThread(Inquiry& inquiry, MachineHistory::Span late, MachineHistory::Span usual,
                      Nanos dueToQueue) const {
        const ThreadHistory thread(machine_, inquiry.thread);
        if (const std::optional<Nanos> release = thread.release(usual)) {
            const Nanos start = std::min(dueToQueue - (usual.second - *release), late.second);
            const Nanos jitter = (inquiry.span.second - inquiry.span.first) / 4;
            if (start > late.first && thread.sleepsIn({start - jitter, start})) {
                late.first = start;
                usual.first = *release;
            }
        }
        thread.addTo(inquiry.late, late);
        thread.addTo(inquiry.usual, usual);
        inquiry.span.first = late.first;
    }

    /// False unless the trace shows when the frame reached the device.
    bool followArrival(TimeAccount& account, MachineHistory::Span span, bool fromRequest) const {
        const KernelEvent* received = frames_.arrival(span.second);
        const MachineHistory::Arrival arrival =
            received != nullptr ? machine_.arrival(*received) : MachineHistory::Arrival();
        if (!arrival.interrupt && !arrival.softirqRaised) {
            return false;
        }
        const Nanos arrived = account.addArrival(arrival, span.second, span);
        const auto request = fromRequest ? frames_.departure(span.first) : std::nullopt;
        const Nanos left = std::min(span.first + (request ? request->inDriver : 0), arrived);
        const Nanos stalled = machine_.stalled(arrival.cpu, {left, arrived});
        addStage(account, machine_, Cause::driver, request ? request->transmitted->pid : 0,
                 {span.first, left});
        account.add(Cause::stalled, stalled);
        account.add(Cause::wire, arrived - left - stalled);
        account.cpu = arrival.cpu;
        return true;
    }

    const MachineHistory& machine_;
    const LateFrame& frame_;
    TracedFrames frames_;
};

} // namespace

void explain(Spike& spike, const KernelTrace& trace, const LateWork& work) {
    const MachineHistory machine(trace);
    Inquiry inquiry{.thread = work.thread, .span = {work.due, work.done}};
    Nanos from = work.due;
    if (work.sent) {
        const auto request = TracedFrames(trace, {}).probesDeparture(machine, *work.sent);
        if (request && request->transmitted->time < work.done) {
            ThreadHistory(machine, request->enqueued->pid)
                .addTo(inquiry.late, {from, request->enqueued->time}, true);
            addQueue(inquiry.late, machine, *request);
            from = request->transmitted->time;
        } else {
            inquiry.lack = Blame::Lack::frame;
        }
    }
    ThreadHistory(machine, work.thread).addTo(inquiry.late, {from, work.done}, !work.sent);
    inquiry.lack = work.due < trace.wholeFrom ? Blame::Lack::history : inquiry.lack;
    conclude(spike, machine, inquiry, work.due);
}

void explain(Spike& spike, const KernelTrace& trace, const LateFrame& frame) {
    const MachineHistory machine(trace);
    const FrameInquiry inquiry(machine, frame);
    conclude(spike, machine,
             frame.outbound ? inquiry.ofDeparture(frame.cycles) : inquiry.ofArrival(),
             frame.cycles.back() - spike.late);
}

std::vector<Culprit> culpritsOf(const Spike& spike) {
    std::vector<Culprit> all;
    for (const Spike::Slice& slice : spike.slices) {
        if (slice.to > 0 && slice.from < spike.late) {
            const auto known = std::ranges::find(all, slice.name, &Culprit::name);
            (known != all.end() ? *known : all.emplace_back(Culprit{slice.kind, slice.name}))
                .time += std::min(slice.to, spike.late) - std::max<Nanos>(slice.from, 0);
        }
    }
    std::ranges::stable_sort(all, std::greater(), &Culprit::time);
    return all;
}

void count(SpikeCensus& census, const Spike& spike) {
    // Past so many, a new culprit is counted under its cause alone.
    constexpr std::size_t mostGroups = 100;
    SpikeGroup own{.cause = spike.blame.cause, .culprit = spike.blame.culprit};
    own.cpu = own.culprit && own.cause != Cause::slept ? spike.cpu : std::nullopt;
    const auto isOwn = [&](const SpikeGroup& each) {
        return (each.cause == own.cause ||
                (own.culprit && isWaitForCpu(each.cause) && isWaitForCpu(own.cause))) &&
               each.cpu == own.cpu &&
               each.culprit.value_or(Culprit()).name == own.culprit.value_or(Culprit()).name;
    };
    if (census.groups.size() >= mostGroups && std::ranges::none_of(census.groups, isOwn)) {
        own = {.cause = own.cause};
    }
    const auto known = std::ranges::find_if(census.groups, isOwn);
    SpikeGroup& group = known != census.groups.end() ? *known : census.groups.emplace_back(own);
    if (++group.count > 1 && group.culprit && own.culprit) {
        group.culprit->time += own.culprit->time;
    }
    if (spike.late > group.worst) {
        std::tie(group.cause, group.worst, group.worstFrame) =
            std::tie(own.cause, spike.late, spike.frame);
    }
    std::ranges::stable_sort(census.groups, std::greater(), [](const SpikeGroup& each) {
        return std::pair(each.count, each.worst);
    });
}

} // namespace takt
