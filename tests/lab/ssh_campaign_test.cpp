#include "tests/lab/support/ssh_lab.h"
#include "tests/support/catch.h"

using namespace takt::test;
using Json = nlohmann::json;

namespace {

std::string boardsState() {
    return SshLab::on("client", "device-state") + SshLab::on("server", "device-state");
}

void checkBoard(const Json& setup, const std::string& board, const std::string& configuration) {
    const auto after = [&](const std::string& key) {
        return setup.value(board + "." + key + ".after", "absent");
    };
    const std::string probe = board == "server" ? "server.echo." : "";
    const bool pinned = configuration != "rt-normal";
    CHECK_THAT(after("qdisc.root"), contains("mqprio tc 3 map 2 2 1 1 0 2"));
    CHECK_THAT(after("vlan"), contains("4:4"));
    CHECK(setup[probe + "scheduler_priority"] == "80");
    CHECK(setup["scheduler_priority.asked"] == "80");
    CHECK(setup[probe + "cpus"] == (pinned ? "1" : "0-1"));
    CHECK(after("irq." + board + "0-hw-tx-0.effective_cpus") == (pinned ? "1" : "absent"));
    // The two boards are one machine here, so they share the client's shield.
    CHECK(setup.value("client.shield.partition.after", "absent") ==
          (configuration == "rt-isolation" ? "isolated" : "absent"));
}

} // namespace

TEST_CASE_METHOD(SshLab, "study B's three PREEMPT_RT configurations run under its four loads") {
    const std::string before = boardsState();
    // Slower and lighter, for an emulator, and without the cells that are not of the 3 by 4.
    const std::string campaign =
        changedPlan("study-b.toml",
                    {{R"("root@client", interface = "eth0")", R"("client", interface = "client0")"},
                     {R"("root@server", interface = "eth0")", R"("server", interface = "server0")"},
                     {"192.0.2.", "203.0.113."},
                     {"count = 600000", "count = 50"},
                     {R"(period = "1ms")", R"(period = "20ms")"},
                     {"100Mbit", "1Mbit"},
                     {"-c 2 -i 2 -m 2 --vm-bytes 128M -d 2 --hdd-bytes 15M", "-c 1"},
                     {"[configurations.no-rt]\ntuning", "# "},
                     {"[loads.rx-200]\n", "# "},
                     {"[loads.wake-up]\ntest = { kind = \"wakeup\", duration = \"1h\" }\n", "# "}});
    const Finished finished = run({"run", campaign, "--json"}, std::chrono::minutes(9));
    CAPTURE(finished.err);
    REQUIRE(finished.status == 0);
    CHECK(boardsState() == before);
    CHECK(on("talker", "left-running").empty());

    const Json made = Json::parse(finished.out);
    CHECK(made["grid"]["rows"] == Json{"rt-normal", "rt-affinities", "rt-isolation"});
    CHECK(made["grid"]["columns"] == Json{"idle", "stress", "tx", "rx"});
    REQUIRE(made["runs"].size() == 12);
    for (const Json& each : made["runs"]) {
        CAPTURE(each["name"]);
        const Json setup = json({"show", each["id"].dump()})["setup"];
        const std::string load = each["tags"]["load"];
        CHECK(each["state"] == "complete");
        CHECK(each["measurement"]["stats_ns"]["count"] == 50);
        CHECK(setup["pcp"] == "4");
        checkBoard(setup, "client", each["tags"]["configuration"]);
        checkBoard(setup, "server", each["tags"]["configuration"]);
        CHECK(setup.contains("load.stress.server.achieved") == (load == "stress"));
        CHECK(setup.contains("load.iperf3.achieved") == load.ends_with('x'));
    }
}

TEST_CASE_METHOD(SshLab, "a configuration gets its kernel by the reboot command, or by waiting") {
    const std::string head = R"(name = "kernels"
        origin = "emulated"
        devices.board.ssh = "rebooting"
        test = { kind = "wakeup", sender = "board", period = "20ms", count = 5 }
        [configurations]
        )";
    const Meddling rebooted("true", "pretend-reboot new");
    const Finished finished = run({"run", file("plan.toml", head + R"(
        wrong.tuning.board.kernel = { realtime = false, reboot = "pretend-reboot new" }
        old.tuning.board.kernel = { release = "2.6.", reboot = "pretend-reboot old" })")});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("wrong: After its reboot, board runs") &&
                                 contains("needs a kernel without PREEMPT_RT"));
    CHECK_THAT(json({"show", "old"})["setup"]["board.kernel"], contains("2.6."));

    const std::string release = on("talker", "uname -r | cut -d. -f1,2 | tr -d '\\n'");
    Background takt(
        {programPath("takt"), "run", "--workspace", workspace(),
         file("plan.toml", head + "new.tuning.board.kernel.release = '" + release + ".'")});
    waitUntil([&] { return takt.errorsSoFar().find("Boot that now") != std::string::npos; });
    on("talker", "pretend-reboot new");
    CHECK(takt.finish().status == 0);
    CHECK_THAT(json({"show", "new"})["setup"]["board.kernel"], !contains("2.6."));
    CHECK_THAT(state(), !contains("file /tmp/taktlab."));
}

TEST_CASE_METHOD(SshLab, "study A's plan runs under receive load") {
    const std::string campaign = changedPlan(
        "study-a-receive-load.toml", {{"root@talker", "talker"},
                                      {"enp2s0", "v0"},
                                      {R"(ssh = "pc")", R"(ssh = "listener")"},
                                      {"offload = true", "offload = false"},
                                      {"\nphc2sys =", "\n# "},
                                      {"\nstamps =", "\n# "},
                                      {"[capture]\nmethod = \"tap-file\"", "receiver = 'pc'"},
                                      {"count = 60000", "count = 50"},
                                      {"\"1ms\"", "\"20ms\""},
                                      {"\"400us\"", "\"15ms\""},
                                      {"\"150us\"", "\"4ms\""},
                                      {R"("100Mbit", "500Mbit")", R"("1Mbit")"}});
    const Json grid = json({"run", campaign})["grid"];

    CHECK(grid["rows"] == Json{"etf", "normal"});
    CHECK(grid["columns"] == Json{"idle", "rx"});
    for (const Json& cell : grid["cells"]) {
        CHECK(cell["state"] == "complete");
        CHECK(cell["metric"] == "period_deviation");
    }
}
