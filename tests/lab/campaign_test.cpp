#include "tests/lab/support/local_lab.h"
#include "tests/support/catch.h"

#include <csignal>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

Words namesOf(const Json& runs) {
    Words names;
    for (const Json& each : runs) {
        names.push_back(each["name"]);
    }
    return names;
}

/// Those of this network namespace, and so of this test.
std::string runningLoads() {
    return runProgram("pgrep", {"--ns", std::to_string(getpid()), "--nslist", "net", "-r", "R,S,D",
                                "^(stress|iperf3)"})
        .out;
}

} // namespace

TEST_CASE_METHOD(LocalLab, "the loopback campaign runs as it ships, and makes a grid") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Json made = json({"run", binaryDir() / "share/taktlab/plans/loopback-campaign.toml"});

    CHECK(made["runs"].size() == 12);
    CHECK(made["grid"]["rows"] == Json{"period 250 µs", "period 1 ms"});
    CHECK(made["grid"]["columns"] == Json{"payload 64", "payload 1400", "payload 8000"});
    const Json& cell = made["grid"]["cells"][5];
    CHECK(cell["samples"].get<int>() + cell["lost"].get<int>() == 2 * 2000);
    CHECK(json({"compare", "--where", "campaign=last", "--grid"})["grid"] == made["grid"]);
    json({"plot", "--where", "campaign=last", "--panels", "payload", "-o", path("panels.svg")});
    CHECK_THAT(readFile(path("panels.svg")), contains("payload 8000") && contains("period 1 ms"));
}

TEST_CASE_METHOD(LocalLab, "an interrupted campaign is resumed with only what it lacks") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string campaign =
        roundTrips("server = 'here'\ncount = 50\n[configurations.a]\n"
                   "[configurations.b]\ntest.count = 3000\n[configurations.c]");
    Background takt = start({"run", campaign});
    awaitWords(takt, "Running 2 of 3");
    waitUntil([&] { return json({"list"})["runs"][1]["frames"] > 0; });
    takt.signal(GENERATE(SIGINT, SIGKILL));
    takt.exitStatus();
    CHECK_THAT(takt.errorsSoFar(), contains("s left"));
    REQUIRE(json({"show", "b"})["state"] == "partial");
    // A killed workbench's guard needs a moment to let go of the device.
    waitUntil([&] { return run({"restore", "local"}).status == 0; });

    const Json resumed = json({"run", campaign, "--resume"});
    CHECK(namesOf(resumed["kept"]) == Words{"a"});
    CHECK(namesOf(resumed["runs"]) == Words{"b", "c"});
    CHECK(resumed["runs"][0]["tags"]["campaign"] == resumed["kept"][0]["tags"]["campaign"]);
    const Json grid = json({"compare", "--where", "campaign=last", "--grid"})["grid"];
    CHECK(grid["cells"][1]["runs"] == Json{3});
    CHECK_THAT(grid["notes"].dump(), contains("Run 2 (partial"));
    // The tags are the user's, and steer nothing.
    json({"tag", "1", "3", "4", "plan=another", "configuration=x", "--remove", "campaign"});
    CHECK(json({"run", campaign, "--resume"})["runs"].empty());
}

TEST_CASE_METHOD(LocalLab,
                 "loads run for the whole of their run, and what they achieve is stored") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    json({"run", roundTrips(R"(server = "here"
        count = 1500
        [loads.udp]
        iperf3 = { from = "here", to = "here", address = "127.0.0.1", rate = "5Mbit", payload = 1000 }
        [loads.old]
        stress = { on = "here", options = "-c 1" }
        [loads.new]
        stress-ng = { on = "here", options = "--cpu 1" })")});

    const Json udp = json({"show", "udp"})["setup"];
    CHECK(udp["load.iperf3"] == "UDP from here to here, 5 Mbit/s asked");
    CHECK(std::stol(udp["load.iperf3.achieved_bit_s"].get<std::string>()) > 0);
    CHECK_THAT(json({"show", "old"})["setup"]["load.stress.here.achieved"], contains("CPUs busy"));
    CHECK(json({"show", "new"})["setup"]["load.stress-ng.here"] == "stress-ng --cpu 1");
    CHECK(runningLoads().empty());
}

TEST_CASE_METHOD(LocalLab, "a load that is shaped says what it really reached") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    SKIP_UNLESS(runProgram("sh", {"-c", "tc qdisc add dev lo root tbf rate 1mbit burst 9k limit 9k "
                                        "&& tc qdisc del dev lo root"})
                        .status == 0,
                "the kernel has no tbf");
    const Json made = json({"run", file("plan.toml", R"(name = "shaped"
        devices.here = { local = true, interface = "lo" }
        test = { kind = "wakeup", sender = "here", period = "10ms", duration = "2s" }
        tuning.here.tbf = { rate = "2Mbit", burst = 9000, latency = "20ms" }
        loads.udp.iperf3 = { from = "here", to = "here", address = "127.0.0.1", rate = "20Mbit", payload = 1000 })")});

    CHECK_THAT(made["runs"][0]["warnings"].dump(), contains("of the 20 Mbit/s asked for"));
}

TEST_CASE_METHOD(LocalLab, "a load that dies fails its run, and the others go on") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Background takt = start({"run", roundTrips(R"(server = "here"
        count = 50
        [loads.killed]
        test.count = 60000
        stress = { on = "here", options = "-c 1" }
        [loads.mistyped]
        stress = { on = "here", options = "--cpus 1" }
        [loads.idle])")});
    awaitWords(takt, "Running 1 of 3");
    waitUntil([&] { return json({"list"})["runs"][0]["frames"] > 0; });
    kill(std::stoi(runningLoads()), SIGKILL);

    const Finished finished = takt.finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err,
               contains("killed: here: the load `stress -c 1` ended before the run") &&
                   contains("mistyped: here: the load `stress --cpus 1` ended"));
    CHECK(json({"show", "killed"})["state"] == "failed");
    CHECK(json({"show", "mistyped"})["state"] == "failed");
    CHECK(json({"show", "idle"})["state"] == "complete");
    CHECK(runningLoads().empty());
}

TEST_CASE_METHOD(LocalLab,
                 "a campaign asks for each change at the bench, and gives a switch's cost") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Background takt = start({"run", roundTrips("server = 'here'\ncount = 50\npayload = 200\n"
                                               "[configurations.direct]\n[configurations.switch]\n"
                                               "ask = 'Plug it in'")});
    awaitWords(takt, "Plug it in. Then press Enter.");
    CHECK(json({"list"})["runs"].size() == 1);
    takt.write("\n");
    REQUIRE(takt.finish().status == 0);

    const Json cost = json({"switch-cost", "direct", "switch", "--rate", "100Mbit"});
    const auto least = [&](std::size_t at) {
        return cost["runs"][at]["measurement"]["stats_ns"]["min"].get<double>();
    };
    CHECK(cost["cost_ns"]["min"] == least(1) - least(0) - 40'640);
    CHECK_THAT(run({"switch-cost", "direct", "switch"}).err,
               contains("does not give the link's rate"));
}

TEST_CASE_METHOD(LocalLab, "a change at the bench that nobody confirms is not taken to be made") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Finished finished = run(
        {"run",
         roundTrips("server = 'here'\ncount = "
                    "50\n[configurations.direct]\n[configurations.switch]\nask = 'Plug it in'")});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("switch: There is no standard input"));
    const Json runs = json({"list"})["runs"];
    REQUIRE(runs.size() == 1);
    CHECK(runs[0]["state"] == "complete");
    CHECK(json({"show", "direct"})["setup"]["runs_in_plan"] == "2");
}

TEST_CASE_METHOD(LocalLab, "the runs for the kernel that is up come first") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string toml =
        plan("count = 5\nreceiver = 'here'\n[configurations]\nold.tuning.here.kernel.release = "
             "'no-such'\npresent = {}");
    CHECK(json({"run", toml, "--dry-run"})["commands"][0]["run"] == "present");
    const std::string said = run({"run", toml}).err;
    CHECK_THAT(said, contains("Running 1 of 2") && contains("old: here runs"));
    CHECK(json({"show", "present"})["state"] == "complete");
}

TEST_CASE_METHOD(LocalLab, "a warm-up is left out of every kind of test") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Json made = json({"run", plan(R"(count = 40
        warm_up = "25ms"
        receiver = "here"
        server = "here"
        [configurations]
        periodic = {}
        trip.test.kind = "round-trip"
        wake.test.kind = "wakeup")")});

    REQUIRE(made["runs"].size() == 3);
    for (const Json& each : made["runs"]) {
        CHECK(each["frames"] == 65);
        CHECK(each["measurement"]["frames"] == 40);
    }
    const Json& fates = made["runs"][0]["measurement"]["fates"];
    CHECK(Json{fates["on_wire"], fates["unknown"], fates["not_attempted"]} == Json{40, 0, 0});
}
