#include "tests/probes/support/network.h"
#include "tests/probes/support/round_trip.h"
#include "tests/support/catch.h"

#include <csignal>
#include <optional>

using namespace takt::test;

namespace {

const std::string udp = "--udp=127.0.0.1:7788";

Recording checkFailed(ReadyProbe& client, const std::string& cause) {
    Recording run = client.recording(3);
    CHECK(run.end.at("reason") == "failed");
    CHECK_THAT(run.end.at("error"), contains(cause));
    CHECK_THAT(client.errorsSoFar(), contains(cause));
    CHECK(run.end.at("replies") == "0");
    return run;
}

} // namespace

TEST_CASE("a closed port fails a round trip, and its ICMP errors cost no request") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string address = GENERATE("127.0.0.1:7788", "[::1]:7788");
    const bool possible = address[0] != '[' || hasIpv6();
    SKIP_UNLESS(possible, "the kernel has no IPv6");
    ReadyProbe client("round-trip",
                      {"--udp", address, "--count=500", "--period=10us", "--timeout=500ms"});
    const Recording run = checkFailed(client, "the port is closed");
    CHECK(run.end.at("unreachable") == "500");
    CHECK(run.end.at("send_failed") == "0");
    CHECK(run.column("stamps", "sequence") == sequenceRange(0, 500));
}

TEST_CASE("a long round trip that nothing answers fails early, whatever its period") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string period = GENERATE("--period=10ms", "--period=3600s");
    const Peer silent("127.0.0.1", 7788);
    ReadyProbe client("round-trip", {udp, period, "--count=50000", "--timeout=10ms"});
    CHECK(checkFailed(client, "nothing came").end.at("cycles") != "50000");
}

TEST_CASE("a host that does not answer ARP is called unreachable") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    ip({"ntable", "change", "name", "arp_cache", "dev", "v0", "retrans", "50"});
    ReadyProbe client("round-trip", {"--udp=192.0.2.9:7788", "--count=5", "--timeout=2s"});
    CHECK(checkFailed(client, "the host is unreachable").end.at("send_failed") == "0");
}

TEST_CASE("replies from another address, or that echo nothing, fail a round trip") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Peer asked("127.0.0.1", 7788);
    ReadyProbe misled("round-trip", {udp, "--count=1", "--timeout=2s"});
    Peer("127.0.0.2", 7788).send(asked.next());
    CHECK(checkFailed(misled, "another address, 127.0.0.2:7788").end.at("foreign") == "1");

    ReadyProbe puzzled("round-trip", {udp, "--count=1", "--timeout=2s"});
    Peer::Datagram answer = asked.next();
    answer.bytes = "what?";
    asked.send(answer);
    checkFailed(puzzled, "plain UDP echo");
}

TEST_CASE("a client never takes the destination's port, where it would answer itself") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    writeFile("/proc/sys/net/ipv4/ip_local_port_range", "40000 40001");
    for (int attempt = 0; attempt < 12; attempt++) {
        ReadyProbe client("round-trip", {"--udp=127.0.0.1:40000", "--count=1", "--timeout=10ms"});
        CHECK(client.recording(3).hello.at("source_port") == "40001");
    }
}

TEST_CASE("a request that is too large is refused before ready, with the size that fits") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const auto checkRefused = [](const Words& options, const std::string& advice) {
        const Finished client =
            runProgram(programPath("takt-probe"), Words{"round-trip", "-o", "-"} + options);
        CHECK(client.status == 3);
        CHECK(client.out.empty());
        CHECK_THAT(client.err, contains(advice));
    };
    checkRefused({"--udp=192.0.2.2:7788", "--size=1473"}, "at most 1472 bytes");
    checkRefused({udp, "--size=100000"}, "at most 65507 bytes");

    const ReadyProbe echo("echo", {udp});
    const Recording largest =
        ReadyProbe("round-trip", {udp, "--size=65507", "--count=1", "--timeout=30s"}).recording();
    CHECK(largest.end.at("shortened") == "0");
}

TEST_CASE("a server that goes away is only loss") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    std::optional<Peer> echo(std::in_place, "127.0.0.1", 7788);
    // Long enough to pass the time at which a client without any reply gives up.
    ReadyProbe client("round-trip", {udp, "--count=30", "--period=100ms", "--timeout=100ms"});
    echo->send(echo->next());
    echo.reset();
    const Recording run = client.recording();
    CHECK(run.end.at("reason") == "complete");
    CHECK(run.end.at("unreachable") != "0");
    CHECK(run.column("stamps", "sequence") == sequenceRange(0, 30));
    CHECK(client.figure("lost") == "29");
}

TEST_CASE("replies that overflow the client's socket are counted") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Peer echo("127.0.0.1", 7788);
    ReadyProbe client("round-trip",
                      {udp, "--count=1", "--size=60000", "--stamps=none", "--timeout=30s"});
    const Peer::Datagram request = echo.next();
    client.freeze();
    for (int copy = 0; copy < 400; copy++) {
        echo.send(request);
    }
    client.signal(SIGCONT);
    const Recording run = client.recording();
    CHECK(std::stoi(run.end.at("socket_drops")) > 0);
    CHECK(std::stoi(run.end.at("socket_drops")) + std::stoi(run.end.at("replies")) == 400);
}
