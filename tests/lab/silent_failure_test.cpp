// The ways in which this test goes wrong without a word, numbered as in docs/lab.md.
#include "tests/lab/support/guest_run.h"
#include "tests/lab/support/plan_run.h"
#include "tests/lab/support/ssh_lab.h"
#include "tests/support/catch.h"

#include <csignal>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

const std::string ownMqprio =
    "tc qdisc add dev v0 root handle 1: mqprio num_tc 3 map 2 2 1 0 2 2 2 2 2 2 2 2 2 2 2 2 "
    "queues 1@0 1@1 2@2 hw 0 && ";
const std::string ownEtf = "tc qdisc add dev v0 parent 1:1 etf clockid CLOCK_TAI delta 4000000";
const std::string removeOwn = "tc qdisc del dev v0 root";

} // namespace

TEST_CASE_METHOD(SshLab, "silent failure 1: launch times that no etf honours") {
    CHECK_THAT(refusal(plan(launchTime)), contains("goes to the root qdisc, which has no etf"));
    CHECK_THAT(refusal(plan(launchTime + ("priority = 2" + tuning({mqprio, etf})))),
               contains("priority 2 goes to queue 1, which has no etf"));
    const Json byHand = json({"analyze", GuestRun("no-etf").recordingPath()});
    CHECK(byHand["state"] == "failed");
    CHECK_THAT(byHand["warnings"][0], contains("Launch time was not honoured"));
}

TEST_CASE("silent failure 2: a DSCP that overwrites the priority") {
    const Json run = PlanRun("etf").first();
    CHECK(run["setup"]["dscp"] == "46");
    CHECK(run["setup"]["priority"] == "3");
    CHECK(run["streams"][0]["launch_error_ns"]["min"] >= -studyDeltaNs);
}

TEST_CASE("silent failure 3: software etf sends delta early") {
    const Json run = PlanRun("etf").first();
    CHECK(run["streams"][0]["launch_error_ns"]["max"].get<double>() < 0);
    CHECK_THAT(
        run["warnings"].dump(),
        contains(
            "about its delta (150 µs) before its launch time; the median launch error was -1"));
}

TEST_CASE_METHOD(SshLab, "silent failure 4: etf drops frames while the send succeeds") {
    CHECK_THAT(PlanRun("stalled").first()["warnings"].dump(),
               contains("100 frames dropped by the sender's etf, as too late"));
    CHECK_THAT(refusal(plan(tuning({mqprio, etf}))),
               contains("drops every frame that has no launch time"));
}

TEST_CASE("silent failure 5: more drops than the error queue holds") {
    const Json trials = PlanRun("sweep").printed()["margin"]["trials"];
    CHECK(trials[0]["dropped_late"] == 400);
    CHECK(trials[1]["dropped_expired"] == 400);
}

TEST_CASE_METHOD(SshLab, "silent failure 6: an etf in another mode drops everything as late") {
    const Meddling own(ownMqprio + ownEtf + " deadline_mode", removeOwn);
    CHECK_THAT(refusal(plan(launchTime)), contains("deadline_mode"));
}

TEST_CASE("silent failure 7: launch times are TAI, and the capture is UTC") {
    const Json run = PlanRun("tai").first();
    CHECK(run["setup"]["talker.tai_offset_s"] == "37");
    CHECK(run["streams"][0]["fates"]["on_wire"] == 200);
    CHECK(run["streams"][0]["launch_error_ns"]["min"] >= -studyDeltaNs);
    CHECK(run["streams"][0]["launch_error_ns"]["max"].get<double>() < 0);
}

TEST_CASE_METHOD(SshLab, "silent failure 8: a deleted etf leaves a black hole") {
    const Meddling own(ownMqprio + ownEtf + " && tc qdisc del dev v0 parent 1:1", removeOwn);
    CHECK_THAT(refusal(plan("")), contains("queue 0, whose qdisc was deleted"));
}

TEST_CASE_METHOD(SshLab, "silent failure 9: etf on the way of ssh") {
    CHECK_THAT(refusal(plan(launchTime + tuning({"etf = { delta = '4ms' }"}), "talker", "eth0")),
               contains("would cut off ssh: eth0 carries the connection"));
    CHECK_THAT(refusal(plan(tuning({"vlan = { id = 5, address = '10.0.10.3/30' }"}))),
               contains("would cut off ssh"));
}

TEST_CASE("silent failure 10: drops flatter the statistics") {
    const PlanRun stalled("stalled");
    CHECK_THAT(stalled.run({"compare", "1", "--format", "csv"}).out, contains("\nLost,100\n"));
    CHECK_THAT(stalled.run({"list"}).out, contains("Lost") && contains(" 100 "));
    stalled.run({"plot", "1", "-o", stalled.path("f.svg")});
    CHECK_THAT(readFile(stalled.path("f.svg")), contains("100 lost"));
}

TEST_CASE_METHOD(SshLab, "silent failure 11: a capture that starts late or stops too soon") {
    const Json run = runOf(plan("count = 10\n[capture]\ndevice = 'listener'"));
    REQUIRE(run["measurements"][1]["name"] == "Captured on listener");
    CHECK(run["measurements"][1]["fates"]["on_wire"] == 10);
    CHECK(run["measurements"][1]["fates"]["capture_drops"] == 0);
}

TEST_CASE_METHOD(SshLab, "silent failure 12: hardware timestamps that the NIC does not have") {
    CHECK_THAT(refusal(plan("[capture]\ndevice = 'listener'\nstamps = 'hardware'")),
               contains("v1 cannot timestamp every frame in hardware"));
    CHECK_THAT(refusal(plan("receiver_stamps = 'hardware'")), contains("hardware"));
    CHECK_THAT(refusal(plan("stamps = 'hardware'")), contains("hardware"));
}

TEST_CASE_METHOD(SshLab, "silent failure 13: a link reset makes the IRQ threads anew") {
    const std::string before = state();
    const auto takt = start(plan(
        "count = 30000" + tuning({"irq = { match = 'tx-0', priority = 90 }"}), "talker", "eth2"));
    on("talker", "ip link set eth2 down && ip link set eth2 up");
    takt->signal(SIGINT);
    const Finished finished = takt->finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err,
               contains("irq.eth2-tx-0.priority changed during the run, from '90' to '50'"));
    waitUntil([&] { return state() == before; });
}

TEST_CASE_METHOD(SshLab, "silent failure 14: an IRQ moves only when it fires") {
    // The configuration interrupt is the one that traffic does not raise.
    const std::string other =
        on("talker", "cat /proc/irq/$(sed -n 's/:.*virtio1-config//p' /proc/interrupts | tr -d ' "
                     "')/effective_affinity_list") == "0\n"
            ? "1"
            : "0";
    const Json run = runOf(plan(tuning({"irq = { cpus = '" + other + "' }"}), "talker", "eth1"));
    CHECK(run["setup"]["talker.irq.virtio1-output.0.effective_cpus.after"] == other);
    CHECK_THAT(run["warnings"].dump(),
               contains("virtio1-config.effective_cpus") && contains("did not fire"));
}

TEST_CASE_METHOD(SshLab, "silent failure 15: a partition that is invalid") {
    const std::string before = state();
    CHECK_THAT(refusal(plan(tuning({"shield = '0-1'"}))),
               contains("shield.partition did not take effect") && contains("invalid"));
    CHECK(state() == before);
}

TEST_CASE_METHOD(SshLab, "silent failure 16: a priority that the VLAN does not map") {
    const std::string vlans =
        tuning({"vlan = { id = 5, address = '198.51.100.1/24', egress = { 2 = 5 } }",
                "[tuning.listener]", "vlan = { id = 5, address = '198.51.100.2/24' }"});
    const std::string stream = "address = '198.51.100.2:7788'\nvlan = 5\n";
    CHECK_THAT(runOf(plan(stream + vlans))["warnings"].dump(),
               contains("priority 3 left with PCP 0"));
    CHECK_THAT(refusal(plan(stream + "pcp = 6" + vlans)),
               contains("gives priority 3 the PCP 0, not 6"));
}

TEST_CASE_METHOD(SshLab, "silent failure 17: a probe that outlives its ssh client") {
    const std::string before = state();
    const auto takt = start(plan("count = 30000" + tuning({mqprio})));
    const std::string pid = std::to_string(takt->pid());
    std::istringstream clients(readFile("/proc/" + pid + "/task/" + pid + "/children"));
    int killed = 0;
    for (pid_t client = 0; clients >> client;) {
        killed += kill(client, SIGKILL) == 0 ? 1 : 0;
    }
    REQUIRE(killed == 2);
    CHECK(takt->finish().status == 3);
    waitUntil([&] { return state() == before; });
}
