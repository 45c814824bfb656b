// OPC UA PubSub, RTC-Testbench's frames and the tags of switch chips, all generated.
#include "tests/capture/frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

using namespace takt;
using namespace takt::test;

TEST_CASE("OPC UA PubSub counts by its group's sequence, or else by its first data set's") {
    const auto ofGroup = [](std::int64_t n) {
        return ethernetFrame(0xB62C, big(0xF101, 2) + little(2234, 2) + big(0x0F, 1) +
                                         little(100, 2) + little(1, 4) + little(1, 2) +
                                         little(n, 2) + zeros(30));
    };
    const auto ofDataSet = [](std::int64_t n) {
        return udpFrame(4840, big(0xD124, 2) + little(3, 4) + "arm" + big(2, 1) + little(7, 2) +
                                  little(8, 2) + zeros(8) + little(5, 4) + big(0x8900, 2) +
                                  little(n, 2) + zeros(9));
    };
    const bool grouped = GENERATE(true, false);
    const Capture capture = readBytes(pcapFile(eachMillisecond(
        30, [&](auto n) { return grouped ? ofGroup(65'520 + n) : ofDataSet(65'520 + n); })));
    CHECK(names(capture) == Texts{grouped ? "OPC UA PubSub publisher 2234 group 100"
                                          : "OPC UA PubSub publisher arm writer 7"});
    CHECK(column(capture, 0, "sequence").back() == 13);

    const std::string whole = grouped ? ofGroup(1) : ofDataSet(1);
    const Capture cut = readBytes(pcapFile(eachMillisecond(
        std::ssize(whole) - 14, [&](auto n) { return whole.substr(0, std::size_t(14 + n)); })));
    CHECK(cut.frames == std::ssize(whole) - 14);
}

TEST_CASE("RTC-Testbench's frames count through their bursts, and PROFINET's stay PROFINET's") {
    const auto frames = [](const std::string& end) {
        return readBytes(pcapFile(eachMillisecond(40, [&](auto n) {
            return ethernetFrame(0x8892, big(0x0100, 2) + big(n % 4, 4) + big(50 + n / 4, 4) +
                                             big(today + n, 8) + "TsnHighPayloadPattern" +
                                             zeros(20) + end);
        })));
    };
    const Capture capture = frames(zeros(4));
    CHECK_THAT(names(capture).at(0), contains("RTC-Testbench TsnHigh"));
    CHECK(
        std::pair(column(capture, 0, "sequence").front(), column(capture, 0, "sequence").back()) ==
        std::pair<std::int64_t, std::int64_t>(200, 239));
    CHECK_THAT(names(frames(big(0x00203500, 4))).at(0), contains("PROFINET RT 0x0100"));
}

TEST_CASE("a switch chip's tag gives the port and the VLAN, as tcpdump reads them") {
    struct Tagging {
        std::uint32_t linkType;
        std::size_t at;
        std::string tag;
        std::string inTcpdump;
        std::string name = probeName;
    };
    const Tagging form = GENERATE(Tagging{284, 12, big(0xC0180000, 4), "dev 0, port 3"},
                                  Tagging{285, 12, big(0xDADA0000, 4) + big(0x6018A007, 4),
                                          "dev 0, port 3", probeName + " VLAN 7"},
                                  Tagging{281, 12, big(0x00002003, 4), "port: 3"},
                                  Tagging{282, 0, big(0x20000008, 4), "DST map: 0x0008"});
    const Records plain = narrowRecords(20);
    const std::string file =
        pcapFile(changed(plain,
                         [&](const Record& each) {
                             return std::string(each.bytes).insert(form.at, form.tag);
                         }),
                 {.linkType = form.linkType});
    const Capture capture = readBytes(file);
    CHECK(names(capture) == Texts{form.name});
    CHECK(infoOf(capture).stream.value().interface == 3);
    CHECK(column(capture, 0, "sequence").back() == 19);
    const bool tagged = form.name != probeName;
    CHECK(column(capture, 0, "length").back() == std::ssize(plain[0].bytes) + (tagged ? 4 : 0));
    if (tagged) {
        CHECK(column(capture, 0, "priority").back() == 5);
    }

    const TempDir folder;
    writeFile(folder / "tagged", file);
    CHECK_THAT(runProgram("tcpdump", {"-enr", folder / "tagged", "-c1"}).out,
               contains(form.inTcpdump) && contains("10.0.0.2.7788"));
}
