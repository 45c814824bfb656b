#include "tests/lab/support/ssh_lab.h"
#include "tests/support/catch.h"
#include "tests/support/workspace_file.h"

#include <csignal>
#include <thread>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

/// A run of ten minutes, with every kind of change in force, that a test then ends.
struct LongRun : SshLab {
    explicit LongRun(const std::string& host = "talker")
        : takt(
              start(plan(std::string("count = 30000\n") + launchTime +
                             tuning({mqprio, etf, "vlan = { id = 5 }", "offloads = { tso = false }",
                                     "shield = '1'", "cpu_latency = '0us'"}),
                         host))) {
        REQUIRE(state() != before);
    }

    void checkPartialRun() const {
        const Json kept = json({"show", "1"});
        CHECK(kept["state"] == "partial");
        CHECK(kept["streams"][0]["fates"]["on_wire"] > 0);
        CHECK(kept["streams"][0]["fates"]["not_seen"] == 0);
        CHECK(integrityOf(workspace()) == "ok|");
    }

    std::string before = state();
    std::unique_ptr<Background> takt;
};

} // namespace

TEST_CASE_METHOD(LongRun, "Stop puts the devices back, and the rest was not attempted") {
    CHECK(json({"list"})["runs"][0]["state"] == "running");
    CHECK_THAT(refusal(plan("")), contains("another run is using it"));
    takt->signal(SIGINT);
    const Finished finished = takt->finish();
    CHECK(finished.status == 0);
    CHECK(state() == before);
    checkPartialRun();
    const Json run = Json::parse(finished.out)["runs"][0];
    CHECK(run["measurement"]["fates"]["not_attempted"] == 30'000 - run["frames"].get<int>());
}

TEST_CASE_METHOD(LongRun, "after a killed workbench the guard puts the devices back") {
    takt->signal(SIGKILL);
    takt->exitStatus();
    waitUntil([&] { return state() == before; });
    checkPartialRun();
}

TEST_CASE("after a cut link the guard puts the device back when its lease runs out") {
    LongRun lab("talker-cuttable");
    const Meddling cut("cut-link", "mend-link");
    const Finished finished = lab.takt->finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err,
               contains("stopped answering") && contains("takt restore talker-cuttable"));
    waitUntil([&] { return SshLab::state() == lab.before; });
    lab.checkPartialRun();
}

TEST_CASE_METHOD(LongRun, "after a killed guard, takt restore puts the device back") {
    on("talker", "kill -9 $(probe-pid guard --lease 8000000000ns)");
    CHECK(takt->finish().status == 3);
    CHECK_THAT(on("talker", "tc qdisc show dev v0"), contains("etf"));
    CHECK_THAT(refusal(plan("")), contains("Run `takt restore talker` first"));
    CHECK_THAT(run({"restore", "talker-user"}).err, contains("needs root"));

    CHECK_THAT(run({"restore", "talker-sudo"}).out, contains("undid"));
    CHECK(state() == before);
    CHECK_THAT(run({"restore", "talker"}).out, contains("nothing was left"));
    checkPartialRun();
}

TEST_CASE_METHOD(LongRun, "a killed probe ends its run as partial, and the devices are put back") {
    on("talker", "kill -9 $(probe-pid send)");
    CHECK(takt->finish().status == 3);
    CHECK(state() == before);
    checkPartialRun();
}

TEST_CASE_METHOD(LongRun, "a device that is reset ends its run as partial, and can be used again") {
    const std::filesystem::path guest = binaryDir() / "tests/lab/wall-clock";
    const auto lastBoot = [&] {
        const std::string console = readFile(guest / "console.log");
        return console.rfind("guest: ready");
    };
    const std::size_t earlierBoot = lastBoot();
    // As the reset button does: no process is told, and no connection is closed.
    on("talker", "(sleep 1; echo b >/proc/sysrq-trigger) >/dev/null 2>&1 &");
    CHECK(takt->finish().status == 3);
    checkPartialRun();
    const std::string kept = rowsOfRun(workspace(), 1);

    // An emulated boot can outlast waitUntil. ctest bounds this.
    while (lastBoot() == earlierBoot) {
        // QEMU 10 can abort in a reset. To the workbench, off and on again is the same.
        if (kill(std::stoi(readFile(guest / "pid")), 0) != 0) {
            REQUIRE(runProgram(
                        sourceDir() / "tests/lab/guest/start",
                        {guest, programPath("takt-probe"), binaryDir() / "tests/lab/control-loop"},
                        3 * usualLimit)
                        .status == 0);
            break;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    CHECK(state() == before);
    CHECK(runOf(plan(tuning({mqprio})))["state"] == "complete");
    CHECK((rowsOfRun(workspace(), 1) == kept));
}

TEST_CASE_METHOD(SshLab, "a step of the clock ends its run as partial, without a burst or a hang") {
    const std::string before = state();
    std::string earlier;
    // Forward and then back, which leaves the guest's time about as it was.
    for (const auto& [id, step, words] :
         {std::tuple("1", "+ 3600", "stepped forward by"), {"2", "- 3600", "stepped back by"}}) {
        const auto takt = start(plan("count = 30000\n" + tuning({mqprio})));
        waitUntil([&, id = id] { return json({"show", id})["frames"] > 0; });
        on("talker", std::string("date -s @$(($(date +%s) ") + step + "))");
        const Finished finished = takt->finish();
        CHECK(finished.status == 3);
        CHECK_THAT(finished.err,
                   contains(std::string("The probe stopped, as its clock was ") + words) &&
                       contains(std::string("listener: its clock was ") + words));
        const Json kept = json({"show", id});
        CHECK(kept["state"] == "partial");
        CHECK(kept["frames"].get<double>() < 15'000);
        CHECK(kept["streams"][0]["fates"]["on_wire"] == kept["frames"]);
        earlier = earlier.empty() ? rowsOfRun(workspace(), 1) : earlier;
    }
    CHECK((rowsOfRun(workspace(), 1) == earlier));
    CHECK(integrityOf(workspace()) == "ok|");
    CHECK(state() == before);
}
