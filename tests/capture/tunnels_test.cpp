#include "tests/capture/protocol_frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

namespace {

std::string gre(int flags, int type, const std::string& rest, Ipv4 outer = {.from = 8, .to = 9}) {
    outer.protocol = 47;
    return ethernetFrame(0x0800, ipv4(big(flags, 2) + big(type, 2) + rest, outer));
}

std::string erspanTwo(int session, const std::string& frame,
                      const Ipv4& outer = {.from = 8, .to = 9}) {
    return gre(0x1000, 0x88BE, zeros(4) + big(0x1000'0000 + session, 4) + zeros(4) + frame, outer);
}

std::string erspanThree(int session, int flags, const std::string& frame) {
    return gre(0x1000, 0x22EB,
               zeros(4) + big(0x2000'0000 + session, 4) + zeros(6) + big(flags, 2) +
                   zeros((flags & 1) != 0 ? 8 : 0) + frame);
}

std::string inner(std::int64_t n) {
    return profinetFrame(32 * n);
}

} // namespace

TEST_CASE("the frames inside GRE and ERSPAN are the streams") {
    using Wrap = std::function<std::string(const std::string&)>;
    const std::vector<std::pair<int, Wrap>> tunnels{
        {1024, [](const auto& frame) { return gre(0, 0x88BE, frame); }},
        {5, [](const auto& frame) { return erspanTwo(5, frame); }},
        {5, [](const auto& frame) { return erspanTwo(5, frame).insert(12, big(0x8100'0007, 4)); }},
        {6, [](const auto& frame) { return erspanThree(6, 0, frame); }},
        {6, [](const auto& frame) { return erspanThree(6, 1, frame); }},
        {1024,
         [](const auto& frame) {
             return gre(0xB000, 0x6558, zeros(4) + big(77, 4) + zeros(4) + frame);
         }},
        {1024, [](const auto& frame) {
             return ethernetFrame(0x86DD, ipv6(47, big(0x6558, 4) + frame));
         }}};
    for (const auto& tunnel : tunnels) {
        CAPTURE(&tunnel - tunnels.data());
        // Enough for the quick way through a file to be taken.
        const Records records =
            eachMillisecond(300, [&](auto n) { return tunnel.second(inner(n)); });
        const Capture capture = readBytes(pcapFile(records));
        REQUIRE(capture.streams.size() == 1);
        CHECK(column(capture, 0, "time") == timesOf(records));
        CHECK(infoOf(capture).stream.value().interface == tunnel.first);
        CHECK(capture.notices.at(0).code == "tunnel");
        CHECK_FALSE(capture.notices.at(0).isDoubt());
        CHECK(column(capture, 0, "sequence").back() == 9568);
        if (hasTshark()) {
            CHECK(numbersOf(tsharkField(pcapFile(records), "pn_rt.cycle_counter")) ==
                  column(capture, 0, "sequence"));
        }
    }
    SKIP_UNLESS(hasTshark(), "no tshark");
}

TEST_CASE("each session, sender and direction of ERSPAN has streams of its own") {
    const Capture capture = readBytes(pcapFile(eachMillisecond(100, [](auto row) {
        const std::string frame = inner(row / 5);
        return std::array{erspanTwo(1, frame), erspanTwo(2, frame),
                          erspanTwo(1, frame, {.from = 7, .to = 9}), erspanThree(3, 0, frame),
                          erspanThree(3, 8, frame)}[std::size_t(row % 5)];
    })));
    REQUIRE(capture.streams.size() == 5);
    CHECK_THAT(names(capture)[1], contains("on interface 2"));
    CHECK_THAT(names(capture)[4], contains("on interface 3, outbound"));
    CHECK_THAT(capture.notices.at(0).text,
               contains("interface 1024 is ERSPAN session 1 10.0.0.7 > 10.0.0.9"));
}

TEST_CASE("a filter sees the frame inside a tunnel") {
    const std::string file =
        pcapFile({{today, erspanTwo(1, udpFrame(1, "a"))},
                  {today, erspanTwo(1, udpFrame(2, "b"))},
                  {today, gre(0, 0x0800, ipv4(udp(2, "routed"), {.from = 3}))}});
    CHECK(names(readBytes(file, {Filter("udp port 2")})) ==
          Texts{"UDP 10.0.0.1:2 > 10.0.0.2:2", "UDP 10.0.0.3:2 > 10.0.0.2:2"});
    CHECK_THAT(readBytes(file, {Filter("proto gre")}).notices.at(1).text,
               contains("inside a tunnel"));
}

TEST_CASE("a mirrored frame's end is read only if it is there, and without its FCS") {
    const auto counterOf = [](const std::function<std::string(const std::string&)>& wrap) {
        return infoOf(
                   readBytes(pcapFile(eachMillisecond(20, [&](auto n) { return wrap(inner(n)); }))))
            .counter;
    };
    CHECK(counterOf([](const auto& frame) { return erspanTwo(1, withFcs(frame)); }).has_value());
    CHECK_FALSE(counterOf([](const auto& frame) { return erspanTwo(0x401, frame); }).has_value());
    CHECK_FALSE(counterOf([](const auto& frame) {
                    return erspanTwo(1, frame, {.flagsAndOffset = 0x2000});
                }).has_value());
}

TEST_CASE("GRE that holds no frame stays as it is") {
    for (const std::string& frame : {gre(0x3001, 0x880B, zeros(40)), gre(0x1000, 0x88BE, zeros(40)),
                                     erspanTwo(1, "short"), erspanThree(1, 5 << 10, inner(0))}) {
        CHECK(names(readBytes(pcapFile({{today, frame}}))) == Texts{"GRE 10.0.0.8 > 10.0.0.9"});
    }
}
