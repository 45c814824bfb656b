#include "tests/lab/support/local_lab.h"
#include "tests/probes/support/lan.h"
#include "tests/support/catch.h"

using namespace takt::test;
using Json = nlohmann::json;

namespace {

Json named(const Json& run, const std::string& name) {
    for (const Json& each : run["measurements"]) {
        if (each["name"] == name) {
            return each;
        }
    }
    throw std::runtime_error("no measurement " + name);
}

bool nft(const std::string& rule) {
    return runProgram("nft", {"add table ip t; add chain ip t in { type filter hook input "
                              "priority 0; }; add rule ip t in " +
                              rule})
               .status == 0;
}

} // namespace

TEST_CASE_METHOD(LocalLab, "the smallest plan gives the round trip and its parts") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    json({"run", file("plan.toml", R"(name = "Loopback round trip"
        [devices.here]
        local = true
        [test]
        kind = "round-trip"
        client = "here"
        server = "here"
        address = "127.0.0.1:7788"
        period = "1ms"
        count = 2000
        payload = 500
        deadline = "1ms")")});

    const Json made = json({"show", "Loopback round trip"});
    const Json& whole = made["measurements"][0];
    CHECK(made["state"] == "complete");
    CHECK(whole["metric"] == "round_trip");
    CHECK(whole["stats_ns"]["count"] == 2000);
    CHECK(whole["lost"] == 0);
    CHECK(whole["late_cycles"] >= whole["missed_deadlines"]);
    CHECK(named(made, "Client's jitter")["stats_ns"]["count"] == 2000);
    const auto mean = [&](const char* name) {
        return named(made, name)["stats_ns"]["mean"].get<double>();
    };
    CHECK_THAT(mean("Forward delay") + mean("Server's turnaround") + mean("Reverse delay"),
               near(mean("Round trip"), 0.01));
    CHECK(mean("Round trip between kernel timestamps") < mean("Round trip"));
    for (const char* kind : {"percentile", "histogram", "time"}) {
        json({"plot", "1", "--kind", kind, "-o", path("figure.svg")});
        CHECK_THAT(readFile(path("figure.svg")), contains("Round trip ("));
    }
}

TEST_CASE_METHOD(LocalLab, "loss that nftables plants is counted exactly, on either way") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    SKIP_UNLESS(nft("udp dport 7788 numgen inc mod 10 == 3 drop"), "the kernel has no nftables");
    REQUIRE(nft("udp sport 7788 numgen inc mod 90 == 7 drop"));
    json({"run", roundTrips("server = 'here'\ncount = 1000\ndeadline = '1s'\nbusy_poll = true")});

    const Json made = json({"show", "1"});
    CHECK(made["measurements"][0]["lost"] == 100 + 10);
    CHECK(made["measurements"][0]["missed_deadlines"] == 0);
    CHECK(made["measurements"][0]["stats_ns"]["count"] == 890);
    CHECK(made["setup"]["here.echo.requests"] == "900");
    CHECK(made["setup"]["busy_poll"] == "yes");
}

TEST_CASE_METHOD(LocalLab, "a plain echo, socat, gives the whole trip and no parts of it") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    // Each datagram in a process of its own, as one pipe would join those that queue up.
    const Background socat({"socat", "-T1", "UDP4-RECVFROM:7788,bind=127.0.0.1,fork", "PIPE"});
    waitUntil([] { return readFile("/proc/net/udp").find(":1E6C") != std::string::npos; });
    json({"run", roundTrips("count = 30\npayload = 200\ntimeout = '5s'")});

    const Json made = json({"show", "1"});
    CHECK(made["measurements"][0]["stats_ns"]["count"] == 30);
    CHECK(made["measurements"][0]["lost"] == 0);
    CHECK_THROWS(named(made, "Server's turnaround"));
}

TEST_CASE_METHOD(LocalLab, "40 responders in namespaces are each judged, and so is a silent one") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Lan lan(40, "0.0.0.0:7788");
    SKIP_UNLESS(nft("ip saddr 192.0.2.7 udp sport 7788 numgen inc mod 5 == 2 drop"),
                "the kernel has no nftables");
    const Finished finished = run({"run", file("plan.toml", R"(name = "many"
        devices.here = { local = true, interface = "lan" }
        [test]
        kind = "round-trip"
        client = "here"
        address = "192.0.2.255:7788"
        responders = "192.0.2.1-41"
        period = "50ms"
        warm_up = "0.5s"
        count = 20)")});
    CHECK(finished.status == 0);
    CHECK_THAT(finished.err, contains("Never answered: 192.0.2.41."));

    const Json made = json({"show", "many"});
    CHECK(made["responders"] ==
          Json{{"answered", 40}, {"silent", 1}, {"silent_addresses", {"192.0.2.41"}}});
    for (int host = 1; host <= 41; ++host) {
        CAPTURE(host);
        CHECK(named(made, "192.0.2." + std::to_string(host))["lost"] == (host == 7    ? 4
                                                                         : host == 41 ? 20
                                                                                      : 0));
    }
    CHECK(made["measurements"][0]["lost"] == 24);
    json({"plot", "many", "--kind", "responders", "-o", path("figure.svg")});
    CHECK_THAT(readFile(path("figure.svg")), contains("Send time") && contains("192.0.2.41"));
}

TEST_CASE_METHOD(LocalLab, "each fault of a round trip is named, with status 3") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const auto refusal = [&](const std::string& more) {
        const Finished finished = run({"run", roundTrips("count = 50\n" + more)});
        CHECK(finished.status == 3);
        return finished.err;
    };
    CHECK_THAT(refusal(""), contains("the port is closed"));
    ip({"link", "set", "lo", "mtu", "1500"});
    CHECK_THAT(refusal("server = 'here'\npayload = 2000"), contains("MTU"));
    const Peer deaf("127.0.0.1", 7788);
    CHECK_THAT(refusal("server = 'here'"), contains("in use"));
    CHECK_THAT(refusal(""), contains("no reply from 127.0.0.1:7788: nothing came"));
    const Json stored = json({"list"})["runs"];
    for (const Json& each : stored) {
        CHECK(each["state"] == "failed");
    }
}

TEST_CASE_METHOD(LocalLab, "a stranger's datagrams are counted, and change no figure") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Peer echo("127.0.0.1", 7788);
    const Peer stranger("127.0.0.9");
    Background takt = start({"run", roundTrips("count = 20\ntimeout = '5s'")});
    for (int cycle = 0; cycle < 20; ++cycle) {
        const Peer::Datagram request = echo.next();
        stranger.send(request);
        echo.send({"noise", request.ipv4, request.port});
        echo.send(request);
    }

    const Json made = Json::parse(takt.finish().out)["runs"][0];
    CHECK(made["measurement"]["stats_ns"]["count"] == 20);
    CHECK(made["measurement"]["duplicates"] == 0);
    CHECK_THAT(made["warnings"].dump(), contains("40 datagrams"));
}
