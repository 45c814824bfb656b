#include "tests/probes/support/network.h"
#include "tests/probes/support/round_trip.h"
#include "tests/support/catch.h"

#include <csignal>

using namespace takt::test;

namespace {

std::int64_t streamOf(const Recording& sent) {
    return static_cast<std::int64_t>(std::stoull(sent.hello.at("stream"), nullptr, 16));
}

const std::string toEthernet = "--ethernet=02:00:00:00:00:02";

} // namespace

TEST_CASE("receive records each frame of each stream, timestamped after it left") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string udp = GENERATE("--udp=127.0.0.1:7788", "--udp=[::1]:7788");
    const bool possible = udp.find('[') == std::string::npos || hasIpv6();
    SKIP_UNLESS(possible, "the kernel has no IPv6");
    ReadyProbe probe("receive", {udp, "--count=11"});
    const Recording first = recordSend({udp, "--count=10", "--size=1000"});
    const Recording second = recordSend({udp, "--count=3", "--size=32"});
    const Recording recording = probe.recording();

    CHECK(recording.hello.at("command") == "receive");
    CHECK(recording.hello.at("stamps") == "software");
    CHECK(recording.hello.at("stamps_confirmed") == "yes");
    CHECK(recording.hello.at("boot_id") == first.hello.at("boot_id"));
    CHECK(recording.tracks.at("received").facts ==
          Facts{{"name", "received"},
                {"clock", "realtime"},
                {"columns", "stream,sequence,intended,time"}});
    CHECK(recording.end == Facts{{"reason", "complete"},
                                 {"received", "11"},
                                 {"unstamped", "0"},
                                 {"foreign", "0"},
                                 {"socket_drops", "0"},
                                 {"overruns", "0"}});
    for (std::size_t i = 0; i < 11; i++) {
        const Recording& sent = i < 10 ? first : second;
        CHECK(recording.column("received", "stream").at(i) == streamOf(sent));
        CHECK(recording.column("received", "sequence").at(i) ==
              sent.column("sends", "sequence").at(i % 10));
        CHECK(recording.column("received", "intended").at(i) ==
              sent.column("sends", "intended").at(i % 10));
        CHECK(recording.column("received", "time").at(i) >=
              sent.column("stamps", "software").at(i % 10));
    }
}

TEST_CASE("a stopped receive takes what is queued, with the kernel's times, and counts strangers") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    ReadyProbe probe("receive", {"--udp=0.0.0.0:7788"});
    probe.freeze();
    for (const char* stranger : {"TAKT\\1", "TAKT\\2%40s", "TOCK\\1%40s"}) {
        REQUIRE(runProgram("bash", {"-c", "printf \"$0\" > /dev/udp/127.0.0.1/7788", stranger})
                    .status == 0);
    }
    recordSend({"--udp=127.0.0.1:7788", "--count=30"});
    const Recording later = recordSend({"--udp=127.0.0.1:7789", "--count=1"});
    probe.signal(GENERATE(SIGTERM, SIGINT));
    probe.signal(SIGCONT);
    const Recording recording = probe.recording();

    CHECK(recording.end.at("reason") == "complete");
    CHECK(recording.end.at("foreign") == "3");
    REQUIRE(recording.column("received", "sequence") == sequenceRange(0, 30));
    CHECK(recording.column("received", "time").back() < later.column("stamps", "software").at(0));
    CHECK_THAT(probe.errorsSoFar(), contains("30 frames received"));
}

TEST_CASE("receive counts exactly the frames that its socket dropped") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const bool raw = GENERATE(false, true);
    ReadyProbe probe("receive", {raw ? "--ethernet" : "--udp=127.0.0.1:7788"});
    probe.freeze();
    recordSend({raw ? toEthernet : "--udp=127.0.0.1:7788", "-i=lo", "--size=60000", "--count=500",
                "--period=100us", "--stamps=none"});
    probe.signal(SIGTERM);
    probe.signal(SIGCONT);
    const Recording recording = probe.recording();
    const int drops = std::stoi(recording.end.at("socket_drops"));
    CHECK(drops > 0);
    CHECK(drops + std::ssize(recording.column("received", "sequence")) == 500);
    CHECK_THAT(probe.errorsSoFar(), contains("its socket dropped them"));
}

TEST_CASE("receive takes incoming raw frames, tagged or not, and no outgoing ones") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    ReadyProbe peer("receive", {"--ethernet", "-i", "v1", "--count=6"});
    ReadyProbe own("receive", {"--ethernet", "-i", "v0"});
    ReadyProbe any("receive", {"--ethernet"});
    recordSend({toEthernet, "-i", "v0", "--count=3"});
    recordSend({toEthernet, "-i", "v0", "--count=3", "--vlan=5", "--pcp=6"});
    const Recording recording = peer.recording();
    CHECK(recording.column("received", "sequence") == Column{0, 1, 2, 0, 1, 2});
    CHECK(recording.end.at("unstamped") == "0");
    CHECK(own.stop().end.at("received") == "0");
    CHECK(any.stop().end.at("received") == "6");
}

TEST_CASE("receive joins a multicast group, also where loopback is down") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    ip({"link", "set", "lo", "down"});
    ReadyProbe probe("receive", {"--udp=239.1.2.3:7788", "-i", "v0", "--count=3"});
    CHECK_THAT(runProgram("ip", {"maddr", "show", "v0"}).out, contains("239.1.2.3"));
    recordSend({"--udp=239.1.2.3:7788", "-i", "v0", "--count=3"});
    const Recording recording = probe.recording();
    CHECK(recording.column("received", "sequence") == sequenceRange(0, 3));
    CHECK(recording.hello.at("stamps_confirmed") == "no");
}

TEST_CASE("a port in use, a wrong address and absent hardware timestamps fail with a remedy") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const ReadyProbe first("receive", {"--udp=127.0.0.1:7788"});
    const std::vector<std::pair<Words, std::string>> cases{
        {{"receive", "--udp=127.0.0.1:7788"}, "ss -ulpn"},
        {{"receive", "--udp=192.0.2.9:7788"}, "ip address"},
        {{"receive", "--ethernet", "-i=v1", "--stamps=hardware"}, "v1 has no hardware receive"},
        {{"send", toEthernet, "-i=v0", "--stamps=hardware"}, "v0 has no hardware transmit"},
    };
    for (const auto& [words, message] : cases) {
        const Finished probe = runProgram(programPath("takt-probe"), words + Words{"-o", "-"});
        CHECK(probe.status == 3);
        CHECK(probe.out.empty());
        CHECK_THAT(probe.err, contains(message));
    }
}
