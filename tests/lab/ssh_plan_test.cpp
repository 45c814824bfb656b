#include "tests/lab/support/ssh_lab.h"
#include "tests/support/catch.h"

#include <csignal>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

void checkEveryCycleIsAccountedFor(const Json& stream) {
    const Json& fates = stream["fates"];
    CHECK(fates["on_wire"] > 0);
    CHECK(fates["on_wire"].get<int>() + fates["dropped_late"].get<int>() +
              fates["dropped_expired"].get<int>() ==
          100);
    CHECK(fates["capture_drops"] == 0);
}

std::string levelOf(const Json& report, const std::string& check) {
    for (const Json& finding : report["findings"]) {
        if (finding["check"] == check) {
            return finding["level"];
        }
    }
    return "absent";
}

} // namespace

TEST_CASE_METHOD(SshLab, "study A's plan runs over ssh, and leaves the devices as they were") {
    const std::string before = state();
    const Json etfRun = runOf(shippedPlan("study-a.toml"));
    const Json normalRun = json({"show", "normal"});
    CHECK(state() == before);

    for (const Json& each : {etfRun, normalRun}) {
        CHECK(each["state"] == "complete");
        CHECK(each["host_stamped"] == true);
        checkEveryCycleIsAccountedFor(each["streams"][0]);
        const Json& setup = each["setup"];
        CHECK(setup["scheduler_priority"] == "80");
        CHECK(setup["talker.driver"] == "veth");
        CHECK_THAT(setup["talker.kernel_command_line"], contains("console=ttyS0"));
        CHECK_THAT(setup["talker.qdisc.root.after"], contains("mqprio tc 3 map 2 2 1 0 2"));
    }
    CHECK_THAT(etfRun["setup"]["talker.qdisc.queue0"],
               contains("etf clockid TAI delta 4000000 offload off"));
    CHECK(etfRun["streams"][0]["launch_error_ns"]["min"] >= -4'000'000);
    CHECK(normalRun["streams"][0]["fates"]["on_wire"] == 100);
    CHECK_THAT(run({"compare", "etf", "normal"}).out,
               contains("etf (emulated, software timestamps)"));
}

TEST_CASE_METHOD(SshLab, "the plan for etf on two queues sends both streams at once") {
    const Json both = runOf(shippedPlan("etf-two-queues.toml"));
    REQUIRE(both["streams"].size() == 2);
    checkEveryCycleIsAccountedFor(both["streams"][0]);
    checkEveryCycleIsAccountedFor(both["streams"][1]);
    CHECK_THAT(both["setup"]["talker.qdisc.queue1"], contains("etf"));
    CHECK(json({"show", "alone"})["streams"].size() == 1);
}

TEST_CASE_METHOD(SshLab, "a dry run prints the commands, needs no root and changes nothing") {
    const std::string before = state();
    const Finished dry =
        run({"run", "--dry-run",
             plan(launchTime + tuning({mqprio, etf, "shield = '1'"}), "talker-user")});
    CHECK(dry.status == 0);
    CHECK_THAT(dry.out,
               contains("tc qdisc add dev v0 parent 100:1 etf clockid CLOCK_TAI delta 4000000\n") &&
                   contains("echo isolated > /sys/fs/cgroup/taktlab/cpuset.cpus.partition\n") &&
                   contains("tc qdisc del dev v0 root\n"));
    CHECK(state() == before);
    CHECK_FALSE(std::filesystem::exists(workspace()));
}

TEST_CASE_METHOD(SshLab, "each kind of tuning is read back, and undone") {
    struct Case {
        std::string interface;
        std::string more;
        std::map<std::string, std::string> readBack;
    };
    const std::string cbs = "cbs = { queue = 0, idleslope = 20000, sendslope = -980000, "
                            "hicredit = 30, locredit = -1470 }";
    const std::string own = "commands = { run = 'echo on > /tmp/mine', undo = 'rm /tmp/mine', "
                            "check = 'cat /tmp/mine', store_text = true }";
    const std::vector<Case> cases{
        {"v0",
         "address = '198.51.100.2:7788'\nreceiver = 'listener'\nvlan = 5\npcp = 6" +
             tuning({mqprio, cbs, "tbf = { queue = 1, rate = '20Mbit', burst = 32768 }",
                     "vlan = { id = 5, address = '198.51.100.1/24', egress = { 3 = 6 } }",
                     "offloads = { tso = false, gro = true }", own, "[tuning.listener]",
                     "vlan = { id = 5, address = '198.51.100.2/24' }"}),
         {{"qdisc.queue0", "idleslope 20000"},
          {"qdisc.queue1", "rate 20Mbit"},
          {"vlan", "3:6"},
          {"offloads.tso", "off"},
          {"command.1", "on (digest "}}},
        {"v0",
         tuning({"prio = { map = [2, 2, 1, 0, 2] }", "channels = { rx = 4, tx = 2 }"}),
         {{"qdisc.root", "prio bands 3"}, {"channels.tx", "2"}}},
        {"eth2",
         "cpu = 1\nfifo = 80" +
             tuning({"coalesce = { rx-usecs = 0 }",
                     "irq = { match = 'tx-0', cpus = '1', priority = 90 }", "irqbalance = false",
                     "cpu_latency = '0us'", "shield = '1'"}),
         {{"coalesce.rx-usecs", "0"},
          {"irq.eth2-tx-0.priority", "90"},
          {"irq.eth2-tx-0.effective_cpus", "1"},
          {"irqbalance", "off"},
          {"cpu_latency_us", "0"},
          {"shield.partition", "isolated"}}},
        {"eth1",
         tuning({"speed = 100", "irq = { cpus = '0' }"}),
         {{"speed", "100"}, {"irq.virtio1-output.0.cpus", "0"}}}};

    // Told to leave every interrupt alone, so that the state can be compared.
    const Meddling irqbalance("IRQBALANCE_BANNED_CPULIST=0-1 irqbalance", "killall irqbalance");
    const std::string before = state();
    REQUIRE_THAT(before, contains("irqbalance running"));
    for (const Case& each : cases) {
        CAPTURE(each.more);
        const Json made = runOf(plan(each.more, "talker", each.interface));
        for (const auto& [name, value] : each.readBack) {
            CHECK_THAT(made["setup"].value("talker." + name + ".after", "absent"), contains(value));
        }
        CHECK(made["streams"][0]["fates"]["on_wire"] == (each.interface == "v0" ? 100 : 0));
    }
    CHECK(state() == before);
    CHECK(on("talker", "ls /tmp/mine || true").empty());
}

TEST_CASE_METHOD(SshLab, "a shield is made and undone with cpuset v1 too") {
    SKIP_UNLESS(runProgram("ssh", {"talker", "use-cpuset-v1"}).status == 0,
                "the guest's kernel has no cpuset v1");
    const Meddling v1("true", "use-cpuset-v2");
    const std::string before = state();
    const Json made = runOf(plan(
        tuning({"shield = '1'",
                "commands = { run = 'true', check = 'cat /proc/1/cpuset', store_text = true }"})));
    CHECK(made["setup"]["cpus"] == "1");
    CHECK_THAT(made["setup"]["talker.command.1"], contains("/taktlab-others (digest "));
    CHECK(state() == before);
}

TEST_CASE_METHOD(SshLab,
                 "ptp4l is waited for, its offset is recorded, and the clock's rate is put back") {
    const std::string rate = "adjtimex | grep -E 'freq.adjust|tick'";
    const std::string before = state() + on("talker", rate);
    const Json made = runOf(
        plan(tuning({"ptp4l = { role = 'slave', stamps = 'software', tolerance = '500ms' }",
                     "[tuning.listener]", "ptp4l = { role = 'master', stamps = 'software' }"})));
    CHECK(made["setup"]["talker.ptp4l"] == "locked");
    CHECK(made["setup"].contains("talker.ptp4l.worst_offset_ns"));
    CHECK(state() + on("talker", rate) == before);
}

TEST_CASE_METHOD(
    SshLab, "the NIC's switch for hardware timestamps is put back, though tcpdump leaves it on") {
    const std::string before = state();
    REQUIRE_THAT(before, contains("stamping=0,0"));
    const Json made =
        runOf(plan("stamps = 'hardware'\n[capture]\ndevice = 'talker'\nstamps = 'hardware'",
                   "talker", "eth2"));
    CHECK(made["setup"]["talker.stamping"] == "1,0");
    // The emulated NIC accepts the switch, and then makes no timestamps.
    CHECK_THAT(made["warnings"].dump(), contains("made no hardware timestamps"));
    CHECK(state() == before);
}

TEST_CASE_METHOD(SshLab, "the first frame does not wait for ARP") {
    const Meddling forgotten(
        "ip neighbour del 192.0.2.2 dev v0",
        "ip neighbour replace 192.0.2.2 lladdr 02:00:00:00:00:02 nud permanent dev v0");
    Background takt({programPath("takt"), "run", plan("count = 1\nperiod = '3600s'"), "--workspace",
                     workspace()});
    waitUntil([&] { return takt.errorsSoFar().find("Running") != std::string::npos; });
    CHECK_THAT(on("talker", "ip neighbour show 192.0.2.2"), contains("lladdr"));
    takt.signal(SIGINT);
    CHECK(takt.finish().status == 0);
}

TEST_CASE_METHOD(SshLab,
                 "a root qdisc of the device's own is refused, unless the plan can rebuild it") {
    const std::string own =
        "tc qdisc add dev v0 root handle 7: tbf rate 1gbit burst 64k latency 1ms";
    const Meddling meddling(own, "tc qdisc del dev v0 root");
    const std::string before = state();
    CHECK_THAT(refusal(plan(tuning({mqprio}))),
               contains("root qdisc of its own") && contains("restore_qdisc"));
    CHECK(runOf(plan(tuning({mqprio, "restore_qdisc = ['" + own + "']"})))["state"] == "complete");
    CHECK(state() == before);
}

TEST_CASE_METHOD(SshLab, "root is asked for only where the plan needs it") {
    CHECK(runOf(plan("", "talker-user"))["state"] == "complete");
    CHECK_THAT(refusal(plan(tuning({mqprio}), "talker-user")),
               contains("needs root") && contains("NOPASSWD"));
    CHECK_THAT(refusal(plan("fifo = 80", "talker-user")), contains("SCHED_FIFO"));
    const std::string before = state();
    CHECK(runOf(plan(launchTime + tuning({mqprio, etf}), "talker-sudo"))["state"] == "complete");
    CHECK(state() == before);
}

TEST_CASE_METHOD(SshLab, "each fault says what to do, with status 3, and changes nothing") {
    const std::string before = state();
    CHECK_THAT(refusal(plan("", "stranger")),
               contains("host key is not known") && contains("`ssh stranger`"));
    CHECK_THAT(refusal(plan("", "ssh://127.0.0.1:1")),
               contains("Connection refused") && contains("Check that the device is on"));
    CHECK_THAT(
        refusal(plan(launchTime +
                     tuning({mqprio, "etf = { queue = 0, delta = '4ms', offload = true }"}))),
        contains("does not support ETF offload") && contains("offload = false"));
    CHECK_THAT(refusal(plan(tuning({mqprio}), "talker", "eth1")),
               contains("eth1 has 1 transmit queue, but this plan's mqprio needs 4"));
    CHECK_THAT(refusal(plan(tuning({mqprio, "phc2sys = { steer = 'nic' }"}))),
               contains("v0 has no PTP hardware clock"));
    // The emulated NIC's clock stands still.
    CHECK_THAT(
        refusal(plan(tuning({"phc2sys = { steer = 'nic', timeout = '3s' }"}), "talker", "eth2")),
        contains("phc2sys did not lock"));
    CHECK_THAT(refusal(plan(tuning({"eee = true"}))), contains("has no eee setting"));
    CHECK_THAT(refusal(plan(tuning({"governor = 'performance'"}))),
               contains("no frequency governor"));
    CHECK_THAT(refusal(plan("cpu = 9" + tuning({mqprio}))), contains("cannot run on CPU 9"));
    CHECK_THAT(refusal(plan(tuning({mqprio, "commands = { run = 'echo no >&2; false' }"}))),
               contains("said: no") && contains("command 1 of its tuning failed"));
    {
        const Meddling hidden("mv /opt/bin/ethtool /opt/ethtool", "mv /opt/ethtool /opt/bin/");
        CHECK_THAT(refusal(plan(tuning({"eee = false"}))), contains("Install the package ethtool"));
    }
    {
        const Meddling unloaded("rmmod sch_cbs", "insmod /modules/*sch_cbs.ko");
        CHECK_THAT(refusal(plan(tuning(
                       {"cbs = { idleslope = 1, sendslope = -1, hicredit = 1, locredit = -1 }"}))),
                   contains("modprobe sch_cbs"));
    }
    CHECK(state() == before);
    CHECK(json({"list"})["runs"].empty());
}

TEST_CASE_METHOD(SshLab, "the doctor tests with real frames, and stores and changes nothing") {
    const std::string before = state();
    const Json ofPlan = json({"doctor", plan(launchTime + tuning({mqprio, etf}))});
    CHECK(ofPlan["fit"] == true);
    CHECK(levelOf(ofPlan, "stamps") == "ok");
    CHECK(levelOf(ofPlan, "frames") == "ok");
    CHECK(levelOf(ofPlan, "launch_time") != "absent");
    CHECK_THAT(ofPlan.dump(), contains("it held the others") && contains("from one to the other"));
    CHECK_THAT(json({"doctor", "talker"}).dump(), contains("it held the others"));
    CHECK_THAT(json({"doctor", "talker-user"}).dump(), contains("Launch time was not tried"));

    const Finished unfit = run({"doctor", plan(launchTime + tuning({mqprio}))});
    CHECK(unfit.status == 3);
    CHECK_THAT(unfit.out, contains("which has no etf") && contains("Fix: "));
    CHECK(state() == before);
    CHECK_FALSE(std::filesystem::exists(workspace()));
}
