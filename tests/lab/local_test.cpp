#include "tests/lab/support/local_lab.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <csignal>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

/// What a tap would have recorded of a stored run: its frames, 3 ns apart from their period.
Records tapped(const Json& run, std::int64_t first, std::int64_t end, std::int64_t clockAhead = 0) {
    const std::uint64_t stream =
        std::stoull(run["streams"][0]["id"].get<std::string>(), nullptr, 16);
    Records records = probeRecords(
        end, [&](std::int64_t n) { return clockAhead + 3 * (n % 2); }, stream);
    records.erase(records.begin(), records.begin() + first);
    for (Record& record : records) {
        record.bytes = fullFrame(record.bytes);
    }
    return records;
}

} // namespace

TEST_CASE_METHOD(LocalLab, "the loopback plan runs as it ships, and every frame is accounted for") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Json made = json({"run", binaryDir() / "share/taktlab/plans/loopback.toml"})["runs"][0];
    CHECK(made["state"] == "complete");
    CHECK(made["stamp_source"] == "host");
    CHECK(made["measurement"]["fates"]["on_wire"] == 5000);
}

TEST_CASE_METHOD(LocalLab, "a live capture on the workbench sees every frame") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Json made = json({"run", plan("count = 300\n[capture]\ninterface = 'lo'")})["runs"][0];
    CHECK(made["measurement"]["name"] == "Captured on lo");
    CHECK(made["measurement"]["fates"]["on_wire"] == 300);
    CHECK(made["measurement"]["duplicates"] == 0);

    const Finished hardware =
        run({"run", plan("count = 1\n[capture]\ninterface = 'lo'\nstamps = 'hardware'")});
    CHECK(hardware.status == 3);
    CHECK_THAT(hardware.err, contains("cannot timestamp every frame in hardware"));
}

TEST_CASE_METHOD(LocalLab, "a capture on the wrong interface fails the run") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const Finished finished =
        run({"run", plan("count = 20\n[capture]\ninterface = 'v1'"), "--json"});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("No frame was seen"));
    CHECK(Json::parse(finished.out)["runs"][0]["measurement"]["fates"]["lost_on_wire"] == 20);
}

TEST_CASE_METHOD(LocalLab,
                 "a plan tunes an interface of an unprivileged namespace, and undoes it") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const Json made = json({"run", file("plan.toml", R"(name = "shaped"
        devices.here = { local = true, interface = "v0" }
        test = { kind = "periodic", sender = "here", address = "02:00:00:00:00:02", period = "1ms", count = 50 }
        capture.interface = "v1"
        tuning.here.commands = { run = "ip link set v0 mtu 1400", undo = "ip link set v0 mtu 1500" })")});
    CHECK(made["runs"][0]["measurement"]["fates"]["on_wire"] == 50);
    CHECK(json({"show", "1"})["setup"]["mtu"] == "1400");
    CHECK_THAT(runProgram("ip", {"link", "show", "v0"}).out, contains("mtu 1500"));
}

TEST_CASE_METHOD(LocalLab, "a run in which no frame could leave fails, even without a capture") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    const Finished finished = run({"run", file("plan.toml", R"(name = "nobody"
        devices.here = { local = true, interface = "v0" }
        test = { kind = "periodic", sender = "here", address = "192.0.2.77:7788", period = "1ms", count = 20 })")});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("192.0.2.77 has not answered ARP"));
}

TEST_CASE_METHOD(LocalLab, "the loss of a second stream shows in the list and in a comparison") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    makeVethPair();
    REQUIRE(
        runProgram("ip", {"neigh", "add", "192.0.2.77", "lladdr", "02:00:00:00:00:77", "dev", "v0"})
            .status == 0);
    const Finished finished =
        run({"run", plan("count = 23\n[capture]\ninterface = "
                         "'lo'\n[streams.a]\n[streams.b]\naddress = '192.0.2.77:7788'")});
    CHECK_THAT(finished.out, contains("trial: b") && contains(" 23 "));
    CHECK_THAT(run({"compare", "1"}).out, contains("another stream, b, lost 23 frames"));
}

TEST_CASE_METHOD(LocalLab, "one configuration that fails does not lose the others") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Finished finished =
        run({"run", "--json",
             plan("count = 20\n[configurations.a]\ntest.cpu = 999\n[configurations.b]")});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("a: here: cannot run on CPU 999"));
    const Json runs = Json::parse(finished.out)["runs"];
    CHECK(runs[0]["state"] == "failed");
    CHECK(runs[1]["state"] == "complete");
}

TEST_CASE_METHOD(LocalLab, "a plan pauses once for the tap, and takes its files afterwards") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Background takt = start({"run", plan("count = 100\n[capture]\nmethod = "
                                         "'tap-file'\n[configurations.a]\n[configurations.b]")});
    awaitWords(takt, "press Enter");
    CHECK_FALSE(std::filesystem::exists(workspace()));
    takt.write("\n");
    REQUIRE(takt.finish().status == 0);

    CHECK_THAT(json({"show", "a"})["warnings"].dump(), contains("recording is not attached"));

    // In two files, started late, and with two frames missing.
    Records later = tapped(json({"show", "a"}), 50, 100);
    later.erase(later.begin() + 10, later.begin() + 12);
    const Words attach{
        "attach", file("2.pcap", pcapFile(later, {.linkType = 274})),
        file("1.pcap", pcapFile(tapped(json({"show", "a"}), 5, 50), {.linkType = 274}))};
    CHECK_THAT(run(attach).err, contains("Run 2, 'b', has no frames"));
    const Json attached = json({"show", "a"});
    CHECK(attached["host_stamped"] == false);
    CHECK(attached["measurements"][0]["stats_ns"]["range"] == 6);
    const Json& fates = attached["streams"][0]["fates"];
    CHECK(Json{fates["on_wire"], fates["not_seen"], fates["unknown"], fates["lost_on_wire"]} ==
          Json{93, 2, 5, nullptr});

    CHECK_THAT(attached["warnings"].dump(),
               contains("5 frames may or may not have arrived") && !contains("not attached"));
    run(attach);
    CHECK(json({"show", "a"}) == attached);
    json({"attach", file("0.pcap", pcapFile(tapped(attached, 0, 5), {.linkType = 274}))});
    CHECK(json({"show", "a"})["streams"][0]["fates"]["on_wire"] == 98);
    CHECK(run({"attach", file("other.pcap", pcapFile(narrowRecords(20)))}).status == 2);
}

TEST_CASE_METHOD(LocalLab, "launch error is null unless the capture's clock is synchronised") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string recording = path("sent.takt");
    runSend(
        {"--udp", "127.0.0.1:9", "--txtime", "--stamps", "none", "--count", "20", "-o", recording});
    json({"import", recording});
    const std::int64_t ahead = GENERATE(as<std::int64_t>{}, 700, -36'999'999'300, 5'000'000'700);
    const std::string capture =
        file("tap.pcap", pcapFile(tapped(json({"show", "1"}), 0, 20, ahead), {.linkType = 274}));

    json({"attach", capture});
    CHECK(json({"show", "1"})["streams"][0]["launch_error_ns"].is_null());
    const Finished vouched = run({"attach", capture, "--synchronised"});
    const Json launchError = json({"show", "1"})["streams"][0]["launch_error_ns"];
    if (ahead > 1'000'000'000) {
        CHECK(launchError.is_null());
        CHECK_THAT(vouched.err, contains("evidently not synchronised"));
    } else {
        CHECK(Json{launchError["min"], launchError["max"]} == Json{700, 703});
    }
    CHECK_THAT(run({"attach", capture}).err, contains("no longer count as synchronised"));
}

TEST_CASE_METHOD(LocalLab, "a run whose workbench is killed keeps what was saved, as partial") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Background takt = start({"run", plan("count = 60000\nreceiver = 'here'")});
    Json seen;
    // Past one chunk, so that the last one has been written again and a new one begun.
    waitUntil([&] { return (seen = json({"list"})["runs"][0])["frames"] > 4500; });
    CHECK(seen["state"] == "running");
    takt.signal(SIGKILL);
    takt.exitStatus();

    const Json kept = json({"show", "1"});
    CHECK(kept["state"] == "partial");
    CHECK(kept["frames"] >= seen["frames"]);
    CHECK(kept["measurements"][0]["lost"] == 0);
    CHECK(kept["measurements"][0]["duplicates"] == 0);
}

TEST_CASE_METHOD(LocalLab, "watching an interface measures its streams, and stores a run") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Background takt = start({"watch", "lo", "--filter", "udp dst port 7788", "--count", "200",
                             "--period", "1ms", "--name", "seen"});
    awaitWords(takt, "Watching lo");
    runSend({"--udp", "127.0.0.1:7788", "--count", "200"});
    REQUIRE(takt.finish().status == 0);
    const Json kept = json({"show", "seen"});
    CHECK(kept["host_stamped"] == true);
    CHECK(kept["measurements"][0]["frames"] == 200);
    CHECK(kept["measurements"][0]["lost"] == 0);
    CHECK(run({"watch", "eth9"}).status == 2);
}

TEST_CASE_METHOD(LocalLab, "a watch that has fallen behind keeps the frames from before its end") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Background takt = start({"watch", "lo", "--filter", "udp dst port 7788", "--period", "1ms"});
    awaitWords(takt, "Watching lo");
    takt.signal(SIGSTOP);
    runSend({"--udp", "127.0.0.1:7788", "--count", "200"});
    takt.signal(SIGINT);
    takt.signal(SIGCONT);
    takt.finish();
    CHECK(json({"show", "1"})["measurements"][0]["frames"] == 200);
}

TEST_CASE_METHOD(LocalLab, "a device with another CPU gets the probe that was built for it") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const auto [machine, kind] =
        GENERATE(std::pair("aarch64", "arm64"), std::pair("armv7l", "armv7"));
    const std::filesystem::path built =
        binaryDir() / "share/taktlab/probes" / (std::string("takt-probe-") + kind);
    SKIP_UNLESS(exists(built), "the cross probes are not built");
    // A device that names that CPU, and keeps a copy of what it is sent.
    for (const std::string& tool :
         {file("uname", std::string("#!/bin/sh\necho ") + machine),
          file("sha256sum", "#!/bin/sh\ncat >" + path("sent") + "; echo 0")}) {
        std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
    }
    const Finished finished = runProgram(
        "env", {"PATH=" + path("") + ":/usr/bin:/bin", programPath("takt"), "doctor", "local"});
    CHECK(readFile(path("sent")) == readFile(built));
    CHECK_THAT(finished.out, contains("the probe arrived damaged"));
}
