// Generated logs in the forms that linuxptp's daemons print.
#include "tests/tsn/answers.h"

#include <fmt/core.h>

using namespace takt::test;

TEST_CASE_METHOD(Takt, "ptp4l's log reads alike from a terminal, the journal and syslog") {
    const char* form =
        GENERATE("ptp4l[{0}.250]: {1}\n", "Jan 02 10:00:00 board ptp4l[987]: [{0}.250] {1}\r\n",
                 "2027-01-02T10:00:00+0100 board ptp4l[987]: ptp4l[{0}.250]: {1}\n",
                 "Jan  2 10:00:00 board ptp4l: [{0}.250] {1}\n");
    std::string log;
    int seconds = 100;
    for (const char* line : {"port 1 (eth0): LISTENING to UNCALIBRATED on RS_SLAVE",
                             "selected best master clock 001b21.fffe.123456",
                             "master offset  -90000000 s0 freq      +0 path delay       400",
                             "master offset  -90000100 s1 freq   -1200 path delay       400",
                             "master offset        -31 s2 freq   -1231 path delay       410",
                             "master offset         12 s2 freq   -1190 path delay       420",
                             "timed out while polling for tx timestamp",
                             "port 1 (eth0): SLAVE to FAULTY on FAULT_DETECTED (FT_UNSPECIFIED)",
                             "master offset     700000 s0 freq   -1190 path delay       420",
                             "master offset          5 s2 freq   -1190 path delay       415"}) {
        log += fmt::format(fmt::runtime(form), seconds++, line);
    }
    const Json run = json({"analyze", file("ptp4l.log", log)});

    CHECK(measurementOf(run, "ptp_offset")["stats_ns"]["count"] == 3);
    checkRange(measurementOf(run, "ptp_offset"), -31, 12, 0);
    checkRange(measurementOf(run, "path_delay"), 410, 420, 0);
    CHECK(hasNotice(run, "servo_unlocked"));
    CHECK(fieldsOf(run["events"], {"kind"}) ==
          Json::parse(R"([["port_state"], ["grandmaster"], ["servo_state"], ["servo_state"],
        ["send_timestamp"], ["port_state"], ["servo_state"], ["servo_state"]])"));
    CHECK(run["events"][5]["text"] == "port 1 goes from SLAVE to FAULTY");
}

TEST_CASE_METHOD(
    Takt, "each clock of phc2sys and ts2phc is a measurement, and summaries say what they lack") {
    std::string log;
    for (int n = 1; n <= 5; ++n) {
        log += fmt::format("phc2sys[{0}.1]: CLOCK_REALTIME phc offset {0} s2 freq -5 delay 1500\n"
                           "phc2sys[{0}.2]: eth1 sys offset -{0}0 s2 freq -5 delay 1500\n"
                           "ts2phc[{0}.3]: /dev/ptp2 offset {0}00 s2 freq +3\n"
                           "ptp4l[{0}.4]: rms 3 max {0}000 freq -12 +/- 4 delay 700 +/- 1\n",
                           n);
    }
    json({"import", file("all.log", log)});
    const Json shown = json({"show", "1"});

    REQUIRE(those(shown["measurements"], "metric", "ptp_offset").size() == 4);
    checkRange(measurementOf(shown, "ptp_offset", 1), -50, -10, 0);
    checkRange(measurementOf(shown, "ptp_offset", 2), 100, 500, 0);
    checkRange(measurementOf(shown, "ptp_offset", 3), 1000, 5000, 0);
    CHECK(those(shown["measurements"], "metric", "path_delay").size() == 1);
    CHECK(hasNotice(shown, "summaries_only"));
    CHECK(run({"stability", "1", "--measurement", "3"}).status == 2);
}

TEST_CASE_METHOD(Takt, "a log in which nothing locked gives its events, and no offsets") {
    const Json run =
        json({"analyze",
              file("ptp4l.log", "ptp4l[5.000]: port 1: INITIALIZING to LISTENING on INIT_COMPLETE\n"
                                "ptp4l[6.000]: master offset 99 s0 freq +0 path delay 0\n")});
    CHECK(run["measurements"].empty());
    CHECK(run["events"].size() == 1);
    CHECK(hasNotice(run, "never_locked"));
}

TEST_CASE_METHOD(
    Takt, "a lost master or a hole in the offsets is no pass, and two processes are two clocks") {
    const auto locked = [](int from, int process = 7) {
        std::string lines;
        for (int n = from; n < from + 30; ++n) {
            lines += fmt::format("Jan 02 10:00:00 board ptp4l[{}]: [{}.000] master offset {} s2 "
                                 "freq +0 path delay 500\n",
                                 process, n, process);
        }
        return lines;
    };
    const auto [rest, status] = GENERATE_COPY(
        std::pair(locked(31), 0), std::pair(locked(600), 4),
        std::pair(
            std::string(
                "ptp4l[35.000]: port 1: SLAVE to LISTENING on ANNOUNCE_RECEIPT_TIMEOUT_EXPIRES\n"),
            4));
    json({"import", file("a.log", locked(1) + rest)});
    CHECK(run({"check", "1", "--limit", "abs_max<=1us"}).status == status);
    checkRange(
        measurementOf(json({"analyze", file("b.log", locked(1) + locked(31, 8))}), "ptp_offset", 1),
        8, 8, 0);
}
