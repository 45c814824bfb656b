#include "tests/probes/support/frame.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/round_trip.h"
#include "tests/support/catch.h"
#include "wire/frame.h"
#include "wire/record.h"

#include <csignal>
#include <set>

using namespace takt::test;

namespace {

void checkDatagrams(int family) {
    const Receiver receiver = Receiver::udp(family);
    const Recording recording =
        recordSend({"--udp", receiver.address(), "--count", "40", "--size", "100"});

    for (std::int64_t sequence = 0; sequence < 40; sequence++) {
        const std::string payload = receiver.next();
        const ProbeHeader header = parseProbePayload(payload);
        CHECK(payload.size() == 100);
        CHECK(header.kind == TAKT_FRAME_PERIODIC);
        CHECK(header.flags == 0);
        CHECK(header.stream == recording.hello.at("stream"));
        CHECK(header.taiOffsetS == std::stoi(recording.hello.at("tai_offset_s")));
        CHECK(header.intended ==
              recording.column("sends", "intended").front() + header.sequence * 1'000'000);
        CHECK(header.sequence == sequence);
    }
    CHECK_FALSE(receiver.hasMore());
    CHECK(recording.column("stamps", "sequence") == sequenceRange(0, 40));
}

} // namespace

TEST_CASE("IPv4 datagrams carry the frame header") {
    checkDatagrams(AF_INET);
}

TEST_CASE("IPv6 datagrams carry the frame header") {
    SKIP_UNLESS(runProgram("ip", {"-6", "address", "show", "lo"}).out.find("::1/128") !=
                    std::string::npos,
                "loopback has no IPv6 address");
    checkDatagrams(AF_INET6);
}

TEST_CASE("each run has a stream id of its own") {
    const Receiver receiver = Receiver::udp();
    std::set<std::string> streams;
    for (int run = 0; run < 5; run++) {
        REQUIRE(runSend({"--udp", receiver.address(), "--count", "1"}).status == 0);
        streams.insert(parseProbePayload(receiver.next()).stream);
    }
    CHECK(streams.size() == 5);
}

TEST_CASE("a port on which nobody listens is no failure and no drop") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Recording recording = recordSend({"--udp", "127.0.0.1:7788", "--count", "50"});
    CHECK(recording.end.at("reason") == "complete");
    CHECK(recording.column("drops", "sequence").empty());
    CHECK(recording.column("stamps", "sequence") == sequenceRange(0, 50));
}

TEST_CASE("multicast and broadcast leave by the interface that was named") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const Facts macs{{"239.1.2.3:7788", "01005e010203"},
                     {"255.255.255.255:7788", "ffffffffffff"},
                     {"192.0.2.255:7788", "ffffffffffff"}};
    for (const auto& [destination, mac] : macs) {
        const Receiver peer = Receiver::ethernet("v1");
        const Recording recording = recordSend({"--udp", destination, "-i", "v0", "--count", "1"});
        std::string frame = peer.next();
        while (hex(frame.substr(12, 2)) != "0800") {
            frame = peer.next();
        }
        CHECK(hex(frame.substr(0, 6)) == mac);
        CHECK(parseProbePayload(frame.substr(42)).stream == recording.hello.at("stream"));
    }
}

TEST_CASE("launch times that no qdisc honours are warned of") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Receiver receiver = Receiver::udp();
    const Finished probe = runSend(
        {"--udp", receiver.address(), "--txtime", "--margin", "1s", "--count", "20", "-o", "-"});
    REQUIRE(probe.status == 0);
    CHECK_THAT(probe.err, contains("launch time was not honoured"));
    CHECK(parseProbePayload(receiver.next()).flags == TAKT_FRAME_LAUNCH_TIME);

    const Recording recording = parseRecording(probe.out);
    CHECK(recording.hello.at("mode") == "txtime");
    CHECK(recording.hello.at("margin_ns") == "1000000000");
    CHECK(recording.column("sends", "intended").at(7) ==
          recording.column("sends", "wake_target").at(7) + 1'000'000'000);
}

TEST_CASE("failed sends are recorded, and later timestamps keep their sequence numbers") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Receiver receiver = Receiver::udp();
    const TempDir folder;
    BackgroundSend probe({"--udp", receiver.address(), "--period", "10ms", "--count", "6000", "-o",
                          folder / "run.takt"});
    std::set<std::int64_t> received{parseProbePayload(receiver.next()).sequence};

    // Puts a rule that prohibits everything ahead of the one that finds local addresses.
    ip({"rule", "add", "pref", "1", "lookup", "local"});
    ip({"rule", "add", "pref", "0", "prohibit"});
    ip({"rule", "delete", "pref", "0", "lookup", "local"});
    waitUntil([&] {
        return !parseRecording(readFile(folder / "run.takt")).column("drops", "sequence").empty();
    });
    const auto takeReceived = [&] {
        while (receiver.hasMore()) {
            received.insert(parseProbePayload(receiver.next()).sequence);
        }
    };
    takeReceived();
    ip({"rule", "delete", "pref", "0", "prohibit"});
    received.insert(parseProbePayload(receiver.next()).sequence);
    probe.signal(SIGTERM);
    const Finished finished = probe.finish();
    takeReceived();

    CHECK(finished.status == 0);
    CHECK_THAT(finished.err, contains("sendmsg refused"));
    const Recording recording = parseRecording(readFile(folder / "run.takt"));
    const Column& dropped = recording.column("drops", "sequence");
    CHECK(recording.column("stamps", "sequence") == Column(received.begin(), received.end()));
    CHECK(dropped.size() + received.size() == recording.column("sends", "sequence").size());
    CHECK(dropped.back() < *received.rbegin());
    CHECK(recording.column("drops", "reason") == Column(dropped.size(), TAKT_DROP_SEND_FAILED));
    CHECK(recording.column("drops", "errno") == Column(dropped.size(), EACCES));
}

TEST_CASE("the DSCP is in the IP header, and leaves the priority as asked") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    {
        const Receiver wire = Receiver::ethernet("lo");
        const Facts hello =
            recordSend({"--udp=127.0.0.1:7788", "--dscp=46", "--priority=3", "--count=1"}).hello;
        CHECK(hex(wire.next().substr(14, 2)) == "45b8");
        CHECK(hello.at("dscp") == "46");
        CHECK(hello.at("priority") == "3");
    }
    if (hasIpv6()) {
        const Receiver wire = Receiver::ethernet("lo");
        recordSend({"--udp=[::1]:7788", "--dscp=46", "--count=1"});
        CHECK(hex(wire.next().substr(14, 2)).starts_with("6b8"));
    }
    // ss shows a socket's priority as its class_id.
    Background probe({programPath("takt-probe"), "send", "--udp=127.0.0.1:7788", "--dscp=46",
                      "--priority=3", "--period=600s", "--count=2", "-o", "-"});
    probe.awaitReady();
    std::string sockets;
    waitUntil([&] { return !(sockets = runProgram("ss", {"-uanH", "--tos"}).out).empty(); });
    CHECK_THAT(sockets, contains("tos:0xb8") && contains("class_id:0x3"));
}
