#include "tests/probes/support/frame.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/round_trip.h"
#include "tests/support/catch.h"
#include "wire/frame.h"

using namespace takt::test;

namespace {

std::string frame(char kind, std::size_t size) {
    std::string bytes = std::string("TAKT\1") + kind;
    bytes.resize(size, 'x');
    return bytes;
}

} // namespace

TEST_CASE("the echo answers only requests, each with as much as it got, from the address asked") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string address = GENERATE("127.0.0.5:7788", "0.0.0.0:7788", "[::]:7788");
    const bool possible = address[0] != '[' || hasIpv6();
    SKIP_UNLESS(possible, "the kernel has no IPv6");
    ReadyProbe echo("echo", {"--udp", address, "--count=2"});
    const Peer client("127.0.0.1");
    for (const std::string& bytes :
         {std::string(), std::string(64, 'x'), frame(TAKT_FRAME_PERIODIC, 64),
          frame(TAKT_FRAME_REPLY, 64), frame(TAKT_FRAME_REQUEST, 31), frame(TAKT_FRAME_REQUEST, 47),
          frame(TAKT_FRAME_REQUEST, 100)}) {
        client.send({bytes, "127.0.0.5", 7788});
    }
    const Peer::Datagram untimed = client.next();
    CHECK(untimed.bytes == frame(TAKT_FRAME_REPLY, 47));
    CHECK(untimed.ipv4 == "127.0.0.5");
    std::string timed = client.next().bytes;
    CHECK(timed.substr(32, 16) != std::string(16, 'x'));
    CHECK(timed.replace(32, 16, 16, 'x') == frame(TAKT_FRAME_REPLY, 100));

    const Recording recording = echo.recording();
    CHECK_FALSE(client.hasMore());
    CHECK(recording.hello.at("command") == "echo");
    CHECK(recording.tracks.empty());
    CHECK(recording.end == Facts{{"reason", "complete"},
                                 {"requests", "2"},
                                 {"replied", "2"},
                                 {"foreign", "5"},
                                 {"socket_drops", "0"},
                                 {"overruns", "0"}});
}

TEST_CASE("an echo on [::] replies from the IPv6 address asked") {
    const bool possible = enterPrivateNetwork() && hasIpv6();
    SKIP_UNLESS(possible, noPrivateNetwork);
    ip({"address", "add", "2001:db8::5/128", "dev", "lo", "nodad"});
    // Answered here without being an address, so the kernel would never choose it as a source.
    ip({"-6", "route", "add", "local", "2001:db8::6", "dev", "lo"});
    writeFile("/proc/sys/net/ipv6/ip_nonlocal_bind", "1");
    const ReadyProbe echo("echo", {"--udp=[::]:7788"});
    const Recording run =
        ReadyProbe("round-trip", {"--udp=[2001:db8::6]:7788", "--count=1"}).recording();
    CHECK(replySources(run) == Words{"2001:db8::6"});
}

TEST_CASE("an echo hears only its address and interface") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    for (const Words& place :
         {Words{"--udp=127.0.0.2:7788"}, Words{"--udp=0.0.0.0:7788", "-i", "v0"}}) {
        ReadyProbe echo("echo", place);
        ReadyProbe("round-trip", {"--udp=127.0.0.1:7788", "--count=1", "--timeout=100ms"})
            .recording(3);
        CHECK(echo.stop().end.at("requests") == "0");
    }
}

TEST_CASE("the echo's replies carry its DSCP") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const ReadyProbe echo("echo", {"--udp=0.0.0.0:7788", "--dscp=46"});
    const Receiver wire = Receiver::ethernet("lo");
    const Peer client("127.0.0.1");
    client.send({frame(TAKT_FRAME_REQUEST, 32), "127.0.0.1", 7788});
    std::string seen = wire.next();
    while (!seen.ends_with(frame(TAKT_FRAME_REPLY, 32))) {
        seen = wire.next();
    }
    CHECK(bigEndian(seen.substr(15, 1)) == 46 << 2);
}

TEST_CASE("a port in use fails the echo before it is ready") {
    const Receiver holder = Receiver::udp();
    const Finished echo =
        runProgram(programPath("takt-probe"), {"echo", "--udp", holder.address(), "-o", "-"});
    CHECK(echo.status == 3);
    CHECK(echo.out.empty());
    CHECK_THAT(echo.err, contains("already in use") && contains("ss -ulpn"));
}
