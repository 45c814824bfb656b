// Text files that are cut off, or have more in them than their data.
#include "tests/core/imported_text.h"

using namespace takt;
using namespace takt::test;

namespace {

std::string sample(const std::string& name) {
    return readFile(sourceDir() / "tests/fuzz/inputs" / name);
}

/// A sample, as far as the last place that has these words.
Run cutAfter(const std::string& name, const std::string& words, const ImportOptions& options = {}) {
    const std::string text = sample(name);
    REQUIRE(text.rfind(words) != std::string::npos);
    return imported(text.substr(0, text.rfind(words) + words.size()), options);
}

bool warnsOfCut(const Run& run) {
    return std::ranges::any_of(run.notices, [](const Notice& notice) {
        return notice.text.starts_with("The file seems to be cut off");
    });
}

} // namespace

TEST_CASE("a whole file gives the same without its last line end") {
    const std::string name = GENERATE(
        "csv/round-trips.csv", "csv/dates.csv", "csv/times.csv", "csv/wireshark.csv",
        "results/cyclictest-histogram.txt", "results/cyclictest-summary.txt",
        "results/cyclictest-verbose.txt", "results/ping-quiet.txt", "results/sockperf-summary.txt");
    CAPTURE(name);
    const std::string text = sample(name);
    const Run ended = imported(text);
    const Run unended = imported(text.substr(0, text.find_last_not_of("\r\n") + 1));
    CHECK(first(unended) == first(ended));
    CHECK(unended.notices == ended.notices);
}

TEST_CASE("a file that is cut inside its last number is read with a warning") {
    for (const auto& each : {std::pair("csv/round-trips.csv", "0.024,58"),
                             {"csv/dates.csv", "33.250,0.58"},
                             {"csv/times.csv", "179815680001300"},
                             {"results/cyclictest-histogram.txt", "Overflows: 0000"},
                             {"results/cyclictest-summary.txt", "Avg:   98"},
                             {"results/cyclictest-verbose.txt", "11:     10"},
                             {"results/ping-quiet.txt", "0.250/0.4"},
                             {"results/sockperf-summary.txt", "<MIN> observation =   4"}}) {
        CAPTURE(each.first);
        CHECK(warnsOfCut(cutAfter(each.first, each.second)));
    }
    // A short last value may be the true one, so it is kept.
    CHECK(first(cutAfter("csv/round-trips.csv", "0.024,58")).statistics.min == 58'000);
    CHECK_FALSE(warnsOfCut(imported("rtt_us\n120\n130\n95")));
    const Run binned = cutAfter("results/latency.hgrm", "#[Mean    =       3", {.unit = 1000});
    CHECK(warnsOfCut(binned));
    CHECK(first(binned).statistics.mean == 42'400);
}

TEST_CASE("a table that is cut inside its last row gives its whole rows") {
    const Run plain = cutAfter("csv/round-trips.csv", "\n25,");
    CHECK(first(plain).statistics.count == 23);
    CHECK(warnsOfCut(plain));
    const Run quoted = cutAfter("csv/wireshark.csv", "\"0.0130");
    CHECK(quoted.frames == 13);
    CHECK(warnsOfCut(quoted));
    CHECK_THROWS_WITH(imported("rtt_us\n7\n9\n\"8\n7\n9"), contains("never closed"));
}

TEST_CASE("rows that are no frames are left out, and counted in a warning") {
    const Run summed = imported(sample("csv/wireshark.csv") + "Total,0.091,,,,1036,\n");
    CHECK(summed.frames == 14);
    CHECK_THAT(summed.notices.at(0).text, contains("Left out 1 row"));
    const Run timeless = imported(sample("csv/times.csv") + "NaN\n");
    CHECK(first(timeless).frames == 14);
    CHECK_THAT(timeless.notices.at(0).text, contains("Left out 1 row"));
}

TEST_CASE("a possessive in a heading does not stand for seconds") {
    CHECK_THROWS_AS(imported("Client's jitter\n5\n7\n6\n"), Ambiguous);
    CHECK(first(imported("Client's jitter\n5\n7\n6\n", {.unit = 1000})).statistics.max == 7000);
}

TEST_CASE("a bin of cyclictest's that is no number is not taken for zero") {
    CHECK_THROWS_WITH(imported(R"({"num_threads": 1, "thread": {"0": {"cycles": 1, "min": 5,
                                   "avg": 5, "max": 5, "histogram": {"five": 1}}}})"),
                      contains("bin 'five'"));
}
