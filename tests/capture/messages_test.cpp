// Frames that hold several messages, and messages that take several frames.
#include "capture/pairing/pairing.h"
#include "tests/capture/protocol_frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <numeric>

using namespace takt;
using namespace takt::test;

namespace {

Values countFrom(std::int64_t first, std::size_t count) {
    Values values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

/// How many values are left out between the first and the last.
std::int64_t gapsIn(const Values& values) {
    CHECK(std::ranges::adjacent_find(values, std::greater_equal()) == values.end());
    return values.back() - values.front() + 1 - std::ssize(values);
}

struct Datagram {
    int command = 0;
    std::int64_t address = 0;
    std::size_t bytes = 4;
};

std::string ethercat(const std::vector<Datagram>& datagrams) {
    std::string list;
    for (const Datagram& each : datagrams) {
        const std::int64_t more = &each != &datagrams.back() ? 0x8000 : 0;
        list += big(each.command, 1) + zeros(1) + little(each.address, 4) +
                little(more | std::int64_t(each.bytes), 2) + zeros(each.bytes + 4);
    }
    return padded(ethernetFrame(0x88A4, little(0x1000 + std::ssize(list), 2) + list));
}

/// Of 100 bytes each.
std::string rtpsFragments(std::int64_t sequence, std::int64_t first, std::int64_t count,
                          std::int64_t sampleBytes) {
    return rtpsFrame("\x16\x01" + little(32 + 100 * count, 2) + zeros(2) + little(28, 2) +
                     zeros(4) + big(0x103, 4) + zeros(4) + little(sequence, 4) + little(first, 4) +
                     little(count, 2) + little(100, 2) + little(sampleBytes, 4) +
                     zeros(std::size_t(100 * count)));
}

/// The first writer's samples go two to a frame, and the second's join every other frame.
Records twoWriters() {
    return eachMillisecond(50, [](auto n) {
        return rtpsFrame(rtpsData(2 * n + 1, 0x103) +
                         (n % 2 == 0 ? rtpsData(n / 2 + 1, 0x203, false) : "") +
                         rtpsData(2 * n + 2, 0x103) + rtpsData(2 * n + 2, 0x103));
    });
}

} // namespace

TEST_CASE("EtherCAT's process data is one stream, whatever else is in its frames") {
    const Datagram fast{12, 0x10000, 32};
    const Datagram slow{10, 0x0, 8};
    const Datagram state{7, 0x0130'0000, 2};
    Records records = eachMillisecond(60, [&](auto n) {
        return ethercat(n % 10 == 3   ? std::vector{state, fast}
                        : n % 10 == 5 ? std::vector{slow, fast, state}
                                      : std::vector{fast});
    });
    const Values times = timesOf(records);
    records.push_back({times.back(), ethercat({state})});
    const Capture capture = readBytes(pcapFile(records));
    REQUIRE(names(capture) == Texts{"EtherCAT process data LRW 0x00010000",
                                    "EtherCAT process data LRD 0x00000000",
                                    "EtherCAT BRD slave 0x0000 register 0x0130"});
    CHECK(column(capture, 0, "time") == times);
    CHECK(capture.streams[1]->rowCount() == 6);
    CHECK(infoOf(capture, 2).stream.value().role == Role::service);
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(pcapFile(records), "frame.time_epoch",
                                {"-Y", "ecat.lad == 0x10000"})) == times);
}

TEST_CASE("each RTPS sample in a datagram goes to its writer's stream") {
    const Capture capture = readBytes(pcapFile(twoWriters()));
    REQUIRE(capture.streams.size() == 2);
    CHECK(column(capture, 0, "sequence") == countFrom(1, 100));
    CHECK(column(capture, 1, "sequence") == countFrom(1, 25));
}

TEST_CASE("an RTPS relay's samples belong to the participant that it names") {
    const Capture capture = readBytes(pcapFile(eachMillisecond(10, [](auto n) {
        return rtpsFrame(rtpsData(n + 1, 0x103) + "\x0C\x01" + little(20, 2) + zeros(8) +
                         "participant2" + rtpsData(n + 1, 0x103));
    })));
    REQUIRE(capture.streams.size() == 2);
    CHECK(names(capture)[0] != names(capture)[1]);
    CHECK(column(capture, 1, "sequence") == countFrom(1, 10));
}

TEST_CASE("a delay pairs each of a datagram's samples, however they are packed later") {
    const Records apart =
        eachMillisecond(100, [](auto n) { return rtpsFrame(rtpsData(n + 1, 0x103)); });
    const TempDir folder;
    writeFile(folder / "earlier", pcapFile(twoWriters()));
    writeFile(folder / "later", pcapFile(apart));
    CaptureFiles earlier(std::make_unique<InputFile>(folder / "earlier"));
    CaptureFiles later(std::make_unique<InputFile>(folder / "later"));
    CHECK(pairFrames(earlier, &later, {}, {}).streams.at(0).pairs.size() == 100);
}

TEST_CASE("the loss of any fragment of an RTPS sample shows, and samples may differ in size") {
    const std::int64_t perFrame = GENERATE(1, 2);
    const bool varies = GENERATE(false, true);
    const auto recordsWithout = [&](const std::function<bool(std::int64_t, std::int64_t)>& lost) {
        Records records;
        for (std::int64_t n = 1; n <= 40; ++n) {
            const std::int64_t fragments = varies && n % 7 == 0 ? 9 : 5;
            for (std::int64_t first = 1; first <= fragments; first += perFrame) {
                if (!lost(n, first)) {
                    records.push_back(
                        {today + n * millisecond + first,
                         rtpsFragments(n, first, std::min(perFrame, fragments - first + 1),
                                       100 * fragments - 30)});
                }
            }
        }
        return records;
    };
    const Records all = recordsWithout([](auto, auto) { return false; });
    const Capture sound = readBytes(pcapFile(all));
    REQUIRE(sound.streams.size() == 1);
    CHECK(infoOf(sound).stream.value().role == Role::cyclic);
    CHECK(gapsIn(column(sound, 0, "sequence")) == 0);

    const Records sick = recordsWithout([](auto n, auto first) {
        return n == 10 || (n == 12 && first == 1) || (n == 17 && first == 3) ||
               (n == 20 && first == 5);
    });
    CHECK(gapsIn(column(readBytes(pcapFile(sick)), 0, "sequence")) ==
          std::ssize(all) - std::ssize(sick));
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(pcapFile(all), "rtps.data_frag.number")).at(1) == 1 + perFrame);
}

TEST_CASE("each SOME/IP event and method is a stream, also where they share a datagram") {
    const std::string file = pcapFile(eachMillisecond(30, [](auto n) {
        const std::string slow = someIp({.serviceAndMethod = 0x1234'8002, .session = n / 3 + 1});
        const std::string call =
            someIp({.serviceAndMethod = 0x1234'0001, .session = n + 1, .type = 0});
        return udpFrame(40000, (n % 3 == 1 ? slow : "") + someIp({.session = n + 1}) + call);
    }));
    const Capture capture = readBytes(file);
    const std::string addresses = " 10.0.0.1:40000 > 10.0.0.2:40000";
    REQUIRE(names(capture) == Texts{"SOME/IP event 0x1234.0x8001" + addresses,
                                    "SOME/IP request 0x1234.0x0001" + addresses,
                                    "SOME/IP event 0x1234.0x8002" + addresses});
    CHECK(column(capture, 0, "sequence") == countFrom(1, 30));
    CHECK(column(capture, 2, "sequence") == countFrom(1, 10));
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(file, "someip.sessionid",
                                {"-d", "udp.port==40000,someip", "-Y",
                                 "someip.methodid == 0x8002"})) == countFrom(1, 10));
}

TEST_CASE("SOME/IP's segments are no duplicates, and their loss shows") {
    Records records = eachMillisecond(90, [](auto n) {
        const std::int64_t offsetAndMore = n % 3 * 32 + (n % 3 < 2 ? 1 : 0);
        return udpFrame(40000, someIp({.session = (65'520 + n / 3) % 65'535 + 1,
                                       .type = 0x22,
                                       .payload = big(offsetAndMore, 4) + zeros(32)}));
    });
    records.erase(records.begin() + 10);
    CHECK(gapsIn(column(readBytes(pcapFile(records)), 0, "sequence")) == 1);
}

TEST_CASE("a payload is SOME/IP or EtherNet/IP only if all of its headers say so") {
    const std::string message = someIp({});
    for (const std::string& frame :
         {udpFrame(30501, message + "x"), udpFrame(30501, message.substr(0, 19)),
          udpFrame(30501, message + zeros(16)), udpFrame(30501, someIp({.type = 7})),
          udpFrame(30501, std::string(message).replace(12, 1, "\2")),
          ethernetIp(1, 1).replace(42 + 14, 1, "\xB2"),
          ethernetIp(1, 1).replace(42 + 16, 1, "\x7F")}) {
        CHECK(infoOf(readBytes(pcapFile({{today, frame}}))).stream.value().protocol.empty());
    }
    const std::string sliced =
        pcapngSection({}) + packetBlock({today, udpFrame(1, message + message)}, "", 64);
    CHECK(infoOf(readBytes(sliced)).stream.value().protocol == "SOME/IP");
}

TEST_CASE("each EtherNet/IP connection is a stream") {
    const Capture capture = readBytes(
        pcapFile(eachMillisecond(40, [](auto n) { return ethernetIp(0x1001 + n % 2, n / 2); })));
    REQUIRE(capture.streams.size() == 2);
    CHECK(column(capture, 1, "sequence") == countFrom(0, 20));
}
