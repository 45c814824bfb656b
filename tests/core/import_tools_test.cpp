// What the tools print when something went wrong, written here in their formats.
#include "tests/core/imported_text.h"
#include "tests/support/isochron_log.h"

#include <sstream>

using namespace takt;
using namespace takt::test;

namespace {

const std::string pingHeading = "PING 10.0.0.2 (10.0.0.2) 56(84) bytes of data.\n";

std::string replies(std::int64_t from, std::int64_t to, const char* time = "0.120 ms") {
    return linesFor(from, to, [=](std::int64_t n) {
        return fmt::format("64 bytes from 10.0.0.2: icmp_seq={} ttl=64 time={}", n % 65536, time);
    });
}

std::string pingSummary(std::int64_t sent, std::int64_t received) {
    return fmt::format("\n--- 10.0.0.2 ping statistics ---\n{} packets transmitted, {} received, "
                       "1.5% packet loss, time 9ms\nrtt min/avg/max/mdev = 0.1/0.2/0.3/0.1 ms\n",
                       sent, received);
}

std::string sockperfRun(const char* seconds = "1.000") {
    return fmt::format("sockperf: Starting test...\nsockperf: [Total Run] RunTime={} sec; Warm up "
                       "time=400 msec; SentMessages=1000; ReceivedMessages=1000\n",
                       seconds);
}

std::string sockperfServer(int number, int max, int reordered = 0, const char* kind = "latency") {
    return fmt::format(
        "sockperf: ========= Printing statistics for Server No: {}\n"
        "sockperf: [Valid Duration] RunTime=0.550 sec; SentMessages=550; ReceivedMessages=540\n"
        "sockperf: ====> avg-{}=6.000 (std-dev=1.000)\n"
        "sockperf: # dropped messages = 0; # duplicated messages = 0; # out-of-order messages = "
        "{}\n"
        "sockperf: Total {} observations; each percentile contains 5.40 observations\n"
        "sockperf: ---> <MAX> observation = {}.000\nsockperf: ---> <MIN> observation = 4.000\n",
        number, kind, reordered, 550 - reordered, max);
}

std::string cycles(std::int64_t count, std::int64_t every = 1, const char* after = "") {
    return "Thread 0 Interval: 1000\n" + linesFor(0, count - 1, [=](std::int64_t n) {
               return fmt::format("{:8}:{:8}:{:8}{}", 0, n * every + n % every, 5 + n % 7, after);
           });
}

std::string threadSummary(int count, int max) {
    return fmt::format("T: 0 (  812) P:80 I:1000 C:{:7} Min:      2 Act:    3 Avg:    4 Max:{:8}\n",
                       count, max);
}

struct Isochron {
    std::int64_t planned = 40;
    std::int64_t received = 40;
    std::int64_t hardwareReceived = 40;

    std::string log() const {
        std::vector<IsochronFrame> frames;
        for (std::int64_t id = 1; id <= 40; ++id) {
            frames.push_back(
                {.received = id <= received, .receivedInHardware = id <= hardwareReceived});
        }
        return isochronLog(frames, planned);
    }
};

} // namespace

TEST_CASE("ping's replies count after an outage of any length") {
    const std::int64_t outage = GENERATE(100, 33'000, 65'400, 65'530, 70'000, 140'000);
    CAPTURE(outage);
    const Run run =
        imported(pingHeading + replies(1, 200) + replies(201 + outage, 400 + outage, "9.00 ms") +
                 pingSummary(400 + outage, 400));
    CHECK(first(run).statistics.count == 400);
    CHECK(first(run).lost == outage);
    CHECK(first(run).duplicates == 0);
    CHECK(first(run).reordered == 0);
    CHECK(doubtsOf(run).empty());
}

TEST_CASE("ping's repeats, late replies and errors are told from an outage") {
    const Run run =
        imported(pingHeading + "ping: sendmsg: Network is unreachable\n" + replies(2, 4) +
                 replies(6, 300) + replies(5, 5, "2950 ms") + replies(7, 7, "2930 ms (DUP!)") +
                 "From 10.0.0.1 icmp_seq=301 Destination Host Unreachable\n" +
                 replies(302, 302, "1.00 ms (BAD CHECKSUM!)") + pingSummary(302, 299));
    CHECK(first(run).lost == 3);
    CHECK(first(run).duplicates == 1);
    CHECK(first(run).reordered == 1);
    CHECK(first(run).statistics.max == 2.95e9);
}

TEST_CASE("ping is read whatever stands before its lines") {
    const std::string prefix = GENERATE("12:00:{:02}: ", "[2026-01-05 12:00:{:02}] ",
                                        "Mon, 05 Jan 2026 12:00:{:02} +0100 - ", "17000000{:02} ");
    CAPTURE(prefix);
    std::istringstream lines(pingHeading + replies(3, 20) + pingSummary(25, 18));
    std::string text;
    int second = 0;
    for (std::string line; std::getline(lines, line);) {
        text += fmt::format(fmt::runtime(prefix), ++second) + line + "\n";
    }
    const Run run = imported(text);
    REQUIRE(run.measurements.size() == 1);
    CHECK(named(run, "ping 10.0.0.2").summary.lost == 7);
    CHECK(doubtsOf(run).empty());
}

TEST_CASE("ping's summary is read in any language") {
    const std::string summary =
        GENERATE("9 Pakete übertragen, 3 empfangen, +2 Fehler, 66,6667% Paketverlust, Zeit 8012ms",
                 "9 paquets transmis, 3 reçus, 66,6667 % paquets perdus, temps 8012 ms",
                 "已发送 9 个包， 已接收 3 个包, 66.6667% 包丢失, 耗时 8012 毫秒",
                 "9 packets transmitted, 3 packets received, 1 duplicates, 66% packet loss",
                 "    Pakete: Gesendet = 9, Empfangen = 3, Verloren = 6");
    CAPTURE(summary);
    const Run run = imported(pingHeading + replies(1, 2, "0,5 мс") + replies(3, 3, "0.7 毫秒") +
                             summary + "\n");
    CHECK(first(run).lost == 6);
    CHECK(first(run).statistics.max == 700'000);
    CHECK(doubtsOf(run).empty());
}

TEST_CASE("each run of ping is measured, and lines that are missing are a doubt") {
    const Run two = imported(pingHeading + replies(1, 5) + pingSummary(5, 5) + pingHeading +
                             "4 packets transmitted, 0 received, 100% packet loss, time 3ms\n");
    CHECK(named(two, "ping 10.0.0.2, run 2").summary.lost == 4);
    const Run headless = imported(replies(1, 5) + replies(1, 5, "80.0 ms"));
    CHECK(first(headless).statistics.max == 80e6);
    CHECK(first(headless).lost == 0);
    const Run tail = imported(replies(90, 100) + pingSummary(100, 100));
    CHECK(first(tail).lost == 0);
    CHECK(doubtsOf(tail) == "samples_missing");
    CHECK(imported(pingHeading + replies(1, 5) + pingSummary(5, 5) + pingHeading).state ==
          RunState::partial);
}

TEST_CASE("each run and server of sockperf's is a measurement") {
    const Run run = imported(sockperfRun() + sockperfServer(0, 9) + sockperfServer(1, 2500, 10) +
                             "sockperf: ========= Printing statistics for Server No: 2\n"
                             "sockperf: No valid observations found.\n" +
                             sockperfRun() + sockperfServer(0, 70, 0, "rtt"));
    CHECK(named(run, "sockperf, run 1, server 0").summary.statistics.max == 18'000);
    const Summary& second = named(run, "sockperf, run 1, server 1").summary;
    CHECK(second.statistics.max == 5e6);
    CHECK(second.statistics.count == 540);
    CHECK(second.frames == 550);
    CHECK(named(run, "sockperf, run 1, server 2").summary.lost == 550);
    CHECK(named(run, "sockperf, run 2").summary.statistics.max == 70'000);
    CHECK(doubtsOf(run).empty());
}

TEST_CASE("a sockperf that stalled, got no reply or was cut off is in doubt") {
    const std::string sound = sockperfRun() + sockperfServer(0, 9);
    CHECK(doubtsOf(imported(sockperfRun("10.000") + sockperfServer(0, 9))) == "replies_stopped");
    CHECK(doubtsOf(imported(sound + "sockperf: Starting test...\nsockperf: No messages were "
                                    "received from the server. Is the server down?\n")) ==
          "nothing_received");
    CHECK(doubtsOf(imported(sound + sockperfRun())) == "cut_file");
    CHECK(doubtsOf(imported(sound + sound.substr(0, sound.rfind("sockperf")))) == "cut_file");
    CHECK(doubtsOf(imported(sound + "----\npacket, txTime(sec), rxTime(sec), latency(usec)\n"
                                    "0, 2.000000000, 2.000010000, 5.000\n----\n")) == "cut_file");
}

TEST_CASE("cyclictest's verbose output gives samples only if it has every cycle") {
    const Run smi = imported(cycles(50, 1, "      12"));
    CHECK(first(smi).statistics.count == 50);
    CHECK(first(smi).statistics.max == 11'000);
    CHECK(doubtsOf(smi).empty());

    const Run maxima = imported(cycles(50, 10));
    CHECK(first(maxima).statistics == Statistics{.max = 11'000});
    CHECK(doubtsOf(maxima).empty());
    CHECK(first(imported(cycles(50, 10) + threadSummary(500, 11))).statistics.mean == 4000);
    CHECK(first(imported(cycles(50) + threadSummary(52, 900))).statistics.max == 900'000);
    CHECK(doubtsOf(imported(cycles(50) + "       0:      70:       5\n")) == "samples_missing");
}

TEST_CASE("a later run of cyclictest does not hide an earlier one") {
    const Run run =
        imported(threadSummary(10, 20) + threadSummary(100, 900) + threadSummary(100, 8));
    CHECK(named(run, "Thread 0, run 1").summary.statistics.max == 900'000);
    CHECK(named(run, "Thread 0, run 2").summary.statistics.max == 8000);
    CHECK(named(imported(cycles(20) + cycles(30)), "Thread 0, run 2").summary.frames == 30);
}

TEST_CASE("overflows begin where cyclictest's histogram ends, not after its last full bin") {
    const std::string text =
        "# Histogram  \n000002 000090 \n000005 000007 \n# Min Latencies: 00002 \n"
        "# Max Latencies: 00800 \n# Histogram Overflows: 00003 \n";
    const auto start = [](const Run& run) {
        return named(run, "Thread 0").recipeAs<Readings>()->overflowsFrom;
    };
    CHECK(start(imported("$ cyclictest -q -h 400\n" + text)) == 400'000);
    CHECK(start(imported(R"({"cmdline:": "cyclictest -qh400", "num_threads": 1, "thread": {"0": {
        "histogram": {"2": 90}, "cycles": 93, "min": 2, "avg": 9, "max": 800}}})")) == 400'000);
    const Run unsaid = imported(text);
    CHECK(start(unsaid) == 6000);
    CHECK(named(unsaid, "Thread 0").notices.at(0).code == "overflows_unplaced");
    CHECK(doubtsOf(unsaid).empty());
}

TEST_CASE("an HdrHistogram is whole only at its last percentile") {
    const std::string start =
        "Value Percentile TotalCount 1/(1-Percentile)\n\n10.0 0.500000 500 2.00\n";
    const std::string whole = start + "90.0 1.000000 1000 inf\n";
    for (const char* last : {"20.0 0.999990000000 999 100000.00\n",
                             "20.0 1.000000 999 2097152.00\n", "90.0 1.000000 10"}) {
        CAPTURE(last);
        CHECK(imported(start + last, {.unit = 1000}).state == RunState::partial);
    }
    const Run two = imported(whole + start + "700.0 1.000000 501\n", {.unit = 1000});
    CHECK(named(two, "HdrHistogram, run 2").summary.statistics.max == 700'000);
    CHECK(doubtsOf(two).empty());
}

TEST_CASE("isochron's loss does not depend on its timestamps") {
    CHECK(doubtsOf(imported(Isochron{}.log())).empty());
    const Run nothing = imported(Isochron{.received = 0}.log());
    CHECK(nothing.measurements.at(0).name == "Path delay");
    CHECK(first(nothing).lost == 40);
    const Run software = imported(Isochron{.received = 30, .hardwareReceived = 0}.log());
    CHECK(first(software).lost == 10);
    CHECK(first(software).statistics.max == 9000 + 1208 + 5000);
    CHECK(doubtsOf(software).empty());
    CHECK(doubtsOf(imported(Isochron{.hardwareReceived = 35}.log())) == "untimed_frames");
    CHECK(imported(Isochron{.planned = 90}.log()).state == RunState::partial);
}
