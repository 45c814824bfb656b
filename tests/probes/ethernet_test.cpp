#include "tests/probes/support/frame.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"

using namespace takt::test;

namespace {

/// The next frame to 02:00:00:00:00:02, passing over the kernel's own.
std::string nextProbeFrame(const Receiver& receiver) {
    for (;;) {
        std::string frame = receiver.next();
        if (hex(frame).starts_with("020000000002")) {
            return frame;
        }
    }
}

} // namespace

TEST_CASE("raw frames have the interface's address and the probe's EtherType") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const Receiver peer = Receiver::ethernet("v1");
    const Recording recording = recordSend(
        {"--ethernet", "02:00:00:00:00:02", "-i", "v0", "--count", "10", "--size", "1500"});

    for (std::int64_t sequence = 0; sequence < 10; sequence++) {
        const std::string frame = nextProbeFrame(peer);
        CHECK(frame.size() == 1514);
        CHECK(hex(frame.substr(6, 8)) == "02000000000188b5");
        CHECK(parseProbePayload(frame.substr(14)).sequence == sequence);
    }
    CHECK(recording.hello.at("transport") == "ethernet");
    CHECK(recording.hello.at("interface") == "v0");
    CHECK_FALSE(recording.hello.contains("vlan"));
    CHECK(recording.column("stamps", "sequence") == sequenceRange(0, 10));
}

TEST_CASE("a raw frame's VLAN tag has the id and the PCP") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const Receiver sent = Receiver::ethernet("v0");
    const Recording recording = recordSend({"--ethernet", "02:00:00:00:00:02", "-i", "v0", "--vlan",
                                            "291", "--pcp", "5", "--count", "3", "--size", "1500"});

    const std::string frame = nextProbeFrame(sent);
    CHECK(hex(frame.substr(12, 6)) == "8100a12388b5");
    CHECK(parseProbePayload(frame.substr(18)).stream == recording.hello.at("stream"));
    CHECK(recording.hello.at("vlan") == "291");
    CHECK(recording.hello.at("pcp") == "5");
    CHECK(recording.column("stamps", "sequence") == sequenceRange(0, 3));
}

TEST_CASE("a link that cannot carry the frames fails with status 3 and a remedy") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const auto checkFails = [](const Words& options, const std::string& message) {
        const Finished probe = runSend(options);
        CHECK(probe.status == 3);
        CHECK_THAT(probe.err, contains(message));
    };
    const std::string mac = "02:00:00:00:00:02";
    checkFails({"--ethernet", mac, "-i", "absent0"}, "`ip link` lists them");
    checkFails({"--ethernet", mac, "-i", "v0", "--size", "1501"}, "at most 1500 bytes");
    checkFails({"--udp", "192.0.2.2:7788", "--size", "1473"}, "at most 1472 bytes");
    checkFails({"--udp", "198.51.100.2:7788"}, "cannot reach the destination");
    checkFails(
        {"--udp", "192.0.2.2:7788", "-i", "v0", "--vlan", "5", "--pcp", "6", "--priority", "3"},
        "ip link add link v0 name vlan5 up type vlan id 5 egress-qos-map 3:6");

    ip({"link", "set", "v1", "down"});
    waitUntil([] {
        return runProgram("ip", {"link", "show", "v0"}).out.find("state UP") == std::string::npos;
    });
    checkFails({"--ethernet", mac, "-i", "v0"}, "v0 has no carrier");
    checkFails({"--ethernet", mac, "-i", "v1"}, "ip link set v1 up");
}
