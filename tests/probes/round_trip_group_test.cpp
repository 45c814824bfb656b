#include "tests/probes/support/lan.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/round_trip.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <deque>

using namespace takt::test;

TEST_CASE("each responder to a broadcast or multicast is recorded") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    using Case = std::pair<std::string, std::string>;
    const auto [listenOn, destination] = GENERATE(
        Case{"0.0.0.0:7788", "255.255.255.255:7788"}, Case{"[::]:7788", "192.0.2.255:7788"},
        Case{"192.0.2.255:7788", "192.0.2.255:7788"}, Case{"239.1.2.3:7788", "239.1.2.3:7788"},
        Case{"[ff05::77]:7788", "[ff05::77]:7788"});
    CAPTURE(listenOn, destination);
    const bool possible = listenOn[0] != '[' || hasIpv6();
    SKIP_UNLESS(possible, "the kernel has no IPv6");
    const Lan lan(3, listenOn);
    const Recording run = ReadyProbe("round-trip", {"--udp", destination, "-i", "lan", "--count=10",
                                                    "--expect=3", "--timeout=30s"})
                              .recording();
    CHECK(run.hello.at("group") == "yes");
    CHECK(run.hello.at("expect") == "3");
    CHECK(run.end.at("replies") == "30");
    CHECK(run.end.at("foreign") == "0");
    const std::string subnet = destination[0] == '[' ? "2001:db8::" : "::ffff:192.0.2.";
    for (const char* host : {"1", "2", "3"}) {
        CHECK(std::ranges::count(replySources(run), subnet + host) == 10);
    }
}

TEST_CASE("of 60 responders that answer at once, each is judged on its own") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Peer ear("127.255.255.255", 7788);
    std::string expected = "127.0.1.99";
    std::deque<Peer> responders;
    for (int host = 1; host <= 60; host++) {
        responders.emplace_back("127.0.1." + std::to_string(host));
        expected += host < 60 ? ",127.0.1." + std::to_string(host) : "";
    }
    ReadyProbe client("round-trip", {"--udp=127.255.255.255:7788", "--count=3", "--timeout=3s",
                                     "--expect", expected});
    for (int cycle = 0; cycle < 3; cycle++) {
        const Peer::Datagram request = ear.next();
        for (std::size_t host = cycle == 1 ? 1 : 0; host < responders.size(); host++) {
            responders[host].send(request);
        }
    }
    const Recording run = client.recording();
    CHECK(run.hello.at("expect") == expected);
    CHECK(run.end.at("replies") == "179");
    CHECK(client.figure("127.0.1.99") == "never answered");
    CHECK_THAT(client.figure("127.0.1.1"), contains("lost 1, duplicates 0"));
    CHECK(client.figure("127.0.1.2").ends_with("lost 0, duplicates 0, reordered 0"));
    CHECK(client.figure("127.0.1.60").ends_with("not expected"));
}

TEST_CASE("256 expected IPv6 addresses fit the hello record, in their usual form") {
    const bool possible = enterPrivateNetwork() && hasIpv6();
    SKIP_UNLESS(possible, noPrivateNetwork);
    makeVethPair();
    ip({"address", "add", "2001:db8::1/64", "dev", "v0", "nodad"});
    std::string typed;
    std::string usual;
    for (int host = 1000; host < 1256; host++) {
        typed += ",2001:0DB8:1111:2222:3333:4444:5555:" + std::to_string(host);
        usual += ",2001:db8:1111:2222:3333:4444:5555:" + std::to_string(host);
    }
    ReadyProbe client("round-trip", {"--udp=[ff05::77]:7788", "-i", "v0", "--await-start",
                                     "--expect", typed.substr(1)});
    const Facts hello = client.stop().hello;
    CHECK(hello.at("expect") == usual.substr(1));
    CHECK(hello.contains("timer_slack_ns"));
}
