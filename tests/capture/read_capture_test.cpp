#include "core/model/error.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"

#include <random>

using namespace takt;
using namespace takt::test;

TEST_CASE("every form of file gives each time to the nanosecond") {
    const Records records = narrowRecords(5000);
    const std::endian order = GENERATE(std::endian::little, std::endian::big);
    const std::int64_t todayS = today / 1'000'000'000;
    for (const std::string& file :
         {pcapFile(records, {.order = order}), pcapngSection(records, {{}}, order),
          pcapngSection(records, {{.resolution = 0x80 + 32}}, order),
          pcapngSection(records, {{.resolution = 12, .offsetSeconds = todayS}}, order)}) {
        const Capture capture = readBytes(file);
        CHECK(capture.whole);
        CHECK(capture.notices.empty());
        CHECK(capture.frames == 5000);
        REQUIRE(names(capture) == std::vector{probeName});
        CHECK(column(capture, 0, "time") == timesOf(records));
        CHECK(column(capture, 0, "sequence").back() == 4999);
        CHECK(column(capture, 0, "intended").back() == today + 4999 * millisecond);
    }
}

TEST_CASE("microsecond files and times after 2038 are read right") {
    const Records records{{4'000'000'000'123'456'000, udpFrame(1, "")}};
    CHECK(column(readBytes(pcapFile(records, {.nanoseconds = false})), 0, "time") ==
          timesOf(records));
    CHECK(column(readBytes(pcapngSection(records, {{.resolution = 6}})), 0, "time") ==
          timesOf(records));
}

TEST_CASE("the same frames on two tap ports are two streams") {
    Records records;
    for (Record record : narrowRecords(20)) {
        record.bytes = fullFrame(record.bytes);
        records.push_back({record.time, record.bytes, 2});
        records.push_back({record.time + 400, record.bytes, 3});
    }
    const Capture capture = readBytes(pcapngSection(records, {4, {.linkType = 274}}));
    REQUIRE(names(capture) ==
            std::vector{probeName + " on interface 2", probeName + " on interface 3"});
    CHECK(capture.streams[1]->info().stream.value().interface == 3);
    CHECK(column(capture, 1, "time").front() == today + 400);
    CHECK(column(capture, 1, "sequence").size() == 20);
}

TEST_CASE("a port goes on across sections, whatever their byte order and numbering") {
    const Records all = narrowRecords(20);
    Records later(all.begin() + 10, all.end());
    for (Record& record : later) {
        record.interface = 1;
    }
    const Capture capture =
        readBytes(pcapngSection({all.begin(), all.begin() + 10}, {{.name = "eth0"}}) +
                  pcapngSection(later, {{.name = "eth1"}, {.name = "eth0"}}, std::endian::big));
    REQUIRE(capture.streams.size() == 1);
    CHECK(column(capture, 0, "time") == timesOf(all));
}

TEST_CASE("VLANs, transports and stream ids each make a stream") {
    const std::string payload = probePayload(1, 0, today);
    const Capture capture = readBytes(pcapFile({{today, udpFrame(7788, payload)},
                                                {today, udpFrame(7788, probePayload(2, 0, today))},
                                                {today, udpFrame(7788, payload, 5)},
                                                {today, udpFrame(7788, payload, 0xE005)},
                                                {today, ethernetFrame(0x88B5, payload)}}));
    CHECK(names(capture) ==
          std::vector<std::string>{probeName + ", stream 0000000000000001",
                                   probeName + ", stream 0000000000000002", probeName + " VLAN 5",
                                   "Ethernet 0x88b5 02:00:00:00:00:01 > 02:00:00:00:00:02"});
    CHECK(capture.streams.at(2)->rowCount() == 2);
    CHECK(capture.streams.at(3)->info().stream.value().protocol == "takt-probe");
}

TEST_CASE("RTP is told by a steady counter on any port, and each SSRC is a stream") {
    std::mt19937 random(1);
    Records records;
    for (std::int64_t n = 0; n < 100; ++n) {
        const std::int64_t time = today + n * millisecond;
        records.push_back({time, udpFrame(53, rtpPayload(0xA, 65500 + n))});
        records.push_back({time, udpFrame(53, rtpPayload(0xB, n))});
        records.push_back({time, udpFrame(5004, rtpPayload(0xC, std::int64_t(random() % 65536)))});
    }
    const Capture capture = readBytes(pcapFile(records));
    REQUIRE(capture.streams.size() == 3);
    CHECK_THAT(names(capture)[0], contains("SSRC 0x0000000a"));
    CHECK_THAT(names(capture)[1], contains("SSRC 0x0000000b"));
    CHECK(capture.streams[0]->info().counter.value().modulus == 65536);
    CHECK_FALSE(capture.streams[2]->info().counter.has_value());
}

TEST_CASE("a filter sees the Ethernet frame inside a full frame") {
    const Records records{{today, fullFrame(udpFrame(1, "a"))},
                          {today, fullFrame(udpFrame(2, "b"))}};
    const Capture capture =
        readBytes(pcapFile(records, {.linkType = 274}), {Filter("udp dst port 2")});
    CHECK(capture.frames == 2);
    CHECK(names(capture) == std::vector<std::string>{"UDP 10.0.0.1:2 > 10.0.0.2:2"});
}

TEST_CASE("a filter that misses tagged frames says why") {
    const Capture capture = readBytes(pcapFile({{today, udpFrame(1, "", 5)}}), {Filter("udp")});
    CHECK_THAT(capture.notices.at(0).text, contains("matches no frame") && contains("VLAN tag"));
    CHECK_THROWS_AS(Filter("udp prot 1"), InputError);
}

TEST_CASE("a link type that is not read is counted and named, and the rest is read") {
    const Capture capture = readBytes(
        pcapngSection({{today, "usb", 0}, {today, udpFrame(1, ""), 1}}, {{.linkType = 189}, {}}));
    CHECK(capture.frames == 2);
    CHECK(capture.streams.size() == 1);
    CHECK_THAT(capture.notices.at(0).text, contains("1 frame of link type 189"));
}

TEST_CASE("records out of order are sorted, with a warning") {
    const Records sorted = narrowRecords(20);
    Records records = sorted;
    std::swap(records[3], records[4]);
    const Capture capture = readBytes(pcapFile(records));
    CHECK(column(capture, 0, "time") == timesOf(sorted));
    CHECK_THAT(capture.notices.at(0).text, contains("Sorted 1 record"));
}

TEST_CASE("a file cut at any byte gives its whole records") {
    const auto write = [pcapng = GENERATE(false, true)](const Records& records) {
        return pcapng ? pcapngSection(records) : pcapFile(records);
    };
    const std::string file = write(narrowRecords(3));
    const std::size_t head = write({}).size();
    const std::size_t record = (file.size() - head) / 3;
    for (std::size_t length = head; length < file.size(); ++length) {
        const Capture capture = readBytes(file.substr(0, length));
        REQUIRE(capture.frames == std::int64_t((length - head) / record));
        REQUIRE(capture.whole == ((length - head) % record == 0));
        REQUIRE(capture.notices.empty() == capture.whole);
    }
    CHECK_THROWS_WITH(readBytes(file.substr(0, 10)), contains("no whole header"));
}

TEST_CASE("a damaged block ends the reading, and is named") {
    std::string file = pcapngSection(narrowRecords(3));
    file[file.size() - 4] ^= 0x10;
    const Capture capture = readBytes(file);
    CHECK(capture.frames == 2);
    CHECK_THAT(capture.notices.at(0).text, contains("two lengths that disagree"));
}
