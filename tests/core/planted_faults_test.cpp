// Captures with faults planted in them, against the seven rules of docs/verdicts.md.
#include "core/import/import_file.h"
#include "core/import/measure_again.h"
#include "core/measure/verdict/verdict.h"
#include "core/model/json.h"
#include "tests/core/dice.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"

#include <set>

using namespace takt;
using namespace takt::test;
using Result = Verdict::Result;

namespace {

constexpr Nanos noise = 400;
constexpr Nanos spacing = 3000;

enum class Wire { rtp, probe, profinet, avtp, plain };

enum class Fault {
    none,
    late,
    overtaken,
    stall,
    slip,
    oddFirst,
    oddLast,
    loss,
    copies,
    restart,
    reboot,
    stuck,
    stop
};
constexpr int faultKinds = 13;

struct Sent {
    Nanos time;
    std::int64_t number;
    std::int64_t cycle;
};

/// A generated stream, and the truth about it.
struct Sender {
    Wire wire = Wire::rtp;
    Nanos period = millisecond;
    std::int64_t burst = 1;
    std::int64_t cycles = 1000;
    std::vector<Sent> frames;

    Nanos worstDelay = 0;
    std::int64_t lost = 0;
    std::int64_t copies = 0;
    std::int64_t restarts = 0;
    bool doubtful = false;
    /// Bursts that run into each other are one cycle, so they cannot be counted.
    bool burstsMerge = false;

    bool counted() const { return wire != Wire::plain; }

    void send(Dice& dice) {
        const std::int64_t first = dice.below(60'000);
        for (std::int64_t n = 0; n < cycles * burst; ++n) {
            frames.push_back({today + n / burst * period + n % burst * spacing + dice.below(noise),
                              first + n, n / burst});
        }
    }

    template <typename Change>
    void change(std::int64_t from, std::int64_t end, Change each) {
        for (Sent& frame : frames) {
            if (frame.cycle >= from && frame.cycle < end) {
                each(frame);
            }
        }
    }

    void delay(std::int64_t from, std::int64_t end, Nanos by) {
        change(from, end, [&](Sent& frame) { frame.time += by; });
        worstDelay = std::max(worstDelay, std::abs(by));
    }

    /// False if this wire cannot have or show the fault.
    bool plant(Fault fault, std::int64_t at, Dice& dice) {
        const Nanos slight = period / 20 + dice.below(period / 4);
        // Never a whole number of periods, which without a counter is loss.
        const Nanos gross = period * (2 + dice.below(60)) + slight;
        const bool ofCounter = fault == Fault::overtaken || fault == Fault::copies ||
                               fault == Fault::restart || fault == Fault::stuck;
        const bool jumps =
            fault == Fault::restart || fault == Fault::reboot || fault == Fault::stuck;
        if ((ofCounter && !counted()) || (jumps && wire == Wire::probe)) {
            return false;
        }
        switch (fault) {
        case Fault::none:
            break;
        case Fault::late:
            delay(at, at + 1, slight);
            break;
        case Fault::overtaken:
            delay(at, at + 1, gross);
            break;
        case Fault::stall:
            stall(at, gross);
            break;
        case Fault::slip:
            delay(at, cycles, dice.below(2) == 0 ? slight : gross);
            break;
        case Fault::oddFirst:
            delay(0, 1, -gross);
            break;
        case Fault::oddLast:
            delay(cycles - 1, cycles, gross);
            break;
        case Fault::loss:
            lose(at - 1 - dice.below(20), at);
            break;
        case Fault::copies:
            change(at - 1 - dice.below(3), at, [&, n = 0](Sent& frame) mutable {
                extra_.push_back({frame.time + 100 + ++n, frame.number, frame.cycle});
                ++copies;
            });
            break;
        case Fault::reboot:
            delay(at, cycles, gross + 40 * period);
            [[fallthrough]];
        case Fault::restart:
            restart(at, dice);
            break;
        case Fault::stuck:
            change(at, at + 20, [stuckAt = std::optional<std::int64_t>()](Sent& frame) mutable {
                frame.number = *(stuckAt = stuckAt.value_or(frame.number));
            });
            doubtful = true;
            break;
        case Fault::stop:
            stops_ = doubtful = true;
            break;
        }
        return true;
    }

    void addTo(Records& records, Nanos captureEnd) {
        frames.insert(frames.end(), extra_.begin(), extra_.end());
        for (const Sent& frame : frames) {
            records.push_back({frame.time, bytes(frame)});
        }
        const Nanos last = std::ranges::max(frames, {}, &Sent::time).time;
        records.push_back({std::max(captureEnd, last + (stops_ ? 50 * period : 0)),
                           ethernetFrame(0x0806, std::string(46, '\0'))});
    }

private:
    void stall(std::int64_t at, Nanos length) {
        std::optional<Nanos> free;
        change(at, cycles, [&](Sent& frame) {
            frame.time = std::max(frame.time, free.value_or(frame.time + length));
            free = frame.time + spacing - noise;
        });
        worstDelay = std::max(worstDelay, length);
        burstsMerge = true;
    }

    void lose(std::int64_t from, std::int64_t end) {
        lost += std::int64_t(std::erase_if(
            frames, [&](const Sent& frame) { return frame.cycle >= from && frame.cycle < end; }));
        doubtful = doubtful || counted();
    }

    void restart(std::int64_t at, Dice& dice) {
        if (counted()) {
            // Backwards, as a short jump forwards after a silence is loss.
            const std::int64_t back = burst * (4 + dice.below(wire == Wire::avtp ? 8 : 300));
            change(at, cycles, [&](Sent& frame) { frame.number += 65'536 - back; });
            ++restarts;
            doubtful = true;
        }
    }

    std::string bytes(const Sent& frame) const {
        const auto number = std::uint64_t(frame.number);
        switch (wire) {
        case Wire::rtp:
            return udpFrame(5004, rtpPayload(7, frame.number));
        case Wire::probe:
            return udpFrame(7788, probePayload(1, frame.number, today + frame.cycle * period));
        case Wire::profinet:
            return ethernetFrame(0x8892, bytesOf(0x8001, 2) + std::string(40, '\0') +
                                             bytesOf(number * std::uint64_t(period / 31'250), 2) +
                                             bytesOf(0x3500, 2));
        case Wire::avtp:
            return ethernetFrame(0x22F0, bytesOf(0x0281, 2) + bytesOf(number, 1) + '\0' +
                                             bytesOf(0xA1, 8) + std::string(36, '\0'));
        case Wire::plain:
            break;
        }
        return udpFrame(9000, std::string(40, '\x11'));
    }

    std::vector<Sent> extra_;
    bool stops_ = false;
};

Verdict judged(Run run, const std::vector<std::string>& limits) {
    std::ranges::transform(limits, std::back_inserter(run.limits),
                           [](const std::string& text) { return Limit{text}; });
    return verdictOf(run).value();
}

/// The stream with its faults, beside a sound and busier one that lasts as long.
RunData captured(Sender& sender) {
    Records records;
    const Nanos end = std::ranges::max(sender.frames, {}, &Sent::time).time;
    sender.addTo(records, end);
    const Nanos step = sender.period / sender.burst / 2;
    const Nanos captureEnd = records.back().time;
    for (std::int64_t n = 0; today + n * step <= captureEnd; ++n) {
        records.push_back({today + n * step, udpFrame(6000, rtpPayload(9, n))});
    }
    std::ranges::stable_sort(records, {}, &Record::time);
    const TempDir folder;
    writeFile(folder / "c.pcap", pcapFile(records));
    return importFile(folder / "c.pcap", {}, {});
}

void checkRules(Sender& sender) {
    RunData data = captured(sender);
    REQUIRE(data.run.measurements.size() == 2);
    const Measurement own = *std::ranges::find_if(data.run.measurements, [](const auto& each) {
        return each.name.find(":6000") == std::string::npos;
    });
    const Summary& summary = own.summary;
    INFO(jsonText(toJson(summary)));
    const double worst = std::max(*summary.statistics.max, -*summary.statistics.min);

    // 1. Every interval is a sample.
    const std::int64_t frames = std::ssize(sender.frames) - sender.copies;
    if (sender.burst == 1) {
        REQUIRE(summary.statistics.count == frames - 1);
    } else if (!sender.burstsMerge) {
        REQUIRE(summary.statistics.count >= frames / sender.burst - 1);
    }

    // 2. A delay shows, and nothing else does.
    REQUIRE(worst >= double(sender.worstDelay - 2 * noise));
    if (sender.worstDelay == 0 && (sender.counted() || sender.lost == 0)) {
        REQUIRE(worst <= 2 * noise);
    }

    // 3. One fault stays one fault.
    REQUIRE(summary.periodNs == double(sender.period));
    REQUIRE_THAT(summary.cycles.value().fittedPeriodNs.value(), near(double(sender.period), 1));
    REQUIRE(summary.cycles.value().framesPerCycle == sender.burst);
    REQUIRE(std::abs(*summary.statistics.p50) <= noise);

    // 4. A limit judges the whole run, and names what decided it.
    const Verdict strict = judged(data.run, {"abs_max<=2us", "lost<=0"});
    REQUIRE(strict.judged.size() == 2);
    if (sender.worstDelay > 0 || sender.lost > 0) {
        REQUIRE(strict.result == Result::fail);
        REQUIRE_THAT(strict.reasons().at(0), contains(own.name));
    }

    // 5. Doubt is never a pass, and outlasts measuring again.
    const Verdict lenient = judged(data.run, {"abs_max<=1000s", "reordered<=100"});
    REQUIRE(lenient.result == (sender.doubtful ? Result::inconclusive : Result::pass));
    for (Measurement& each : data.run.measurements) {
        each.analysisVersion = 0;
        each.summary = {};
    }
    measureAgain(data);
    REQUIRE(judged(data.run, {"abs_max<=1000s", "reordered<=100"}).doubts == lenient.doubts);

    // 6. A counter tells the truth, or there is none.
    const auto ifCounted = [&](std::int64_t count) {
        return sender.counted() ? std::optional(count) : std::nullopt;
    };
    REQUIRE(summary.lost == ifCounted(sender.lost));
    REQUIRE(summary.duplicates == ifCounted(sender.copies));
    REQUIRE(summary.cycles.value().restarts == ifCounted(sender.restarts));

    // 7. Sound runs pass.
    if (sender.worstDelay == 0 && sender.lost == 0 && !sender.doubtful) {
        REQUIRE(strict.result == Result::pass);
    }
}

void tryFaults(Fault one, Fault other, Wire wire, Dice& dice) {
    const bool bursty = wire != Wire::probe && wire != Wire::profinet;
    Sender sender;
    sender.wire = wire;
    sender.period = std::array<Nanos, 4>{125'000, 500'000, millisecond, 4 * millisecond}.at(
        std::size_t(dice.below(4)));
    sender.burst = bursty ? std::int64_t{1} << dice.below(wire == Wire::avtp ? 2 : 3) : 1;
    sender.cycles = 700 + dice.below(600);
    sender.send(dice);
    const std::int64_t at = 50 + dice.below(200);
    // Loss and copies end where the other fault begins, which is where they would hide it.
    const bool beside =
        (one == Fault::loss || one == Fault::copies) && other > Fault::none && other <= Fault::slip;
    const std::int64_t next = beside ? at : at + 200 + dice.below(100);
    CAPTURE(int(one), int(other), int(wire), sender.period, sender.burst, at, next);
    if (sender.plant(one, at, dice) && sender.plant(other, next, dice)) {
        checkRules(sender);
    }
}

} // namespace

TEST_CASE("property: no planted fault is hidden, and a sound stream passes") {
    const Wire wire = GENERATE(Wire::rtp, Wire::probe, Wire::profinet, Wire::avtp, Wire::plain);
    forSeeds(6, [&](Dice& dice) {
        for (int fault = 0; fault < faultKinds; ++fault) {
            tryFaults(Fault::none, Fault(fault), wire, dice);
        }
    });
}

TEST_CASE("property: no planted fault hides another") {
    const Wire wire = GENERATE(Wire::rtp, Wire::probe, Wire::profinet, Wire::avtp, Wire::plain);
    forSeeds(2, [&](Dice& dice) {
        for (int one = 1; one < faultKinds; ++one) {
            for (int other = 1; other < faultKinds; ++other) {
                tryFaults(Fault(one), Fault(other), wire, dice);
            }
        }
    });
}
