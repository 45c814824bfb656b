// Which fields are taken for counters: a sick stream keeps its own, and a look-alike gets none.
#include "tests/capture/protocol_frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

using Build = std::function<std::string(std::int64_t)>;

/// Frames of the cycles that are `kept`, on a grid.
Records onGrid(
    std::int64_t cycles, double periodNs, const Build& frame,
    const std::function<bool(std::int64_t)>& kept = [](auto) { return true; }) {
    Records records;
    for (std::int64_t n = 0; n < cycles; ++n) {
        if (kept(n)) {
            records.push_back({today + Nanos(double(n) * periodNs), frame(n)});
        }
    }
    return records;
}

std::optional<Counter> counterOf(const Records& records, std::size_t stream = 0) {
    return infoOf(readBytes(pcapFile(records)), stream).counter;
}

std::string event(std::int64_t session, int number = 1) {
    return udpFrame(30501, someIp({.serviceAndMethod = 0x1234'8000 + number, .session = session}));
}

std::string securedProfinet(std::int64_t cycleCounter, std::mt19937& random) {
    std::string checksum;
    while (checksum.size() < 16) {
        checksum += big(std::int64_t(random()), 4);
    }
    return ethernetFrame(0x8892, big(0x8001, 2) + big(0x0011, 2) + zeros(4) + big(44, 2) +
                                     zeros(40) + big(cycleCounter, 2) + big(0x3500, 2) + checksum);
}

} // namespace

TEST_CASE("a sick stream keeps its counter, with the protocol's step") {
    struct Kind {
        std::string name;
        Build frame;
        std::int64_t step = 1;
        bool hasOwnStep = true;
    };
    const std::vector<Kind> kinds{
        {"RTP", [](auto n) { return udpFrame(5004, rtpPayload(7, n)); }},
        {"PTP", [](auto n) { return udpFrame(319, ptp(0, n)); }},
        {"IEEE 1722", [](auto n) { return ethernetFrame(0x22F0, aaf(n)); }},
        {"RTPS", [](auto n) { return rtps(n + 1, true); }},
        {"SOME/IP", [](auto n) { return event(n + 1); }},
        {"EtherNet/IP", [](auto n) { return ethernetIp(1, n); }},
        {"Sampled Values", [](auto n) { return sampledValues(2 * n, 2); }, 2},
        {"PROFINET", [](auto n) { return profinetFrame(32 * n); }, 32, false},
        {"POWERLINK", [](auto n) { return startOfCycle(1000 * n); }, 1000, false}};
    std::mt19937 random(1);
    for (const Kind& kind : kinds) {
        const auto counting = [&](const std::function<std::int64_t(std::int64_t)>& count) {
            return onGrid(2000, 1e6, [&](auto n) { return kind.frame(count(n)); });
        };
        std::map<std::string, Records> faults{
            {"heavy loss", onGrid(2000, 1e6, kind.frame, [&](auto) { return random() % 10 == 0; })},
            {"mostly half lost",
             onGrid(2000, 1e6, kind.frame, [](auto n) { return n < 30 || n % 2 == 0; })},
            {"restarts", counting([](auto n) { return n % 700; })},
            {"sticks", counting([](auto n) { return std::min<std::int64_t>(n, 50); })},
            {"overtaking", counting([](auto n) { return n ^ 1; })},
            {"copies", counting([](auto n) { return n / 2; })}};
        if (kind.hasOwnStep) {
            faults["half lost"] = onGrid(2000, 1e6, kind.frame, [](auto n) { return n % 2 == 0; });
        }
        for (const auto& [fault, records] : faults) {
            CAPTURE(kind.name, fault);
            CHECK(counterOf(records).value_or(Counter{.step = 0}).step == kind.step);
        }
        const std::map<std::string, Records> noCounters{
            {"constant", counting([](auto) { return 5; })},
            {"seldom changes", counting([](auto n) { return n / 50; })},
            {"wanders", counting([&](auto) { return 100 + std::int64_t(random() % 8); })},
            {"noise", counting([&](auto) { return std::int64_t(random() % 30'000); })}};
        for (const auto& [field, records] : noCounters) {
            CAPTURE(kind.name, field);
            CHECK_FALSE(counterOf(records).has_value());
        }
    }
}

TEST_CASE("a field that strides is not taken for RTP's counter with most frames lost") {
    CHECK_FALSE(counterOf(onGrid(200, 1e6, [](auto n) {
                    return udpFrame(9, rtpPayload(7, 48 * n));
                })).has_value());
}

TEST_CASE("a clock in PROFINET's counter is no counter, if the stream shows it") {
    const auto clocked = [](const std::function<Nanos(std::int64_t)>& lateness) {
        Records records;
        for (std::int64_t n = 0; n < 500; ++n) {
            const Nanos time = n * 2 * millisecond + lateness(n);
            records.push_back({today + time, profinetFrame(time / 31'250)});
        }
        return records;
    };
    // The stall is of two whole cycles, so only the jitter gives the clock away.
    CHECK_FALSE(counterOf(clocked([](auto n) {
                    return (n >= 200 ? 4 * millisecond : 0) + (n % 100 == 50 ? 40'000 : 0);
                })).has_value());
    CHECK_FALSE(
        counterOf(clocked([](auto n) { return n >= 200 ? millisecond / 2 : 0; })).has_value());

    // A true counter keeps its step under jitter, and may restart at any value.
    Records counted =
        onGrid(500, 2e6, [](auto n) { return profinetFrame(64 * n + (n >= 300 ? 7001 : 0)); });
    counted[100].time += 700'000;
    CHECK(counterOf(counted).value().step == 64);
}

TEST_CASE(
    "PROFINET's counter is found before a security checksum, and plain data cannot fake one") {
    std::mt19937 random(1);
    const Records secured =
        onGrid(100, 1e6, [&](auto n) { return securedProfinet(32 * n, random); });
    CHECK(column(readBytes(pcapFile(secured)), 0, "sequence").back() == 3168);
    const Records encrypted =
        onGrid(100, 1e6, [&](auto) { return securedProfinet(std::int64_t(random()), random); });
    CHECK_FALSE(counterOf(encrypted).has_value());

    // A process value stands where a secured frame has its length, which would be 20.
    for (const std::int64_t each : {0, 1}) {
        const Capture plain = readBytes(pcapFile(onGrid(100, 1e6, [&](auto n) {
            return profinetFrame(32 * n).replace(22, 2, big(20 + each * (n - 50), 2));
        })));
        CHECK(column(plain, 0, "sequence").at(50) == 1600);
    }
}

TEST_CASE("a capture that cuts PROFINET's counter off says so") {
    std::string file = pcapngSection({});
    for (const Record& record : onGrid(20, 1e6, [](auto n) { return profinetFrame(32 * n); })) {
        file += packetBlock(record, "", 40);
    }
    CHECK(readBytes(file).notices.at(0).code == "sliced_counter");
}

TEST_CASE("Sampled Values wrap at their rate, whatever was lost or late there") {
    const auto [rate, asdus] =
        GENERATE(std::pair(4000, 1), std::pair(4800, 2), std::pair(14400, 6), std::pair(2000, 1));
    CAPTURE(rate);
    const double periodNs = 1e9 * asdus / rate;
    const Build frame = [rate = rate, asdus = asdus](auto n) {
        return sampledValues((rate + (n - 300) * asdus) % rate, asdus);
    };
    CHECK(counterOf(onGrid(600, periodNs, frame, [](auto n) { return n < 277 || n > 303; }))
              .value()
              .modulus == rate);

    Records stalled = onGrid(600, periodNs, frame);
    for (Record& record : std::span(stalled).subspan(300)) {
        record.time += 7 * millisecond;
    }
    CHECK(counterOf(stalled).value().modulus == rate);
}

TEST_CASE("a restart of Sampled Values is no wrap, and a sender may have another than its rate") {
    const auto wrapOf = [](std::int64_t frames,
                           const std::function<std::int64_t(std::int64_t)>& count) {
        return counterOf(onGrid(frames, 250'000, [&](auto n) { return sampledValues(count(n)); }))
            .value()
            .modulus;
    };
    CHECK(wrapOf(3000, [](auto n) { return n % 2400; }) == 4000);
    CHECK(wrapOf(1000, [](auto n) { return n % 80; }) == 80);
    CHECK(wrapOf(1000, [](auto n) { return (65'000 + n) % 65'536; }) == 65'536);
    CHECK(wrapOf(1000, [](auto n) { return n < 511 ? 30'000 + n : n - 511; }) == 65'536);
}

TEST_CASE("SOME/IP's session wraps to 1, unless the sender uses 0") {
    CHECK(counterOf(onGrid(40, 1e6, [](auto n) { return event((65'515 + n) % 65'535 + 1); }))
              .value()
              .modulus == 65'535);
    CHECK(counterOf(onGrid(40, 1e6, [](auto n) { return event((65'515 + n) % 65'536); }))
              .value()
              .modulus == 65'536);
}

TEST_CASE("one SOME/IP session count for several events is no loss") {
    const std::int64_t every = GENERATE(2, 6);
    Records records;
    for (std::int64_t n = 0, session = 0; n < 300; ++n) {
        records.push_back({today + n * millisecond, event(++session)});
        if (n % (every - 1) == 0) {
            records.push_back({today + n * millisecond + 1000, event(++session, 2)});
        }
    }
    CHECK_FALSE(counterOf(records, 0).has_value());
    CHECK_FALSE(counterOf(records, 1).has_value());
}

TEST_CASE("iperf is told by a time that keeps pace, as well as by its count") {
    for (const Build& frame :
         std::vector<Build>{[](auto n) { return iperf3(today, big(n + 1, 4)); },
                            [](auto n) { return iperf3(today + n * second, big(n + 1, 4)); },
                            [](auto n) { return iperf3(today + n * 1000, big(n + 1, 4)); },
                            [](auto n) { return iperf2(today, n); }}) {
        const TrackInfo info = infoOf(readBytes(pcapFile(onGrid(100, 1e6, frame))));
        CHECK_FALSE(info.counter.has_value());
        CHECK_FALSE(info.stream.value().role.has_value());
    }
}
