#include "core/measure/causes/thread_time.h"

#include <algorithm>
#include <utility>

namespace takt {
namespace {

/// The kernel tells of a fault's start only. So the time up to the next is taken for the fault's,
/// if it is no more than one could take.
constexpr Nanos longestFault = 50'000;

bool isInPageFault(const KernelEvent* blocked) {
    return blocked != nullptr && std::ranges::any_of(blocked->stack, [](const std::string& name) {
               return name.ends_with("handle_mm_fault") || name.ends_with("_page_fault");
           });
}

} // namespace

void TimeAccount::addWait(Cause cause, int onCpu, MachineHistory::Span span) {
    if (span.second > span.first) {
        add(cause, span.second - span.first);
        waits.push_back({cause, onCpu, span});
    }
}

Nanos TimeAccount::addArrival(const MachineHistory::Arrival& arrival, Nanos end,
                              MachineHistory::Span span) {
    const auto within = [&](Nanos time) { return std::clamp(time, span.first, span.second); };
    const Nanos raised = within(std::min(arrival.softirqRaised.value_or(end), end));
    const Nanos start = std::min(within(arrival.interrupt.value_or(raised)), raised);
    addWait(Cause::interrupt, arrival.cpu, {start, raised});
    addWait(Cause::softirq, arrival.cpu, {raised, within(end)});
    return start;
}

ThreadHistory::ThreadHistory(const MachineHistory& machine, int pid) : machine_(machine) {
    using enum KernelEvent::Kind;
    Spell now{State::running, {0, 0}};
    const auto end = [&](State was, const KernelEvent& event, State next) {
        spells_.push_back({was, {now.span.first, event.time}, event.cpu, now.start, &event});
        now = {next, {event.time, 0}, event.cpu, &event};
    };
    bool seen = false;
    for (const KernelEvent& event : machine.trace().events) {
        const bool isSubject = std::cmp_equal(event.subject, pid);
        if (event.kind == waking && isSubject && (!seen || now.state == State::asleep)) {
            end(State::asleep, event, State::woken);
        } else if (event.kind == taskSwitch && isSubject) {
            // It may have been woken while it was still on its way to sleep.
            end(now.state == State::preempted ? State::preempted : State::woken, event,
                State::running);
        } else if (event.kind == taskSwitch && event.pid == pid) {
            end(State::running, event, event.value != 0 ? State::preempted : State::asleep);
        } else if (event.pid != pid) {
            continue;
        } else if (now.cpu = event.cpu;
                   event.kind == pageFault || event.kind == transmit || event.kind == transmitted) {
            work_.push_back(&event);
        }
        seen = true;
    }
    now.span.second = std::numeric_limits<Nanos>::max();
    spells_.push_back(now);
}

Nanos ThreadHistory::addLost(TimeAccount& account, int cpu, Span span) const {
    Nanos inHandlers = 0;
    Nanos stalled = machine_.stalled(cpu, span);
    if (const auto found = machine_.cpus().find(cpu); found != machine_.cpus().end()) {
        for (auto each = std::ranges::upper_bound(found->second, span.first, {},
                                                  &MachineHistory::Stretch::to);
             each != found->second.end() && each->from < span.second; ++each) {
            if (each->handler) {
                const Span part{std::max(each->from, span.first), std::min(each->to, span.second)};
                account.addWait(Cause::preempted, cpu, part);
                inHandlers += part.second - part.first;
                // A timer that waited for a handler is no second loss.
                stalled -= machine_.stalled(cpu, part);
            }
        }
    }
    account.add(Cause::stalled, stalled);
    return inHandlers + stalled;
}

void ThreadHistory::addRunning(TimeAccount& account, const Spell& spell, Span span) const {
    Nanos others = addLost(account, spell.cpu, span);
    const auto take = [&](Cause cause, Span part) {
        TimeAccount countedAbove;
        const Nanos time = part.second - part.first - addLost(countedAbove, spell.cpu, part);
        account.add(cause, time);
        others += time;
    };
    const KernelEvent* last = nullptr;
    for (auto each = std::ranges::lower_bound(work_, span.first, {}, &KernelEvent::time);
         each != work_.end() && (*each)->time < span.second; last = *each++) {
        using enum KernelEvent::Kind;
        const KernelEvent& event = **each;
        account.pageFaults += event.kind == pageFault ? 1 : 0;
        if (last != nullptr && last->kind == transmit && event.kind == transmitted) {
            take(Cause::driver, {last->time, event.time});
        } else if (last != nullptr && last->kind == pageFault &&
                   event.time - last->time <= longestFault) {
            take(Cause::faulted, {last->time, event.time});
        }
    }
    account.add(Cause::ranLong, span.second - span.first - others);
    account.cpu = spell.cpu;
}

void ThreadHistory::addSleep(TimeAccount& account, const Spell& spell, Span span,
                             bool sleepsUntilStart) const {
    const MachineHistory::Wake wake =
        spell.end != nullptr ? machine_.wake(*spell.end) : MachineHistory::Wake();
    Nanos until = span.second;
    Cause cause = isInPageFault(spell.start) ? Cause::faulted : Cause::slept;
    if (wake.byTimer && (wake.timerDue || sleepsUntilStart)) {
        until = std::clamp(wake.timerDue.value_or(0), span.first, span.second);
        account.addWait(Cause::wokeLate, spell.cpu, {until, span.second});
    } else if (wake.byFrame && cause == Cause::slept) {
        until = account.addArrival(*wake.byFrame, span.second, span);
        cause = Cause::wire;
    }
    account.wokenByFrame = wake.byFrame.has_value();
    account.add(cause, until - span.first);
    if (TimeAccount::Sleep& longest = account.sleeps[cause]; until - span.first > longest.time) {
        longest = {until - span.first, spell.start, spell.end};
    }
}

void ThreadHistory::addTo(TimeAccount& account, Span span, bool sleepsUntilStart) const {
    for (const Spell& spell : spells_) {
        const Span part{std::max(spell.span.first, span.first),
                        std::min(spell.span.second, span.second)};
        if (part.second <= part.first) {
            continue;
        }
        if (spell.state == State::running) {
            addRunning(account, spell, part);
        } else if (spell.state == State::asleep) {
            addSleep(account, spell, part, sleepsUntilStart && part.first == span.first);
        } else {
            account.addWait(spell.state == State::woken ? Cause::wokeLate : Cause::preempted,
                            spell.cpu, part);
        }
    }
}

bool ThreadHistory::sleepsIn(Span span) const {
    return std::ranges::any_of(spells_, [&](const Spell& each) {
        return each.state == State::asleep && MachineHistory::overlap(each.span, span) > 0;
    });
}

std::optional<Nanos> ThreadHistory::release(Span span) const {
    const auto asleep = [&](const Spell& each) {
        return each.state == State::asleep && each.end != nullptr
                   ? MachineHistory::overlap(each.span, span)
                   : 0;
    };
    const Spell& longest = *std::ranges::max_element(spells_, {}, asleep);
    if (asleep(longest) == 0) {
        return std::nullopt;
    }
    return std::clamp(machine_.wake(*longest.end).timerDue.value_or(longest.span.second),
                      span.first, span.second);
}

} // namespace takt
