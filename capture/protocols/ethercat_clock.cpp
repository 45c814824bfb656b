#include "capture/protocols/ethercat_clock.h"

#include <fmt/core.h>

#include <utility>

namespace takt::ethercat {
namespace {

constexpr std::size_t mostClockFlows = 16;
constexpr std::size_t mostSync0s = 16;
constexpr std::size_t fewestPassages = 10;
/// 36 years, so that sums of a few cannot overflow.
constexpr Nanos farthestApart = Nanos{1} << 60;

} // namespace

Nanos DistributedClock::Passage::since(const Passage& earlier) const {
    const Nanos elapsed = std::clamp(captured - earlier.captured, -farthestApart, farthestApart);
    const std::uint64_t moved = time - earlier.time;
    return wide && earlier.wide
               ? std::clamp(static_cast<Nanos>(moved), -farthestApart, farthestApart)
               : elapsed + static_cast<std::int32_t>(moved - static_cast<std::uint64_t>(elapsed));
}

DistributedClock::Passage DistributedClock::passageOf(Bytes time, Nanos captured,
                                                      std::int64_t packet) {
    const std::uint64_t value =
        time.size() >= 8 ? loadLittle<std::uint64_t>(time, 0) : loadLittle<std::uint32_t>(time, 0);
    // A slave with a clock of 32 bits leaves the rest zero.
    return {captured, packet, value, value >> 32 != 0};
}

template <typename Change>
void DistributedClock::change(std::int64_t slave, Change apply) {
    const auto own = slaves_.try_emplace(slave, slaves_[missing]).first;
    std::for_each(own, slave == missing ? slaves_.end() : std::next(own),
                  [&](auto& each) { apply(each.second); });
}

void DistributedClock::setStart(std::int64_t slave, Bytes time, Nanos captured) {
    const Passage start = passageOf(time, captured, 0);
    // Masters clear these as they start, and again as they end, after the cycles that count.
    if (start.time != 0) {
        change(slave, [&](Sync0& own) { own.start = start; });
    }
}

void DistributedClock::setCycle(std::int64_t slave, Nanos cycle) {
    if (cycle != 0) {
        change(slave, [&](Sync0& own) { own.cycle = cycle; });
    }
}

void DistributedClock::setDelay(std::int64_t slave, Nanos delay) {
    change(slave, [&](Sync0& own) { own.delay = delay; });
}

void DistributedClock::add(const SeenMessage& message, Bytes time) {
    Passage passage = passageOf(time, message.frame.time, message.frame.packet);
    passage.unreturned = std::clamp<std::int64_t>(std::exchange(sent_, 0) - 1, 0, 1 << 20);
    // Zero is no time, unless a clock that has run passes through it.
    const auto known = passages_.find(message.flow);
    const auto wraps = [&] {
        constexpr Nanos hostsJitter = 10'000'000;
        const Passage last = known->second.back();
        return std::abs(passage.since(last) - (passage.captured - last.captured)) < hostsJitter;
    };
    if (passage.captured != missing &&
        (known != passages_.end() ? passage.time != 0 || wraps()
                                  : passage.time != 0 && passages_.size() < mostClockFlows)) {
        passages_[message.flow].add(passage);
    }
}

void DistributedClock::addMargins(std::int64_t slave, const Sync0& sync0, std::size_t flow,
                                  const SpillList<Passage>& passages, Findings& findings) {
    SpillList<Passage>::Reader all(passages);
    std::vector<Nanos> intervals;
    for (std::size_t at = 1; at < passages.size(); at += passages.size() / 1000 + 1) {
        intervals.push_back(all[at].since(all[at - 1]));
    }
    std::ranges::sort(intervals);
    // A slave may take several pulses to each of the master's cycles.
    const Nanos pulsesPerFrame =
        std::max<Nanos>((intervals[intervals.size() / 2] + sync0.cycle / 2) / sync0.cycle, 1);
    DerivedSamples margins(slave == missing
                               ? "Time left before SYNC0"
                               : fmt::format("Time left before SYNC0 of slave 0x{:04x}", slave),
                           Metric::sync0Margin, flow);
    std::optional<Nanos> lastPulse;
    for (const Passage each : passages) {
        const Nanos atSlave = each.since(*sync0.start) + sync0.delay;
        if (each.captured < sync0.start->captured || atSlave <= -sync0.cycle) {
            continue;
        }
        const Nanos next = (atSlave + sync0.cycle - 1) / sync0.cycle;
        const Nanos due =
            std::min(next, lastPulse.value_or(next) +
                               std::min<Nanos>(pulsesPerFrame, 1 << 20) * (1 + each.unreturned));
        margins.add(each.captured, each.packet, due * sync0.cycle - atSlave);
        if (due < next) {
            findings.reports.add({EventKind::missedSync0, each.captured, each.packet,
                                  static_cast<std::int64_t>(flow), missing, next - due, slave});
        }
        lastPulse = next;
    }
    findings.samples.push_back(std::move(margins));
}

void DistributedClock::finish(Findings& findings) {
    // Of the slaves that share a pulse, the farthest has the least time left.
    std::map<std::pair<Nanos, std::uint64_t>, std::int64_t> farthest;
    for (const auto& [slave, sync0] : slaves_) {
        if (sync0.start && sync0.cycle > 0 && farthest.size() < mostSync0s) {
            const std::uint64_t phase = sync0.start->time % static_cast<std::uint64_t>(sync0.cycle);
            std::int64_t& chosen = farthest.try_emplace({sync0.cycle, phase}, slave).first->second;
            chosen = sync0.delay > slaves_.at(chosen).delay ? slave : chosen;
        }
    }
    for (const auto& [flow, passages] : passages_) {
        if (passages.size() < fewestPassages) {
            continue;
        }
        DerivedSamples cycles("EtherCAT cycle by the reference slave's clock",
                              Metric::periodDeviation, flow);
        // From the capture's time for the first, so that both are near each other in a plot.
        Passage before = passages.front();
        Int128 time = before.captured;
        for (const Passage each : passages) {
            const Nanos elapsed = std::max<Nanos>(each.captured - before.captured, 0);
            const Nanos moved = each.since(std::exchange(before, each));
            // A master that starts again sets the clock, which says nothing of its cycle.
            const bool wasSet = moved < 0 || moved - elapsed > nanosPerSecond;
            if (wasSet) {
                findings.reports.add({EventKind::clockStep, each.captured, each.packet,
                                      static_cast<std::int64_t>(flow), missing, moved - elapsed});
            }
            time += wasSet ? elapsed : moved;
            cycles.add(usableTime(time), each.packet);
        }
        findings.samples.push_back(std::move(cycles));
        for (const auto& [pulse, slave] : farthest) {
            addMargins(slave, slaves_.at(slave), flow, passages, findings);
        }
    }
}

} // namespace takt::ethercat
