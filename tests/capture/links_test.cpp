#include "tests/capture/frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

namespace {

const std::string probeName6 = "UDP [fd00::1]:7788 > [fd00::2]:7788";

std::string datagram(std::int64_t n) {
    return udp(7788, probePayload(1, n, today) + zeros(32));
}

std::string cooked(int packetType) {
    return big(packetType, 2) + big(1, 2) + big(6, 2) + big(0x020000000001, 6) + zeros(2) +
           big(0x0800, 2);
}

std::string cooked2(int packetType, int interface) {
    return big(0x0800, 2) + zeros(2) + big(interface, 4) + big(1, 2) + big(packetType, 1) +
           big(6, 1) + big(0x020000000001, 6) + zeros(2);
}

} // namespace

TEST_CASE("every link gives the same stream, and a filter sees it") {
    struct Link {
        std::uint16_t type;
        std::string head;
        bool v6 = false;
    };
    for (const Link& link :
         {Link{1, ethernetFrame(0x86DD, ""), true}, Link{113, cooked(0)}, Link{276, cooked2(0, 2)},
          Link{0, little(2, 4)}, Link{0, little(30, 4), true}, Link{108, big(2, 4)}, Link{101, ""},
          Link{101, "", true}, Link{228, ""}, Link{229, "", true}}) {
        CAPTURE(link.type, link.v6);
        const Records records = eachMillisecond(3, [&](auto n) {
            return link.head + (link.v6 ? ipv6(17, datagram(n)) : ipv4(datagram(n)));
        });
        for (const std::string& file : {pcapFile(records, {.linkType = link.type}),
                                        pcapngSection(records, {{.linkType = link.type}})}) {
            const Capture capture = readBytes(file, {Filter("udp port 7788")});
            CHECK(names(capture) == Texts{link.v6 ? probeName6 : probeName});
            CHECK(column(capture, 0, "sequence") == Values{0, 1, 2});
        }
    }
}

TEST_CASE("a cooked capture tells directions and interfaces apart") {
    const std::string packet = ipv4(datagram(0));
    CHECK(names(readBytes(pcapFile({{today, cooked(0) + packet}, {today, cooked(4) + packet}},
                                   {.linkType = 113}))) ==
          Texts{probeName + ", inbound", probeName + ", outbound"});
    CHECK(
        names(readBytes(pcapFile({{today, cooked2(0, 2) + packet}, {today, cooked2(0, 7) + packet}},
                                 {.linkType = 276}))) ==
        Texts{probeName + " on interface 2", probeName + " on interface 7"});
}

TEST_CASE("stacked VLANs are named, outer first") {
    const std::uint16_t outer = GENERATE(as<std::uint16_t>(), 0x88A8, 0x9100, 0x8100);
    const Capture capture = readBytes(pcapFile(eachMillisecond(4, [&](auto n) {
        return ethernetFrame(outer, big(100, 2) + big(0x8100, 2) + big(5 + n % 2, 2) +
                                        big(0x0800, 2) + ipv4(datagram(n)));
    })));
    CHECK(names(capture) == Texts{probeName + " VLAN 100.5", probeName + " VLAN 100.6"});
    CHECK(column(capture, 1, "sequence") == Values{1, 3});
}

TEST_CASE("a datagram in fragments counts once, by its first") {
    const bool v6 = GENERATE(false, true);
    const Capture capture = readBytes(pcapFile(eachMillisecond(6, [&](std::int64_t n) {
        const bool first = n % 2 == 0;
        const std::string piece = datagram(n / 2).substr(first ? 0 : 48, 48);
        const std::string hopByHop = big(44, 1) + zeros(7);
        const std::string fragment = big(17, 1) + zeros(1) + big(first ? 1 : 48, 2) + big(n / 2, 4);
        return v6 ? ethernetFrame(0x86DD, ipv6(0, hopByHop + fragment + piece))
                  : ethernetFrame(0x0800, ipv4(piece, {.flagsAndOffset = first ? 0x2000 : 6}));
    })));
    REQUIRE(capture.streams.size() == 2);
    CHECK(names(capture)[0] == (v6 ? probeName6 : probeName));
    CHECK(column(capture, 0, "sequence") == Values{0, 1, 2});
    CHECK_THAT(names(capture)[1], contains("later fragments"));
    CHECK(infoOf(capture, 1).stream.value().neverPeriodic);
}

TEST_CASE("frames sliced at any length keep their times, and their counter if it was captured") {
    const bool profinet = GENERATE(false, true);
    const Records records = eachMillisecond(4, [&](auto n) {
        return profinet ? profinetFrame(n) : udpFrame(5004, rtpPayload(1, n) + "sound");
    });
    for (std::size_t slice = 14; slice <= records[0].bytes.size(); ++slice) {
        CAPTURE(slice);
        std::string file = pcapngSection({});
        for (const Record& record : records) {
            file += packetBlock(record, "", slice);
        }
        const Capture capture = readBytes(file);
        REQUIRE(column(capture, 0, "time") == timesOf(records));
        REQUIRE(infoOf(capture).counter.has_value() == (slice >= (profinet ? 60 : 54)));
    }
}

TEST_CASE("a frame with a bad FCS is counted and left out, even if it is the first") {
    Records records = eachMillisecond(100, [](auto n) { return withFcs(profinetFrame(n)); });
    records[0].bytes[30] ^= 1;
    records[90].bytes[30] ^= 1;
    const Capture capture = readBytes(pcapFile(records));
    CHECK(capture.frames == 100);
    CHECK_THAT(capture.notices.at(0).text, contains("2 frames with a bad FCS"));
    const Values sequence = column(capture, 0, "sequence");
    CHECK(sequence.size() == 98);
    CHECK(sequence.at(0) == 1);
    CHECK(sequence.at(89) == 91);
}

TEST_CASE("a host's own frames have no FCS, and are not damaged for that") {
    const Capture capture = readBytes(pcapFile(eachMillisecond(8, [](auto n) {
        return n % 2 == 0 ? withFcs(profinetFrame(n)) : profinetFrame(n).replace(11, 1, "\7");
    })));
    CHECK(capture.notices.empty());
    CHECK(column(capture, 0, "sequence") == Values{0, 2, 4, 6});
    CHECK(column(capture, 1, "sequence") == Values{1, 3, 5, 7});
}
