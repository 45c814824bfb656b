// Causes that no guest's NIC can be made to have, on generated traces of one CPU.
#include "core/measure/causes/blame.h"
#include "core/tables/spike_tables.h"
#include "core/tables/spike_words.h"
#include "tests/support/catch.h"

#include <map>

using namespace takt;
using namespace takt::test;
using Kind = KernelEvent::Kind;

namespace {

constexpr Nanos us = 1000;
constexpr Nanos period = 1000 * us;
constexpr int loop = 10;
constexpr int hog = 20;
constexpr int irqThread = 30;

/// A loop that sends each millisecond, and whose reply comes 100 µs later through a threaded
/// interrupt. In its last cycle, 600 µs are lost at one place.
class Generated {
public:
    enum class Place {
        nowhere,
        beforeQdisc,
        inQdisc,
        inDriver,
        beforeIrqThread,
        inSoftirq,
        onWire
    };

    enum class Loss { toHog, toOwnCode, withInterruptsOff };

    explicit Generated(Place place, Loss loss = Loss::toHog) : loss_(loss) {
        for (Nanos cycle = 1; cycle <= 6; ++cycle) {
            place_ = cycle == 6 ? place : Place::nowhere;
            now_ = cycle * period;
            send();
            now_ += 100 * us;
            disturb(Place::onWire);
            receive();
        }
    }

    /// As our own probe would report the last cycle.
    Spike probesSpike() const {
        Spike made{.late = sent_.back() + 605 * us - 6 * period};
        explain(made, trace_,
                LateWork{.thread = loop, .due = 6 * period, .done = 6 * period + made.late});
        return made;
    }

    Spike spike(bool outbound) const {
        const std::vector<Nanos>& cycles = outbound ? sent_ : received_;
        Spike made{.late = cycles.back() - cycles[cycles.size() - 2] - period,
                   .observed = Spike::Observed{"it", cycles.back(), period, outbound}};
        explain(
            made, trace_,
            LateFrame{"eth0", outbound, period, cycles, outbound ? std::vector<Nanos>() : sent_});
        return made;
    }

private:
    void add(Kind kind, std::uint64_t subject = 0, const std::string& name = "eth0") {
        now_ += us;
        trace_.events.push_back(
            {.kind = kind, .time = now_, .pid = running_, .subject = subject, .name = name});
    }

    void switchTo(int pid, bool canGoOn) {
        const std::map<int, std::pair<std::string, int>> tasks{{0, {"idle", 120}},
                                                               {loop, {"loop", 49}},
                                                               {hog, {"hog", 9}},
                                                               {irqThread, {"irq/24-eth0", 49}}};
        add(Kind::taskSwitch, static_cast<std::uint64_t>(pid), tasks.at(pid).first);
        KernelEvent& event = trace_.events.back();
        std::tie(event.ownName, event.ownPriority) = tasks.at(std::exchange(running_, pid));
        event.priority = tasks.at(pid).second;
        event.value = canGoOn ? 1 : 0;
    }

    void disturb(Place here) {
        if (here != place_) {
            return;
        }
        if (const int before = running_; loss_ == Loss::toHog) {
            switchTo(hog, true);
            now_ += 600 * us;
            switchTo(before, false);
        } else if (loss_ == Loss::withInterruptsOff) {
            expireTimer(600 * us);
        } else {
            now_ += 600 * us;
        }
    }

    void expireTimer(Nanos overdue) {
        constexpr std::uint64_t timer = 7;
        add(Kind::timerStart, timer);
        trace_.events.back().value = now_ + us;
        now_ += overdue;
        add(Kind::timerEntry, timer);
        trace_.events.back().value = now_;
        trace_.events.back().inHardIrq = true;
        add(Kind::timerExit, timer);
    }

    void send() {
        add(Kind::waking, loop, "loop");
        switchTo(loop, true);
        disturb(Place::beforeQdisc);
        add(Kind::enqueue, 1);
        disturb(Place::inQdisc);
        add(Kind::transmit, 1);
        sent_.push_back(now_);
        disturb(Place::inDriver);
        add(Kind::transmitted, 1);
        switchTo(0, false);
    }

    void receive() {
        constexpr std::uint64_t netRx = 3;
        add(Kind::irqEntry);
        add(Kind::waking, irqThread, "irq/24-eth0");
        add(Kind::irqExit);
        disturb(Place::beforeIrqThread);
        switchTo(irqThread, true);
        add(Kind::softirqRaise, netRx);
        add(Kind::softirqEntry, netRx);
        disturb(Place::inSoftirq);
        add(Kind::receive, 2);
        received_.push_back(now_);
        add(Kind::softirqExit, netRx);
        switchTo(0, false);
    }

    KernelTrace trace_;
    std::vector<Nanos> sent_;
    std::vector<Nanos> received_;
    Place place_ = Place::nowhere;
    Loss loss_;
    Nanos now_ = 0;
    int running_ = 0;
};

} // namespace

TEST_CASE("a task that takes the CPU is blamed, wherever the frame was at the time") {
    using enum Generated::Place;
    const auto [place, outbound, cause] =
        GENERATE(table<Generated::Place, bool, Cause>({{beforeQdisc, true, Cause::preempted},
                                                       {beforeQdisc, false, Cause::preempted},
                                                       {inQdisc, true, Cause::preempted},
                                                       {inDriver, false, Cause::preempted},
                                                       {beforeIrqThread, false, Cause::interrupt},
                                                       {inSoftirq, false, Cause::softirq}}));
    const Spike spike = Generated(place).spike(outbound);
    CAPTURE(place, spikeWords(spike));
    CHECK(spike.blame.cause == cause);
    CHECK(spike.blame.culprit.value_or(Culprit()).name == "hog");
    CHECK(spike.blame.culprit.value_or(Culprit()).time == 601 * us);
}

TEST_CASE("time that no other task took is blamed on its stage, or on a stalled CPU") {
    using enum Generated::Place;
    using enum Generated::Loss;
    const auto [place, loss, outbound, cause] =
        GENERATE(table<Generated::Place, Generated::Loss, bool, Cause>(
            {{beforeQdisc, toOwnCode, true, Cause::ranLong},
             {inQdisc, toOwnCode, true, Cause::queue},
             {inDriver, toOwnCode, false, Cause::driver},
             {onWire, toOwnCode, false, Cause::wire},
             {beforeQdisc, withInterruptsOff, true, Cause::stalled},
             {inQdisc, withInterruptsOff, true, Cause::stalled},
             {inDriver, withInterruptsOff, false, Cause::stalled},
             {onWire, withInterruptsOff, false, Cause::stalled}}));
    const Spike spike = Generated(place, loss).spike(outbound);
    CAPTURE(place, loss, spikeWords(spike));
    CHECK(spike.blame.cause == cause);
    CHECK(spike.blame.parts.at(0).excess() == 600 * us);
    CHECK(spike.blame.parts.size() == 1);
    CHECK_FALSE(spike.blame.culprit);
}

TEST_CASE("a ranking names a setting that only the worst run asked for") {
    const auto observedRun = [](std::int64_t late, const char* priority) {
        Picked picked;
        picked.run.provenance.observing = Observing();
        picked.run.measurements.resize(1);
        picked.run.spikes = SpikeCensus{.trigger = 100 * us, .passedOver = late};
        picked.run.settings.set("", "scheduler_priority", priority);
        return picked;
    };
    std::vector<Picked> runs{observedRun(9, "10"), observedRun(1, "80")};
    runs[0].run.settings("", "scheduler_priority").asked = "10";
    CHECK(rankingTable(runs).rows.at(0).back().text == "Real-time priority 80");

    runs[1].run.spikes->passedOver = 7;
    runs[1].run.spikes->groups = {{.count = 1, .worst = 900 * us}};
    const std::vector<TableCell> best = rankingTable(runs).rows.at(0);
    CHECK(best.at(3).value == 900'000);
    CHECK(best.back().text == "Real-time priority 80 (too close to tell)");
}

TEST_CASE("a stall inside the driver is counted once") {
    const Spike spike =
        Generated(Generated::Place::inDriver, Generated::Loss::withInterruptsOff).probesSpike();
    CAPTURE(spikeWords(spike));
    CHECK(spike.blame.cause == Cause::stalled);
    CHECK(std::ranges::none_of(
        spike.blame.parts, [](const Blame::Part& each) { return each.cause == Cause::driver; }));
}
