// What a limit judges in a whole run, and what keeps it from passing.
#include "core/import/delay.h"
#include "core/import/import_file.h"
#include "core/import/measure_again.h"
#include "core/measure/measure.h"
#include "core/monitor/history.h"
#include "core/tables/verdict_text.h"
#include "core/workbench/check.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace takt;
using namespace takt::test;
using Result = Verdict::Result;

namespace {

struct Files {
    std::string capture(Records records) {
        std::ranges::stable_sort(records, {}, &Record::time);
        return file(pcapFile(records));
    }
    std::string file(const std::string& bytes) {
        std::string path = folder / std::to_string(++count);
        writeFile(path, bytes);
        return path;
    }
    RunData read(const Records& records, const ImportOptions& options = {}) {
        return importFile(capture(records), options, {});
    }

    TempDir folder;
    int count = 0;
};

Records rtpStream(std::uint16_t port, std::int64_t count, Nanos period = millisecond,
                  Nanos offset = 0) {
    Records records;
    for (std::int64_t n = 0; n < count; ++n) {
        records.push_back({today + n * period + offset, udpFrame(port, rtpPayload(port, n))});
    }
    return records;
}

/// Late by up to 9 ms.
Records chatter(const std::string& frame, std::int64_t count, Nanos period) {
    Records records;
    for (std::int64_t n = 0; n < count; ++n) {
        records.push_back({today + n * period + n * n % 10 * millisecond, frame});
    }
    return records;
}

Records operator+(Records one, const Records& other) {
    one.insert(one.end(), other.begin(), other.end());
    return one;
}

Run limited(Run run, const std::vector<std::string>& texts,
            const std::optional<std::string>& measurement = {},
            const std::optional<Run>& baseline = {}) {
    run.limits = limitsFor(run, texts, measurement, baseline);
    return run;
}

Verdict judged(const Run& run, const std::vector<std::string>& texts,
               const std::optional<std::string>& measurement = {}) {
    return verdictOf(limited(run, texts, measurement)).value();
}

const std::vector<std::string> usual{"abs_max<=50us", "lost<=0"};

} // namespace

TEST_CASE_METHOD(Files, "a limit judges a second stream, and every form of the verdict names it") {
    Records second = rtpStream(6000, 1500, 2 * millisecond);
    second[700].time += 400'000;
    const Run run = limited(read(rtpStream(5004, 3000) + second).run, usual);
    const Verdict verdict = verdictOf(run).value();
    const std::string name = run.measurements.at(1).name;
    CHECK(verdict.result == Result::fail);
    CHECK(verdict.reasons() ==
          std::vector<std::string>{name + ": abs_max is 400 µs, above the limit of 50 µs."});
    CHECK_THAT(verdictWords(verdict), contains("Judged " + run.measurements[0].name + "; " + name));
    CHECK_THAT(junitXml({&run, 1}), contains("failures=\"1\"") && contains(":6000"));
    const History history{.name = "w", .to = historySpans()[0].second, .latest = run};
    CHECK_THAT(prometheusText({&history, 1}),
               contains("measurement=\"" + name + "\",limit=\"abs_max<=50us\"} 2"));

    // Each stream has its own baseline, or a run would fail against itself.
    CHECK(verdictOf(limited(run, {"abs_max<=baseline"}, {}, run))->result == Result::pass);
}

TEST_CASE_METHOD(Files, "services are left out by name, unless they are named or all there is") {
    const Records lldp =
        chatter(ethernetFrame(0x88CC, std::string(46, '\0')), 100, 50 * millisecond);
    const Records beacon = chatter(udpFrame(9999, "hello"), 24, 200 * millisecond);
    const Records rare = chatter(udpFrame(9998, "hello"), 3, 200 * millisecond);
    const Run run = read(rtpStream(5004, 5000) + lldp + beacon + rare).run;
    REQUIRE(run.measurements.size() == 3);
    CHECK(run.measurements[1].role == Role::service);
    CHECK(run.measurements[2].role == Role::service);
    const Verdict verdict = judged(run, usual);
    CHECK(verdict.result == Result::pass);
    CHECK_THAT(scopeWords(verdict), contains("2 services (LLDP") && contains(":9999") &&
                                        contains("1 stream without a measurement (UDP"));
    CHECK(judged(run, usual, "LLDP").result == Result::fail);
    CHECK(judged(read(lldp).run, usual).result == Result::fail);

    const Run given = read(rtpStream(5004, 5000) + lldp + beacon + rare, {.periodNs = 1e6}).run;
    CHECK(judged(given, usual).result == Result::pass);
}

TEST_CASE_METHOD(Files, "a stream that stops is a doubt that a limit or a span settles") {
    const Records end = {{today + 60'000 * millisecond, udpFrame(1, "end")}};
    ImportOptions options;
    options.filter = GENERATE(std::optional<std::string>(), "udp port 5004 or udp port 6000");
    RunData data = read(rtpStream(5004, 2000) + rtpStream(6000, 1998) + end, options);
    const Verdict verdict = judged(data.run, usual);
    CHECK(verdict.result == Result::inconclusive);
    REQUIRE(verdict.doubts.size() == 1);
    CHECK_THAT(verdict.doubts[0].text, contains("broke down at 1.999 s") &&
                                           contains("1 more stream stop") &&
                                           contains("58 s before"));
    CHECK(allWarnings(data.run) == textsOf(verdict.doubts));
    CHECK(judged(data.run, {"abs_max<=50us", "frames>=1998"}).result == Result::pass);
    CHECK(judged(data.run, {"abs_max<=50us", "frames<=5000"}).result == Result::inconclusive);

    for (Measurement& each : data.run.measurements) {
        readjust(data.tracks, each, {.until = 1500 * millisecond});
    }
    CHECK(data.run.measurements[0].summary.frames == 1501);
    CHECK(judged(data.run, usual).result == Result::pass);
    CHECK_THAT(runLabel(data.run), contains("only until 1.5 s"));
}

TEST_CASE_METHOD(Files, "a late start is no doubt, and a restart is one unless a limit allows it") {
    const Records start = {{today - 60'000 * millisecond, udpFrame(1, "start")}};
    CHECK(judged(read(start + rtpStream(5004, 2000)).run, usual).result == Result::pass);
    const Run run =
        read(rtpStream(5004, 1000) + rtpStream(5004, 1000, millisecond, 1000 * millisecond)).run;
    CHECK_THAT(judged(run, usual).reasons().at(0), contains("restarts<=1"));
    CHECK(judged(run, {"abs_max<=50us", "restarts<=1"}).result == Result::pass);
    CHECK(judged(run, {"restarts<=0"}).result == Result::fail);
}

TEST_CASE_METHOD(Files, "without a counter, no loss is proved only where there is no gap") {
    Records plain = rtpStream(9000, 1000);
    std::ranges::for_each(plain, [](Record& each) { each.bytes = udpFrame(9000, "same"); });
    CHECK(judged(read(plain).run, {"lost<=0"}).result == Result::pass);
    plain.erase(plain.begin() + 500);
    CHECK(judged(read(plain).run, {"lost<=0"}).result == Result::inconclusive);
    CHECK(judged(read(plain).run, {"lost<=1"}).result == Result::pass);
}

TEST_CASE_METHOD(Files,
                 "a clock that steps back or stands still is a doubt, and a shuffle is none") {
    Records records = rtpStream(5004, 2000);
    std::swap(records[10], records[11]);
    const auto verdict = [&] {
        return judged(importFile(file(pcapFile(records)), {}, {}).run,
                      {"max<=1s", "lost<=100%", "reordered<=100%", "restarts<=100%"});
    };
    CHECK(verdict().result == Result::pass);
    for (Record& each : std::span(records).subspan(1000)) {
        each.time -= 500'300'000;
    }
    CHECK(verdict().result == Result::inconclusive);
    CHECK(verdict().doubts.at(0).code == "clock_stepped");
    std::ranges::for_each(records, [](Record& each) { each.time = today; });
    CHECK(verdict().doubts.at(0).code == "frozen_timestamps");
}

TEST_CASE_METHOD(Files, "our probe's frames keep their declared period, however they leave") {
    const Summary batched =
        read(probeRecords(800, [](std::int64_t n) { return (7 - n % 8) * (millisecond - 1000); }))
            .run.measurements.at(0)
            .summary;
    CHECK(batched.cycles.value().periodSource == PeriodSource::declared);
    CHECK(batched.periodNs == 1e6);
    CHECK(batched.cycles.value().framesPerCycle == 1);
    CHECK(batched.statistics.max == 6'993'000);

    const Records all = probeRecords(800, [](std::int64_t) { return 0; });
    Records half;
    for (std::size_t n = 0; n < all.size(); n += 2) {
        half.push_back(all[n]);
    }
    const Summary halved = read(half).run.measurements.at(0).summary;
    CHECK(halved.periodNs == 1e6);
    CHECK(halved.lost == 399);
    CHECK(halved.statistics.range == 0);
}

TEST_CASE_METHOD(Files,
                 "in a delay, a cyclic stream that never arrives is a doubt, and a load is none") {
    const Records arp = chatter(ethernetFrame(0x0806, std::string(46, '\0')), 20, 50 * millisecond);
    const std::string later = capture(rtpStream(5004, 1000, millisecond, 5000));
    const auto run = [&](const Records& sent) {
        return measureDelay(capture(sent), later, {}, {}).data.run;
    };
    const std::vector<std::string> limits{"max<=50us", "lost<=0"};
    CHECK(judged(run(rtpStream(5004, 1000) + arp), limits).result == Result::pass);
    Records iperf = rtpStream(5201, 3000, 300'000);
    for (std::uint64_t n = 0; Record & each : iperf) {
        const auto micros = std::uint64_t(each.time / 1000);
        each.bytes =
            udpFrame(5201, bytesOf(micros / 1'000'000, 4) + bytesOf(micros % 1'000'000, 4) +
                               bytesOf(++n, 4) + std::string(100, 'x'));
    }
    CHECK(judged(run(rtpStream(5004, 1000) + iperf), limits).result == Result::pass);
    const Run dropped = run(rtpStream(5004, 1000) + rtpStream(6000, 500, 2 * millisecond));
    CHECK(judged(dropped, limits).result == Result::inconclusive);
    CHECK_THAT(judged(dropped, limits).reasons().at(0),
               contains(":6000") && contains("never arrives"));
    CHECK(judged(dropped, limits, ":5004").result == Result::pass);

    const Records end = {{today + 3000 * millisecond, udpFrame(1, "end")}};
    CHECK(judged(run(rtpStream(5004, 1000) + end), limits).doubts.at(0).code == "stopped_early");
}

TEST_CASE_METHOD(Files, "a doubt belongs to its measurement, and outlasts measuring again") {
    std::string table = "time_s,rtt_us,one_way_delay_us\n";
    for (int row = 0; row < 100; ++row) {
        table += std::to_string(row) + ",100," + (row == 50 ? "-199000\n" : "40\n");
    }
    RunData data = importFile(file(table), {}, {});
    REQUIRE(data.run.measurements.size() == 2);
    CHECK(judged(data.run, {"max<=1ms"}).result == Result::pass);
    CHECK(judged(data.run, {"max<=1ms"}, "1").doubts.at(0).code == "clocks_differ");

    Measurement& trip = data.run.measurements[0];
    trip.notices.push_back(doubt("histogram_altered", "Only its reader saw this."));
    trip.analysisVersion = 0;
    REQUIRE(isStale(data.run));
    measureAgain(data);
    CHECK_FALSE(isStale(data.run));
    CHECK(judged(data.run, {"max<=1ms"}).reasons() ==
          std::vector<std::string>{"Only its reader saw this."});
}

TEST_CASE_METHOD(Files, "a wake-up test leads with all its threads together") {
    const std::string text = GENERATE(
        std::string(
            "T: 0 ( 11) P:80 I:1000 C:      3 Min:      2 Act:    3 Avg:    4 Max:      45\n"
            "T: 1 ( 12) P:80 I:1000 C:      3 Min:      1 Act:    3 Avg:    6 Max:     143\n"),
        "# Histogram\n000001 000000\t000002\n000002 000002\t000000\n000045 000001\t000000\n"
        "# Total: 000000003 000000002\n# Min Latencies: 00002 00001\n# Avg Latencies: 00016 00048\n"
        "# Max Latencies: 00045 00143\n# Histogram Overflows: 00000 00001\n",
        "Thread 0 Interval: 1000\nThread 1 Interval: 1000\n       0:       0:       2\n"
        "       1:       0:       1\n       0:       1:      45\n       1:       1:     143\n"
        "       0:       2:       2\n       1:       2:       1\n");
    CAPTURE(text);
    RunData data = importFile(file(text), {}, {});
    const std::vector<Measurement> all = data.run.measurements;
    REQUIRE(all.size() == 3);
    CHECK(all[0].name == "All threads");
    CHECK(all[0].summary.statistics.count == 6);
    CHECK(all[0].summary.statistics.min == 1000);
    CHECK(all[0].summary.statistics.max == 143'000);
    CHECK_THAT(verdictWords(judged(data.run, {"max<=100us"})), contains("Thread 1: max is 143 µs"));

    data.run.measurements.erase(data.run.measurements.begin());
    std::ranges::for_each(data.run.measurements,
                          [](Measurement& each) { each.analysisVersion = 1; });
    measureAgain(data);
    CHECK(data.run.measurements.at(0).summary == all[0].summary);
}

TEST_CASE_METHOD(Files, "real-time data that cannot be measured is a doubt") {
    Records chaotic = rtpStream(6000, 300);
    for (std::size_t n = 1; n < chaotic.size(); ++n) {
        chaotic[n].time = chaotic[n - 1].time + Nanos(1 + n * n * n % 97) * Nanos(n % 40) * 3000;
    }
    const Run run = read(rtpStream(5004, 2000) + chaotic).run;
    CHECK(judged(run, usual).doubts.at(0).code == "no_cycle");
    CHECK(judged(run, usual, "0").result == Result::pass);

    const Verdict died = judged(read(rtpStream(5004, 2000) + rtpStream(6000, 8)).run, usual);
    CHECK_THAT(died.reasons().at(0), contains("stops at 7 ms, after only 8 frames"));
    const Records slow = rtpStream(6000, 8, 250 * millisecond);
    CHECK(judged(read(rtpStream(5004, 2000) + slow).run, usual).result == Result::pass);
}

TEST_CASE_METHOD(Files, "a burst's late tail is a doubt, and its lost start is no delay") {
    Records bursts = rtpStream(5004, 800);
    for (std::int64_t n = 0; Record & each : bursts) {
        each.time = today + n / 4 * 10 * millisecond + n % 4 * 100'000;
        ++n;
    }
    bursts.erase(bursts.begin() + 200);
    const std::vector<std::string> limits{"abs_max<=50us", "lost<=1"};
    CHECK(judged(read(bursts).run, limits).result == Result::pass);
    bursts[402].time += 3 * millisecond;
    const Run run = read(bursts).run;
    CHECK_THAT(judged(run, limits).reasons().at(0),
               contains("3 ms longer") && contains("longest_burst<=3300000ns"));
    CHECK(judged(run, {"abs_max<=50us", "lost<=1", "longest_burst<=3300000ns"}).result ==
          Result::pass);
}

TEST_CASE_METHOD(Files, "TCP is a load and RTCP a service, however steady they are") {
    std::string segment = udpFrame(5201, std::string(4, '\0') + "\x50" + std::string(100, '\0'));
    segment[23] = 6;
    Records tcp = rtpStream(1, 5000, 123'000);
    std::ranges::for_each(tcp, [&](Record& each) { each.bytes = segment; });
    const Records rtcp = chatter(udpFrame(5005, bytesOf(0x80C80006, 4) + std::string(24, 'x')), 20,
                                 100 * millisecond);
    Records control = rtpStream(1, 100, 20 * millisecond);
    std::ranges::for_each(control, [](Record& each) { each.bytes = udpFrame(9000, "same"); });
    const Run run = read(tcp + rtcp + control).run;
    REQUIRE(run.measurements.size() == 3);
    CHECK_THAT(run.measurements[0].name, contains(":9000"));
    CHECK(run.measurements[1].role == Role::load);
    CHECK_THAT(run.measurements[2].name, contains("RTCP"));
    CHECK(judged(run, usual).result == Result::pass);
}

TEST_CASE_METHOD(Files, "a period that was given leaves another stream the one that it declares") {
    Records records = rtpStream(1, 500, 4 * millisecond);
    for (std::uint64_t n = 0; Record & each : records) {
        each.bytes = ethernetFrame(0x8892, bytesOf(0x8001, 2) + std::string(40, '\0') +
                                               bytesOf(128 * n++, 2) + bytesOf(0x3500, 2));
    }
    const ImportOptions given{.periodNs = 1e6};
    CHECK(judged(read(records + rtpStream(5004, 2000), given).run, usual).result == Result::pass);
    CHECK(judged(read(records, given).run, usual).result == Result::fail);
}

TEST_CASE_METHOD(Files,
                 "a ring that lacks a file is partial, and a log that starts again a doubt") {
    const auto stateOf = [&](const std::vector<std::string>& names) {
        std::vector<std::string> paths;
        for (const std::string& name : names) {
            paths.push_back(folder / name);
            writeFile(paths.back(),
                      pcapFile(rtpStream(5004, 20, millisecond, ++count * (20 * millisecond))));
        }
        return importJoined(paths, {}, {}).run.state;
    };
    CHECK(stateOf({"a.pcap", "a.pcap1"}) == RunState::complete);
    CHECK(stateOf({"a.pcap", "a.pcap2"}) == RunState::partial);
    CHECK(stateOf({"b_00007_20261225120000.pcap", "b_00008_20261225120100.pcap"}) ==
          RunState::complete);
    CHECK(stateOf({"b_20261225120000_00007.pcap", "b_20261225120100_00009.pcap"}) ==
          RunState::partial);

    std::string table = "seq,rtt_us\n";
    for (int row = 0; row < 100; ++row) {
        table += std::to_string(row % 60) + ",100\n";
    }
    CHECK(judged(importFile(file(table), {}, {}).run, {"max<=1ms"}).result == Result::inconclusive);
}

TEST_CASE("JUnit has an error for a run that failed or was never made, and is UTF-8") {
    Run run{.name = "caf\xE9 \xEF\xBF\xBF"};
    worsen(run, RunState::failed, "not_started", "No such interface.");
    CHECK_THAT(junitXml({&run, 1}), contains("errors=\"1\"") && contains("No such interface.") &&
                                        contains("caf\uFFFD \uFFFD") && !contains("\xE9"));
    CHECK_THAT(junitXml({}, std::array{std::string("No route to host.")}),
               contains("<error type=\"inconclusive\" message=\"No route to host.\"/>"));
}
