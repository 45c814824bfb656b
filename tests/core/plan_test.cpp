#include "core/lab/plan/plan.h"
#include "core/lab/run/review.h"
#include "core/lab/tuning/clock_sync.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "core/lab/tuning/ssh_safety.h"
#include "tests/core/shipped_plan.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

using namespace takt;
using namespace takt::lab;
using namespace takt::test;

namespace {

const std::string head = R"(name = "p"
[devices.talker]
ssh = "root@talker"
interface = "eth0"
[test]
kind = "periodic"
sender = "talker"
address = "192.0.2.2:7788"
period = "1ms"
count = 10
)";
const std::string withMqprio =
    head + "[tuning.talker]\nmqprio = { map = [2, 2, 1, 0, 2], queues = ['1@0', '1@1', '2@2'] }\n";

std::string changed(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

} // namespace

TEST_CASE("study A's plan has the study's settings") {
    const Plan plan = shipped("study-a.toml");
    REQUIRE(plan.cells.size() == 2);
    const Cell& etf = plan.cells[0];
    const Cell& normal = plan.cells[1];
    CHECK(etf.streams.at(0).count == 60'000);
    CHECK(etf.streams[0].margin == 400'000);
    CHECK(std::get<Etf>(etf.tuningOf("talker").queues.at(0).settings).delta == 150'000);
    CHECK_FALSE(normal.streams.at(0).margin.has_value());
    CHECK(normal.tuningOf("talker").queues.empty());
    CHECK(normal.tuningOf("talker").root.value().classOf(3) == 0);
    CHECK(normal.tuningOf("talker").root.value().classOf(15) == 2);
}

TEST_CASE("a sweep makes a run of each pair whose margin is above its delta") {
    const Plan plan = shipped("margin-finder.toml");
    CHECK(plan.cells.at(0).kind.word == "wakeup");
    CHECK(plan.cells.size() == 1 + 2 + 3 + 4 + 4 * 5);
    CHECK(plan.cells.at(1).name == "etf, margin 50 µs, delta 10 µs");
}

TEST_CASE("a plan saved on Windows is the same plan") {
    std::string text = "\xEF\xBB\xBF";
    for (const char c : head) {
        text += c == '\n' ? std::string(" \r\n") : std::string(1, c);
    }
    CHECK(parsePlan(text, "p").cells.at(0).streams.at(0).count == 10);
}

TEST_CASE("each mistake in a plan names its line") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {changed(head, "address", "adress"), "p.toml, line 8: 'adress' in [test] is not known"},
        {changed(head, "count = 10", ""), "line 5: 'count' in [test] is missing"},
        {changed(head, "= 10", "= 60.000"), "line 10: 'count' in [test] must be a whole number"},
        {changed(head, "\"1ms\"", "1"), "line 9: 'period' in [test] must be a time"},
        {changed(head, "\"1ms\"", "\"0,5ms\""), "line 9: 'period'"},
        {changed(head, "\"1ms\"", "1ms"), "line 9: this is not valid TOML"},
        {changed(head, "= \"talker\"", "= \"talkr\""),
         R"(line 7: 'sender' in [test] is "talkr", and must be one of "talker")"},
        {changed(head, "root@talker", "-oProxyCommand=x"), "line 3: 'ssh'"},
        {changed(head, "eth0", "eth0; reboot"), "line 4: 'interface'"},
        {changed(head, ":7788", ":77880"), "line 8: 'address'"},
        {head + "priorty = 3\n[configurations.a]\ntest.count = 5", "line 11: 'priorty' in [test]"},
        {head + "offset = '1ms'", "line 11: 'offset'"},
        {changed(withMqprio, "1@1", "2@1"), "gives one queue to two classes"},
        {head + "[tuning.talkr]", "line 11: 'talkr' in [tuning] is not known"},
        {head + "[configurations.a]\ntest.margn = '1us'", "line 12: 'margn'"},
        {head + "[sweep]\nmargin = ['1us']", "line 12: 'margin' in [sweep] has nothing to change"},
        {withMqprio + "etf = { queue = 0, delat = '1us' }", "line 13: 'delat'"},
        {withMqprio + "etf = { queue = 4, delta = '1us' }",
         "line 13: 'queue' in [tuning.talker.etf] is in none"},
        {withMqprio + "etf = { class = 2, delta = '1us' }",
         "'class' in [tuning.talker.etf] has several queues"},
        {head + "[tuning.talker]\nmqprio.map = [1, 0]\netf = { queue = 0, delta = '1us' }",
         "depends on the NIC"},
        {withMqprio + "irq = { number = 7, match = 'tx' }", "says which interrupt by itself"},
        {withMqprio + "ptp4l.role = 'slave'\nphc2sys.steer = 'nic'",
         "line 14: 'steer' in [tuning.talker.phc2sys] would fight"},
        {withMqprio + "ptp4l = { role = 'slave', stamps = 'software' }\nphc2sys.steer = 'system'",
         "would fight ptp4l"},
        {head + "[devices.b]\nlocal = true\ninterface = 'eth0'\n[tuning.'talker, b']\nptp4l.role = "
                "'master'",
         "makes a second master"},
        {withMqprio + "other_irqs = '0,3-1'", "line 13: 'other_irqs' in [tuning.talker] has 3-1"},
        {withMqprio + "offloads = { '-x' = true }", "line 13: '-x'"}};
    for (const auto& each : cases) {
        CHECK_THROWS_WITH(parsePlan(each.first, "p.toml"), contains(each.second));
    }
}

TEST_CASE("tuning that would stop ssh is told from tuning that would not") {
    const auto threat = [](const std::string& text) {
        return threatToSsh(parsePlan(text, "p").cells.at(0).tuningOf("talker"), driverNamed(""))
            .value_or("none");
    };
    CHECK(threat(withMqprio + "etf = { queue = 0, delta = '1us' }") == "none");
    CHECK_THAT(threat(withMqprio + "etf = { queue = 3, delta = '1us' }"), contains("priority 0"));
    CHECK_THAT(threat(changed(withMqprio, "1, 0, 2]", "1, 2, 0, 2]") +
                      "etf = { queue = 0, delta = '1us' }"),
               contains("priority 4"));
    CHECK_THAT(threat(withMqprio + "speed = 100"), contains("speed"));
    CHECK_THAT(threat(changed(withMqprio, "mqprio = {",
                              "taprio = { schedule = { open = [0, 1], for = '1ms' },")),
               contains("never opens"));
}

TEST_CASE("a run notes which of its frames are due at a closed gate") {
    const auto noted = [](const std::string& timing) -> std::string {
        const std::string text = changed(
            changed(withMqprio, "period = \"1ms\"", "priority = 3\n" + timing), "mqprio = {",
            "taprio = { schedule = [{ open = [0], for = '200us' },"
            " { open = [1, 2], for = '800us' }],");
        Run run;
        reviewSetUp(parsePlan(text, {}).cells.at(0), run);
        return run.notices.empty() ? "" : run.notices[0].text;
    };
    CHECK(noted("period = '2ms'\noffset = '100us'").empty());
    CHECK_THAT(noted("period = '2ms'\noffset = '300us'"), contains("closed at its offset of 300"));
    CHECK_THAT(noted("period = '750us'\noffset = '100us'"),
               contains("not a multiple") && contains("75 %"));
    CHECK_THAT(noted("period = '500us'\noffset = '100us'"), contains("50 %"));
}

TEST_CASE("classes get their queues from the first that the driver has launch time on") {
    const Cell cell = shipped("etf-two-queues.toml").cells.at(0);
    for (const auto& [driver, first] :
         {std::pair("igb", 0), {"igc", 0}, {"st_gmac", 1}, {"other", 0}}) {
        const Tuning tuning = fitted(cell.tuningOf("talker"), driverNamed(driver));
        CHECK(plannedQdiscs(tuning).queuesOf(3) == std::vector{first});
        CHECK(plannedQdiscs(tuning).queuesOf(0) == std::vector{first + 2});
        CHECK(tuning.queues.at(1).queue == first + 1);
    }
}

TEST_CASE("ptp4l's log tells how far its master's time leads UTC") {
    SyncLog log(100);
    CHECK_FALSE(log.utcOffset().has_value());
    log.add("ptp4l[5.100]: updating UTC offset to 38\n", 0);
    CHECK(log.utcOffset() == 38);
    log.add("ptp4l[5.200]: foreign master not using PTP timescale\n", 0);
    CHECK(log.utcOffset() == 0);
}

TEST_CASE("qdiscs that do not suit the stream show in the plan alone") {
    const auto obstacle = [](const std::string& test, const std::string& etf) {
        const Cell cell =
            parsePlan(changed(withMqprio, "count = 10", "count = 10\npriority = 3\n" + test) + etf,
                      "p")
                .cells.at(0);
        return plannedQdiscs(cell.tuningOf("talker")).obstacle(cell.streams.at(0)).value_or("none");
    };
    CHECK(obstacle("", "") == "none");
    CHECK(obstacle("launch_time = true", "etf = { queue = 0, delta = '399us' }") == "none");
    CHECK_THAT(obstacle("launch_time = true", "etf = { queue = 0, delta = '400us' }"),
               contains("not below the margin"));
    CHECK_THAT(obstacle("launch_time = true", "etf = { queue = 1, delta = '1us' }"),
               contains("queue 0, which has no etf"));
    CHECK_THAT(obstacle("", "etf = { queue = 0, delta = '1us' }"), contains("has no launch time"));
}

TEST_CASE("any text passes through a shell as one word") {
    const std::string word = "it's $(echo x) `y` \\ \"z\" *\n;";
    CHECK(runProgram("sh", {"-c", shellText({"printf", "%s|", word, ""})}).out == word + "||");
}

TEST_CASE("a clock is locked after three quiet seconds, and a bad offset in the run loses that") {
    int second = 10;
    const auto line = [&](int offset, int state) {
        return "phc2sys[" + std::to_string(++second) + ".300]: eth0 sys offset " +
               std::to_string(offset) + " s" + std::to_string(state) + " freq  +10 delay   2000\n";
    };
    SyncLog log(100);
    // A servo that rings passes through the tolerance.
    for (const auto& [offset, state] : {std::pair(5, 0),
                                        {5, 1},
                                        {90, 2},
                                        {0, 2},
                                        {-90, 2},
                                        {-900, 2},
                                        {-20, 2},
                                        {7, 2},
                                        {8, 2}}) {
        log.add(line(offset, state), 0);
        CHECK_FALSE(log.locked());
    }
    const std::string last = line(9, 2);
    log.add(last.substr(0, 40), 0);
    CHECK_FALSE(log.locked());
    log.add(last.substr(40), 0);
    CHECK(log.locked());

    const auto track =
        std::make_shared<GrowingTrack>(TrackInfo{.columns = {"time", "offset", "state"}});
    log.record(track);
    log.add(line(-60, 2), 1);
    CHECK_FALSE(log.lostLock());
    log.add(line(-101, 2) + line(1, 2) + line(1, 2) + line(1, 2), 2);
    CHECK(log.lostLock());
    CHECK(log.worstOffset() == 101);
    CHECK(track->rowCount() == 5);
}
