#include "core/lab/campaign/agenda.h"
#include "core/lab/campaign/kernel.h"
#include "core/lab/load/iperf.h"
#include "tests/core/shipped_plan.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace takt;
using namespace takt::lab;
using namespace takt::test;

namespace {

using Names = std::vector<std::string>;

const std::string head = R"(name = "p"
devices = { a.ssh = "a", b.ssh = "b", here.local = true }
[test]
kind = "round-trip"
client = "a"
address = "192.0.2.2:7788"
period = "1ms"
duration = "1s"
)";

Names namesOf(const std::vector<Cell>& cells) {
    Names names;
    std::ranges::transform(cells, std::back_inserter(names), &Cell::name);
    return names;
}

Run runOf(const Plan& plan, const Cell& cell, const std::string& campaign,
          RunState state = RunState::complete) {
    Run run = plan.runOf(cell);
    run.name = "renamed";
    run.tags = {{"plan", "another"}, {"repeat", "7"}};
    run.state = state;
    run.campaign->started = campaign;
    return run;
}

} // namespace

TEST_CASE("study B's plan has the study's settings") {
    const Plan plan = shipped("study-b.toml");

    REQUIRE(plan.cells.size() == 24);
    CHECK(plan.cells[0].tuningOf("server").kernel.value().realtime == false);
    const Cell& cell = plan.cells[20];
    CHECK(cell.name == "rt-isolation, tx");
    CHECK(cell.tuningOf("server").kernel.value().realtime == true);
    CHECK(cell.streams.at(0).count == 600'000);
    CHECK(cell.streams[0].echo.deadline == 1'000'000);
    CHECK(cell.streams[0].echo.cpu == 1);
    CHECK(cell.load.iperf.at(0).bitsPerSecond == 100'000'000);
    CHECK(plan.cells[22].load.iperf.at(0).bitsPerSecond == 200'000'000);
    CHECK(plan.cells[23].kind.word == "wakeup");
    CHECK(plan.cells[23].streams.at(0).count == 3'600'000);
}

TEST_CASE("study D's plan has the study's settings") {
    const Plan plan = shipped("study-d.toml");

    REQUIRE(namesOf(plan.cells) == Names{"baseline", "switch", "many"});
    CHECK(plan.cells[0].streams.at(0).count == 8'640'000);
    CHECK(plan.cells[0].streams[0].warmUpCycles == 100);
    CHECK(plan.cells[2].streams.at(0).echo.responders.size() == 40);
    CHECK(plan.cells[2].streams[0].echo.responders.back() == "192.0.2.50");
}

TEST_CASE("a sweep crosses only what it can change") {
    const Plan plan = parsePlan(head + R"([sweep]
        period = ["1ms", "4kHz"]
        rate = ["1Mbit", "2.5 Mbit/s"]
        [loads]
        idle = {}
        tx.iperf3 = { from = "a", to = "b", address = "192.0.2.2" })",
                                "p");

    CHECK(namesOf(plan.cells) ==
          Names{"idle, period 1 ms", "idle, period 250 µs", "tx, period 1 ms, rate 1 Mbit/s",
                "tx, period 1 ms, rate 2.5 Mbit/s", "tx, period 250 µs, rate 1 Mbit/s",
                "tx, period 250 µs, rate 2.5 Mbit/s"});
    CHECK(plan.cells[1].streams.at(0).count == 4000);
}

TEST_CASE("each mistake in a campaign names its line") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"count = 5", "line 8: 'duration' in [test] cannot stand beside count"},
        {"server = 'c'", "line 9: 'server'"},
        {"receiver = 'b'", "A round trip has a server"},
        {"responders = '192.0.2.50-11'", "line 9: 'responders'"},
        {"responders = ['192.0.2.1-5', '192.0.2.5']", "has an address twice"},
        {"[sweep]\nrate = ['1Mbit']", "line 10: 'rate' in [sweep] has nothing to change"},
        {"[sweep]\nperiod = ['1ms', '1kHz']", "has a value twice"},
        {"[loads.x]\niperf = {}", "line 10: 'iperf'"},
        {"[loads.x]\niperf3 = { from = 'a', to = 'b', address = '::1' }", "UDP needs one"},
        {"[loads.x]\niperf3 = { from = 'a', to = 'b', address = '-R' }", "line 10: 'address'"},
        {"[loads.x]\nstress.options = '-c 1'", "'on' in [loads.x.stress] is missing"},
        {"[tuning.here]\nkernel = { realtime = true, reboot = 'reboot' }", "reboot this machine"},
        {"[configurations.x]\nrepeats = 1000\nsweep.payload = [40,41,42,43,44,45,46,47,48,49,50]",
         "maximum of 10000 runs"}};
    for (const auto& each : cases) {
        CHECK_THROWS_WITH(parsePlan(head + each.first, "p"), contains(each.second));
    }
}

TEST_CASE("shuffling keeps each kernel's runs together, and each repeat before the next") {
    const Plan plan = parsePlan("shuffle = true\nrepeats = 2\n" + head + R"([sweep]
        payload = [40, 50, 60, 70]
        [configurations]
        stock.tuning.a.kernel.realtime = false
        rt.tuning.a.kernel.realtime = true)",
                                "p");

    std::set<Names> orders;
    for (std::uint32_t seed = 0; seed < 5; ++seed) {
        const std::vector<Cell> cells = makeAgenda(plan, {}, seed).cells;
        REQUIRE(std::ranges::is_permutation(namesOf(cells), namesOf(plan.cells)));
        for (std::size_t at = 0; at < cells.size(); ++at) {
            CHECK(cells[at].configuration == (at < 8 ? "stock" : "rt"));
            CHECK(cells[at].repeat == (at % 8 < 4 ? 1 : 2));
        }
        orders.insert(namesOf(cells));
    }
    CHECK(orders.size() == 5);
}

TEST_CASE("resuming keeps the latest campaign's complete runs, unless the plan has changed them") {
    const std::string text = head + "[configurations]\na = {}\nb = {}\nc = {}\nd.test.payload = ";
    const Plan plan = parsePlan(text + "40", "p");
    const std::vector<Run> earlier{runOf(plan, plan.cells[2], "2026-01"),
                                   runOf(plan, plan.cells[0], "2026-02"),
                                   runOf(plan, plan.cells[1], "2026-02", RunState::failed),
                                   runOf(plan, plan.cells[3], "2026-02")};

    CHECK(makeAgenda(plan, earlier, 0).campaign == "2026-02");
    CHECK(namesOf(makeAgenda(plan, earlier, 0).cells) == Names{"b", "c"});
    CHECK(namesOf(makeAgenda(parsePlan(text + " 40 # same", "q"), earlier, 0).cells) ==
          Names{"b", "c"});
    CHECK(namesOf(makeAgenda(parsePlan(text + "41", "p"), earlier, 0).cells) ==
          Names{"b", "c", "d"});
    CHECK(makeAgenda(parsePlan("repeats = 2\n" + text + "40", "p"), earlier, 0).kept.size() == 2);
}

TEST_CASE("a real-time kernel is told by its version, not by its name") {
    CHECK(satisfies("6.12.1 #1 SMP PREEMPT_RT Mon", {.realtime = true}));
    CHECK(satisfies("4.9.30-rt21 #1 SMP PREEMPT RT Mon", {.realtime = true, .release = "rt21"}));
    CHECK(satisfies("6.1.0-rt #1 SMP PREEMPT_DYNAMIC", {.realtime = false}));
    CHECK_FALSE(satisfies("6.1.0 #1 SMP Debian 6.12", {.release = "6.12"}));
}

TEST_CASE("iperf3's intervals are read, and its summaries are not") {
    const std::string udp =
        "[  5]   0.50-1.00   sec   120 KBytes  1966 Kbits/sec  1.797 ms  3/85 (3.5%)  ";
    const IperfInterval interval = parseIperfInterval(udp).value();

    CHECK(interval.seconds == 0.5);
    CHECK(interval.bitsPerSecond == 1'966'000);
    CHECK(interval.lost == 3);
    CHECK_FALSE(parseIperfInterval(udp + "receiver").has_value());
    CHECK_FALSE(parseIperfInterval("[  5]   0.00-0.50   sec  1.2 MBytes  20000 Kbits/sec   ")
                    .value()
                    .lost.has_value());
}

TEST_CASE("a plan of format 1 is read, and its runs still count for --resume") {
    const Plan plan = readPlan(sourceDir() / "tests/fixtures/format-1/plan.toml");
    REQUIRE(plan.cells.size() == 2);
    const Cell& etf = plan.cells[0];
    CHECK(etf.fingerprint == "f5715b5eceb3");
    CHECK(etf.streams.at(0).count == 4200);
    CHECK(etf.streams[0].margin == 400'000);
    CHECK(std::get<Etf>(etf.tuningOf("talker").queues.at(0).settings).delta == 150'000);
    CHECK(plan.cells[1].kind.word == "round-trip");
    CHECK(plan.cells[1].streams.at(0).echo.deadline == 1'000'000);
    CHECK(plan.device("listener").netns == "peer");
}

TEST_CASE("a plan of format 2 is read") {
    const Plan plan = readPlan(sourceDir() / "tests/fixtures/format-2/plan.toml");
    REQUIRE(plan.cells.size() == 3);
    CHECK(plan.cells[0].streams.at(0).count == 4200);
    CHECK(plan.cells[2].observe.has_value());
}
