// Generated output of rtla, RTC-Testbench, a logic analyser and Wireshark, and pairs of logs.
#include "core/import/delay.h"
#include "core/import/preview.h"
#include "core/model/units.h"
#include "tests/core/imported_text.h"

using namespace takt;
using namespace takt::test;

namespace {

const std::string timerlatRows = "Index   IRQ-000   Thr-000   IRQ-002   Thr-002\n"
                                 "1            90         0       100         0 \n"
                                 "4            10        98         0       100 \n"
                                 "9             0         1         0         0 \n";
const std::string timerlatEnd = "over:         0         1         0         0 \n"
                                "count:      100       100       100       100 \n"
                                "min:          1         4         1         4 \n"
                                "avg:          1         7         1         4 \n"
                                "max:          4       310         1         4 \n";

Run delayOfLogs(const std::string& sent, const std::string& received) {
    const TempDir folder;
    writeFile(folder / "sent", sent);
    writeFile(folder / "received", received);
    return measureDelay(folder / "sent", folder / "received", {.unit = 1}, {}).data.run;
}

std::int64_t loggedAt(std::int64_t n) {
    return 1'798'156'800'000'000'001 + n * 1'000'000 + n * n % 7;
}

} // namespace

TEST_CASE("rtla's histogram gives each CPU's thread, and a cut one is partial") {
    const std::string head = "# RTLA timerlat histogram\n# Time unit is microseconds (us)\n";
    const Run run = imported(head + timerlatRows + timerlatEnd + "ALL: IRQ Thr\nmax: 1 2 3 4\n");
    CHECK(doubtsOf(run).empty());
    CHECK(run.measurements.size() == 3);
    const Statistics& all = named(run, "All threads").summary.statistics;
    CHECK(std::tuple(all.count, all.min, all.max) == std::tuple(200, 4000, 310'000));
    CHECK(named(run, "Thread on CPU 2").summary.statistics.max == 4000);
    CHECK(named(run, "Thread on CPU 0").summary.overflows == 1);

    CHECK(imported(head + timerlatRows).state == RunState::partial);
    CHECK(imported(head + timerlatRows + timerlatEnd.substr(0, 150)).state == RunState::partial);
    CHECK_THROWS_WITH(imported(timerlatRows + timerlatEnd), contains("--unit"));
    CHECK(first(imported(timerlatRows + timerlatEnd, {.unit = 1})).statistics.max == 310);
    CHECK(first(imported("# Time unit is nanoseconds (ns)\n" + timerlatRows + timerlatEnd))
              .statistics.max == 310);
}

TEST_CASE("RTC-Testbench's histogram gives each class that was used") {
    const std::string rows =
        "Testbench: Version 5.5\nTestbench RTT Histogram: TsnHigh TsnLow Rtc\n"
        "00001786: 00000009  00000000  00000001\n00001950: 00000001  00000000  00000000\n";
    const Run run = imported(rows + "Overflow: 00000000  00000000  00000002\nUnderflow: 0 0 0\n");
    CHECK(doubtsOf(run).empty());
    REQUIRE(run.measurements.size() == 2);
    const Statistics& high = named(run, "TsnHigh").summary.statistics;
    CHECK(std::tuple(high.count, high.min, high.max) == std::tuple(10, 1'786'000, 1'950'000));
    const Summary& overflowed = named(run, "Rtc").summary;
    CHECK(overflowed.statistics.count == 3);
    CHECK_FALSE(overflowed.statistics.max);
    CHECK(imported(rows).state == RunState::partial);
    CHECK(doubtsOf(imported(rows + "Overflow: 0 0 0\nUnderflow: 4 0 0\n")) == "samples_missing");
}

TEST_CASE("a logic analyser's edges are frames, and its first and last rows are none") {
    const std::string pulses =
        "Time [s],Pin\n-0.000500000,1\n" + linesFor(0, 29, [](auto n) {
            return fmt::format("0.{:09},0\n0.{:09},1", n * 1'000'000 + (n == 20 ? 50 : 0),
                               n * 1'000'000 + 9000);
        });
    const Run run = imported(pulses + "0.029700000,1\n");
    REQUIRE(run.measurements.size() == 2);
    CHECK(run.measurements[0].name == "Pin, falling edges");
    CHECK(std::tuple(first(run).frames, first(run).statistics.min, first(run).statistics.max) ==
          std::tuple(30, -50, 50));
    CHECK(run.measurements[1].summary.statistics.range == 0);
    CHECK(doubtsOf(imported(pulses + "0.900000000,1\n")) == "stopped_early");
}

TEST_CASE("a tap's port in Wireshark's CSV tells streams apart") {
    const auto table = [](const std::string& heading) {
        return imported("No.,Time," + heading + ",Source,Destination,Protocol\n" +
                        linesFor(0, 59, [](auto n) {
                            return fmt::format("{},0.{:06},{},a,b,PNIO", n + 1,
                                               n / 2 * 1000 + n % 2 * 300, 1 + n % 2 * 2);
                        }));
    };
    const Run run = table("Reception Port");
    for (const char* name : {"PNIO a > b on port 1", "PNIO a > b on port 3"}) {
        CHECK(std::tuple(named(run, name).summary.frames,
                         named(run, name).summary.statistics.range) == std::tuple(30, 0));
    }
    CHECK(table("Src Port").measurements.size() < 2);
}

TEST_CASE("two logs of times give a delay, or a refusal if their rows cannot be paired") {
    const auto bare = [](std::int64_t count, std::int64_t delay) {
        return linesFor(1, count, [=](auto n) {
            return std::to_string(loggedAt(n) + delay * (n == 7 ? 2 : 1));
        });
    };
    const Statistics inOrder = first(delayOfLogs(bare(40, 0), bare(40, 901))).statistics;
    CHECK(std::tuple(inOrder.count, inOrder.min, inOrder.max) == std::tuple(40, 901, 1802));
    CHECK_THROWS_WITH(delayOfLogs(bare(40, 0), bare(39, 901)),
                      contains("cannot be paired in order"));

    const auto numbered = [](std::int64_t from, std::int64_t to, std::int64_t delay) {
        return linesFor(from, to,
                        [=](auto n) { return fmt::format("{},{}", n, loggedAt(n) + delay); });
    };
    const std::string head = "seq,time\n";
    const Summary lossy = first(
        delayOfLogs(head + numbered(1, 40, 0), head + numbered(1, 20, 33) + numbered(24, 39, 33)));
    CHECK(std::tuple(lossy.frames, lossy.lost, lossy.statistics.max) == std::tuple(40, 4, 33));
    CHECK_THROWS_WITH(delayOfLogs(head + numbered(1, 400, 0) + numbered(400, 400, 5),
                                  head + numbered(1, 400, 33)),
                      contains("400 twice"));
}

TEST_CASE("a timer's ticks are read exactly, also where it wraps") {
    const int bits = GENERATE(24, 32, 62);
    const std::int64_t direction = GENERATE(1, -1);
    // 1 ms at 80 MHz, and one frame two ticks late.
    const std::string log =
        "TIM2_CCR1\n" + linesFor(0, 999, [&](std::int64_t n) {
            return std::to_string((4'290'000'000 + direction * (n * 80'000 + (n == 500 ? 2 : 0))) %
                                  (std::int64_t{1} << bits));
        });
    const Run run = imported(log, {.tickNs = parsePeriod("80MHz")});
    CHECK(doubtsOf(run).empty());
    CHECK(std::tuple(first(run).periodNs, first(run).statistics.min, first(run).statistics.max) ==
          std::tuple(1e6, -25, 25));
    CHECK_THROWS_WITH(imported(log, {.timeColumn = "1"}), contains("--tick"));
}

TEST_CASE("latencies may be ticks too, and a fraction of one is refused") {
    const ImportOptions options{.tickNs = parsePeriod("2.5GHz", 0.01)};
    CHECK(first(imported("time_s,rtt\n1,2500\n2,5000\n", options)).statistics.max == 2000);
    CHECK_THROWS_WITH(imported("time_s,rtt\n1,2500\n2,5000.5\n", options),
                      contains("whole number of ticks"));
}

TEST_CASE("a summary of ptp4l's that is cut inside its maximum is not measured") {
    const Run run = imported("ptp4l[1.000]: rms 3 max 8 freq -12 +/- 4\n"
                             "ptp4l[2.000]: rms 3 max 9 freq -12 +/- 4\n"
                             "ptp4l[3.000]: rms 9000 max 1");
    CHECK(run.state == RunState::partial);
    CHECK(first(run).statistics.count == 2);
}

TEST_CASE("a logic analyser's export is previewed as it is imported") {
    const std::string rows =
        linesFor(1, 40, [](auto n) { return fmt::format("0.{:03},{}", n, n % 2); });
    const TempDir folder;
    writeFile(folder / "timed", "Time [s],Pin\n" + rows);
    CHECK(previewFile(folder / "timed", {}).rows.size() == 2);
    writeFile(folder / "unitless", "Time,Pin\n" + rows);
    CHECK_THAT(previewFile(folder / "unitless", {}).problem.value_or(""), contains("--time-unit"));
}
