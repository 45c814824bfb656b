// What a stream is called, and what the analysis is told about it.
#include "tests/capture/protocol_frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

TEST_CASE("a stream has its protocol's name, role and cycle") {
    struct Row {
        std::function<std::string(std::int64_t)> frame;
        std::string name;
        std::optional<Role> role;
        bool framePerCycle = false;
        bool marksCycle = false;
        std::optional<double> declaredPeriodNs;
    };
    const auto always = [](const std::string& frame) { return [frame](auto) { return frame; }; };
    const auto powerlink = [&](std::int64_t typeToFrom) {
        return always(padded(ethernetFrame(0x88AB, big(typeToFrom, 3))));
    };
    const auto profinet = [&](int id) { return always(padded(ethernetFrame(0x8892, big(id, 2)))); };
    const auto udp = [](int port) {
        return " 10.0.0.1:" + std::to_string(port) + " > 10.0.0.2:" + std::to_string(port);
    };
    const std::string macs = " 02:00:00:00:00:01 > 02:00:00:00:00:02";
    const std::string clock = " from 020000fffe000001-1";
    const Role cyclic = Role::cyclic;
    const Role service = Role::service;
    for (const Row& row : std::vector<Row>{
             {[](auto n) { return udpFrame(7788, probePayload(1, n, today)); }, probeName, cyclic,
              true},
             {[](auto n) { return udpFrame(53, rtpPayload(1, n)); }, "UDP" + udp(53), cyclic},
             {[](auto n) { return iperf3(today + n * millisecond, big(n + 1, 4)); },
              "UDP" + udp(5201), Role::load},
             {[](auto n) { return iperf2(today + n * millisecond, n); }, "UDP" + udp(5001),
              Role::load},
             {always(udpFrame(9, "anything")), "UDP" + udp(9)},
             {[](auto n) { return startOfCycle(1000 * n); }, "POWERLINK SoC from node 240", cyclic,
              true, true, 1e6},
             {powerlink(0x0304F0), "POWERLINK PReq to node 4", cyclic, true},
             {powerlink(0x04FF04), "POWERLINK PRes from node 4", cyclic, true},
             {powerlink(0x05FFF0), "POWERLINK SoA from node 240", cyclic, true},
             {powerlink(0x06F004), "POWERLINK ASnd from node 4 to 240", service},
             {[](auto n) { return profinetFrame(32 * n); }, "PROFINET RT 0x8001" + macs, cyclic,
              true, false, 1e6},
             {profinet(0x0100), "PROFINET RT 0x0100" + macs, cyclic},
             {profinet(0xFEFE), "PROFINET DCP 0xfefe" + macs, service},
             {profinet(0xFC01), "PROFINET alarm 0xfc01" + macs, service},
             {profinet(0xFF40), "PROFINET PTCP 0xff40" + macs, service},
             {always(ethercatFrame(0, 0)), "EtherCAT process data LRW 0x00010000", cyclic, true,
              true},
             {always(ethercatFrame(0, 3)), "EtherCAT process data LRW 0x00010000, returning",
              cyclic, true},
             {[](auto n) { return ethernetFrame(0x88F7, ptp(0, n, 0, n < 3 ? 0 : -10)); },
              "PTP Sync" + clock, service, false, false, 976'562.5},
             {[](auto n) { return udpFrame(319, ptp(1, n, 4, 127)); },
              "PTP Delay_Req" + clock + ", domain 4" + udp(319), service},
             {[](auto n) { return sampledValues(n); }, "Sampled Values APPID 0x4000 MU01 VLAN 0",
              cyclic, true},
             {[](auto n) { return ethernetFrame(0x22F0, aaf(n)); },
              "IEEE 1722 AAF stream 0200000000010001", cyclic},
             {always(ethernetFrame(0x22F0, "\xFA" + zeros(60))),
              "IEEE 1722 ADP id 0000000000000000" + macs, service},
             {[](auto n) { return rtps(n, true); }, "RTPS writer 0x00000102" + udp(7411), cyclic,
              false, true},
             {[](auto n) { return rtps(n, true, 0x100C2); },
              "RTPS built-in writer 0x000100c2" + udp(7411), service},
             {always(rtpsFrame("")), "RTPS control" + udp(7411), service},
             {always(udpFrame(1, someIp({}))), "SOME/IP event 0x1234.0x8001" + udp(1), cyclic},
             {always(udpFrame(1, someIp({.serviceAndMethod = 0xFFFF'8100}))), "SOME/IP-SD" + udp(1),
              service},
             {[](auto n) { return ethernetIp(0x1001, n); },
              "EtherNet/IP connection 0x00001001" + udp(2222), cyclic, true},
             {[](auto n) { return echoFrame(false, n); }, "ICMP echo request 10.0.0.1 > 10.0.0.2",
              service},
             {always(ethernetFrame(0x0806, zeros(46))), "ARP" + macs, service},
             {always(ethernetFrame(0x88CC, zeros(46))), "LLDP" + macs, service},
             {always(ethernetFrame(0x88E3, zeros(46))), "MRP" + macs, service},
             {always(ethernetFrame(38, zeros(46)).replace(0, 6, big(0x0180C2000000, 6))),
              "STP 02:00:00:00:00:01 > 01:80:c2:00:00:00", service},
             {always(udpFrame(5353, zeros(12))), "mDNS" + udp(5353), service},
             {always(udpFrame(67, zeros(12))), "DHCP" + udp(67), service}}) {
        CAPTURE(row.name);
        const Capture capture = readBytes(pcapFile(eachMillisecond(20, row.frame)));
        CHECK(names(capture) == Texts{row.name});
        const StreamInfo stream = infoOf(capture).stream.value();
        CHECK(stream.role == row.role);
        CHECK(stream.framePerCycle == row.framePerCycle);
        CHECK(stream.marksCycle == row.marksCycle);
        CHECK(stream.declaredPeriodNs == row.declaredPeriodNs);
        CHECK(infoOf(capture).findColumn("intended").has_value() == (row.name == probeName));
    }
}

TEST_CASE("names in a protocol's words stay unique") {
    const std::string frame = startOfCycle(0);
    const Capture capture =
        readBytes(pcapFile({{today, frame}, {today, std::string(frame).replace(11, 1, "\7")}}));
    CHECK(names(capture) ==
          Texts{"POWERLINK SoC from node 240, 02:00:00:00:00:01 > 02:00:00:00:00:02",
                "POWERLINK SoC from node 240, 02:00:00:00:00:07 > 02:00:00:00:00:02"});
}

TEST_CASE("a stream knows when the whole capture began and ended, whatever the filter") {
    Records records = narrowRecords(5000);
    records.insert(records.begin(), {today - second, udpFrame(9, "before")});
    records.insert(records.end() - 100, {today + 60 * second, udpFrame(9, "after")});
    for (const CaptureOptions& options : {CaptureOptions(), CaptureOptions{Filter("port 7788")}}) {
        const StreamInfo stream =
            readBytes(pcapFile(records), options).streams.back()->info().stream.value();
        CHECK(stream.captureStart == today - second);
        CHECK(stream.captureEnd == today + 60 * second);
    }
}

TEST_CASE("frames out of order are counted for their own stream") {
    Records records = eachMillisecond(
        100, [](auto n) { return udpFrame(5004, rtpPayload(std::uint32_t(n % 2), n / 2)); });
    std::swap(records[10], records[11]);
    std::swap(records[41], records[43]);
    const Capture capture = readBytes(pcapFile(records));
    CHECK(infoOf(capture, 0).stream.value().sorted == 0);
    CHECK(infoOf(capture, 1).stream.value().sorted == 1);
}
