// Schedules as people paste them, and cbs's numbers.
#include "core/lab/tuning/credit.h"
#include "core/model/error.h"
#include "core/network/gates/schedule.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

TEST_CASE("a schedule reads alike however it was pasted") {
    const char* text = GENERATE(
        "taprio num_tc 3 map 2 2 1 0 2 2 2 2 2 2 2 2 2 2 2 2 queues 1@0 1@1 2@2 base-time 1000 "
        "sched-entry S 01 300000 sched-entry S 06 700000 clockid CLOCK_TAI",
        "me@board:~$ sudo tc qdisc replace dev eth0 parent root handle 100 taprio \\\r\n>   num_tc "
        "3 \\\r\n>   map 2 2 1 0 2 2 2 2 2 2 2 2 2 2 2 2 \\\r\n"
        ">   queues 1@0 1@1 2@2 base\u2011time 1000 \\\r\n>   sched-entry S 0x1 300000 \\\r\n>   "
        "sched-entry\u00a0S 6 700000 flags 0x2\r\nme@board:~$ ",
        "#!/bin/sh\n# tc qdisc add dev eth0 root taprio num_tc 1 sched-entry S 1 5\nip link set "
        "eth0 up\ntc qdisc add dev \"$IF\" root taprio num_tc "
        "3 \\\n map 2 2 1 0 2 2 2 2 2 2 2 2 2 2 2 2 queues 1@0 1@1 2@2 \\\n"
        " base-time 1000 sched-entry S 01 300000 sched-entry S 06 700000 # one cycle\necho done\n",
        "# tc -s qdisc show dev eth0\nqdisc taprio 100: root refcnt 9 tc 3 map 2 2 1 0 2 2 2 2 2 2 "
        "2 2 2 2 2 2\n"
        "queues offset 0 count 1 offset 1 count 1 offset 2 count 2\nclockid TAI\tbase-time 1000 "
        "cycle-time 1000000 cycle-time-extension 0\n"
        "\tindex 0 cmd S gatemask 0x1 interval 300000\n\tindex 1 cmd S gatemask 0x6 interval "
        "700000\n\n Sent 0 bytes 0 pkt (dropped 0, overlimits 0 requeues 0)\n"
        " backlog 0b 0p requeues 0\nqdisc pfifo 0: parent 100:4 limit 1000p\n");
    CAPTURE(text);
    const GateSchedule schedule = parseSchedule(text);

    CHECK(std::tuple(schedule.classes, schedule.base, schedule.cycle) ==
          std::tuple(3, 1000, 1'000'000));
    CHECK(schedule.classOfPriority[3] == 0);
    CHECK(schedule.classOfPriority[15] == 2);
    CHECK(windowsOf(schedule.entries, schedule.cycle, 2).windows() ==
          std::vector<GateWindows::Window>{{300'000, 1'000'000}});
}

TEST_CASE("a wrong schedule names the word") {
    const auto [text, named] = GENERATE(
        std::pair("taprio num_tc 2 map 0 1 base_time 0 sched-entry S 01 5000", "'base_time'"),
        std::pair("taprio num_tc 2 map 0 1 sched-entry S 0g 5000", "'0g'"),
        std::pair("taprio num_tc 2 map 0 1 sched-entry S 01 300us", "'300us'"),
        std::pair("taprio num_tc 2 map 0 1 sched-entry S 01 $OPEN", "'$OPEN'"),
        std::pair("taprio num_tc 2 map 0 2 sched-entry S 01 5000", "'num_tc' is 2"),
        std::pair("taprio num_tc 2 map 0 1 sched-entry S 01", "'sched-entry'"),
        std::pair("taprio num_tc 2 map 0 1", "'sched-entry'"),
        std::pair("cbs idleslope 20000 sendslope -980000", "'hicredit'"),
        std::pair("qdisc fq_codel 0: root refcnt 2", "no taprio"));
    CHECK_THROWS_WITH(parseSchedule(text), contains(named));
}

TEST_CASE("cbs's numbers follow from a bandwidth and a frame, as in 802.1Q's annex L") {
    const auto queues = lab::withCredits(
        {{.queue = 0, .settings = lab::Cbs{.idleSlopeKbit = 20'000, .frameBytes = 1480}},
         {.queue = 1, .settings = lab::Cbs{.idleSlopeKbit = 200'000, .frameBytes = 980}}},
        1'000'000'000);
    const auto numbers = [&](std::size_t queue) {
        const auto& cbs = std::get<lab::Cbs>(queues[queue].settings);
        return std::tuple(cbs.sendSlopeKbit, cbs.highCreditBytes, cbs.lowCreditBytes);
    };
    // 1,542 × 0.02, and 1,500 × 0.98
    CHECK(numbers(0) == std::tuple(-980'000, 31, -1470));
    // 0.2 × (1,542 ÷ 0.98 + 1,500), and 1,000 × 0.8
    CHECK(numbers(1) == std::tuple(-800'000, 615, -800));
}
