// Tables that could pass for what they are not.
#include "tests/core/imported_text.h"

using namespace takt;
using namespace takt::test;
using namespace std::string_literals;

namespace {

std::string timeOf(std::int64_t n) {
    return fmt::format("{}.{:09}", n / 1000, n % 1000 * 1'000'000 + n * n % 23);
}

std::string latencyOf(std::int64_t n) {
    return fmt::format("{}.{}", 80 + n * 7 % 31, n % 10);
}

std::string roundTrips() {
    return "time_s,rtt_us\n" +
           linesFor(1, 30, [](auto n) { return timeOf(n) + "," + latencyOf(n); });
}

std::string bins(const char* delimiter = ",") {
    return linesFor(1, 30,
                    [=](auto n) { return fmt::format("{}{}{}", n, delimiter, 9000 / n / n); });
}

const std::string wiresharkHeading = "\"No.\",\"Time\",\"Source\",\"Destination\",\"Protocol\"\n";

std::string wiresharkRow(std::int64_t number, const std::string& time) {
    return fmt::format(R"("{}","{}","a","b","UDP")", number, time);
}

} // namespace

TEST_CASE("a histogram is named as one, and no option is offered for it") {
    for (const std::string& text :
         {"latency_us,count\n" + bins(), "Bin;Frequency\n" + bins(";"), "time_us,n\n" + bins(),
          "rtt_us,count\n7,900\n5,80\n9,3\n8,1\n"s, "range,count\n0-10,900\n10-20,80\n20-30,3\n"s,
          "percentile,latency_us\n50,7\n90,9\n99,30\n100,80\n"s,
          "# RTLA osnoise histogram\nIndex CPU-000\n" + bins(" "),
          "Testbench RTT Histogram: TsnHigh TsnLow\n" + bins(": ")}) {
        CAPTURE(text);
        CHECK_THROWS_WITH(imported(text), contains("histogram") && !contains("--"));
        CHECK_THROWS_WITH(imported(text, {.unit = 1000, .columns = "1"}),
                          contains("histogram") && !contains("--"));
    }
    for (const std::string& text : {bins(" "), "latency_us,cpu0\n" + bins()}) {
        CHECK_THROWS_WITH(imported(text), contains("histogram") && !contains("--"));
        CHECK_THROWS_WITH(imported(text, {.unit = 1000}), contains("histogram") && !contains("--"));
    }
}

TEST_CASE("samples beside a count are not taken for a histogram") {
    const auto table = [](const char* heading, auto other) {
        return imported(heading + linesFor(1, 30, [=](auto n) {
                            return fmt::format("{},{}", other(n), latencyOf(n));
                        }));
    };
    CHECK(first(table("count,rtt_us\n", [](auto n) { return n; })).frames == 30);
    CHECK(first(table("retry_count,rtt_us\n", [](auto n) { return n * n % 5; })).frames == 30);
    CHECK(first(table("cpu_percent,rtt_us\n", [](auto n) { return n * n % 97; })).frames == 30);
}

TEST_CASE("an instrument's levels are not taken for frames") {
    const auto signal = [](const char* heading, auto level) {
        return heading + linesFor(1, 40, [=](auto n) { return timeOf(n) + "," + level(n); });
    };
    const std::string edges =
        signal("Time [s],Pin\n", [](auto n) { return std::to_string(n % 2); });
    for (const ImportOptions& options : {ImportOptions(), {.columns = "none"}}) {
        const Summary rising = named(imported(edges, options), "Pin, rising edges").summary;
        CHECK(std::tuple(rising.frames, rising.periodNs) == std::tuple(19, 2e6));
    }
    CHECK_THROWS_WITH(
        imported("D0\n" + linesFor(1, 40, [](auto n) { return std::to_string(n % 2); })),
        contains("logic analyser") && !contains("--"));
    CHECK_THROWS_WITH(imported(signal("Time (s),CH1 (V)\n", latencyOf)), contains("oscilloscope"));
    const Run flagged =
        imported(signal("time_s,late\n", [](auto n) { return n == 9 ? "1" : "0"; }));
    CHECK(first(flagged).periodNs == 1e6);
}

TEST_CASE("columns that only rise are times, whatever their headings") {
    const std::string text =
        "tx_s,rx_s\n" + linesFor(1, 30, [](auto n) { return timeOf(n) + "," + timeOf(n + 1); });
    CHECK_THROWS_WITH(imported(text), contains("--time-column"));
    const Run run = imported(text, {.timeColumn = "tx_s"});
    REQUIRE(run.measurements.size() == 1);
    CHECK(first(run).periodNs == 1e6);
}

TEST_CASE("the way out of an error does not lead to a misreading") {
    const std::string text = roundTrips() + ",90.5\n";
    CHECK_THROWS_WITH(imported(text), contains("--time-column none"));
    const Run untimed = imported(text, {.timeColumn = "none"});
    REQUIRE(untimed.measurements.size() == 1);
    CHECK(named(untimed, "rtt_us").summary.frames == 31);
    // Taken for the heading, it would be lost once a unit was given.
    CHECK_THROWS_WITH(imported("rtt_us\n>5000\n7\n9\n8\n", {.unit = 1000}), contains("'>5000'"));
}

TEST_CASE("a workbook is named as one") {
    for (const auto& [bytes, kind] :
         {std::pair("PK\x03\x04\0\0"s + std::string(9000, 'x') + "xl/workbook.xml", "(xlsx)"),
          {"PK\x03\x04\0\0mimetypeapplication/vnd.oasis.opendocument.spreadsheet"s, "(ods)"},
          {"\xD0\xCF\x11\xE0\0\0W\0o\0r\0k\0b\0o\0o\0k\0"s, "(xls)"}}) {
        CHECK_THROWS_WITH(imported(bytes), contains(kind) && contains("as CSV"));
    }
    CHECK_THROWS_WITH(imported("PK\x03\x04\0\0a.pcap"s), contains("zip archive"));
}

TEST_CASE("a heading in Windows-1252 keeps its letters") {
    CHECK(imported("Verz\xF6gerung \x96 RTT [\xB5s]\n12\n15\n11\n").measurements.at(0).name ==
          "Verzögerung – RTT [µs]");
}

TEST_CASE("a table is in doubt only if it shows a sign of trouble") {
    CHECK(doubtsOf(imported(roundTrips())).empty());
    CHECK(doubtsOf(imported(roundTrips() + "0.031,90.5")).empty());
    CHECK(doubtsOf(imported(roundTrips() + "0.031,51")) == "cut_file");
    CHECK(doubtsOf(imported(roundTrips() + "0.031,-1\n")) == "negative_round_trip");
    CHECK(doubtsOf(imported(roundTrips() + "0.031,0\n")) == "zero_latency");
    CHECK(doubtsOf(imported("rtt_ms\n1\n0\n2\n1\n")).empty());
    const auto numbered = [](std::int64_t from, std::int64_t to) {
        return linesFor(from, to,
                        [](auto n) { return fmt::format("{},{}", n % 256, latencyOf(n)); });
    };
    CHECK(doubtsOf(imported("seq,rtt_us\n" + numbered(1, 300))).empty());
    CHECK(doubtsOf(imported("seq,rtt_us\n" + numbered(1, 90) + numbered(95, 300))) ==
          "sequence_uneven");
    const std::string times = linesFor(1, 400, timeOf);
    CHECK(doubtsOf(imported("time_s\n" + times + "0.402" + std::string(90, '\0'))) == "cut_file");
    CHECK_THAT(doubtsOf(imported("time_s\n" + times + times)), contains("times_go_back"));
    CHECK(named(imported("rtt_a_us,rtt_b_us\n7,\n9,\n8,\n"), "rtt_b_us").summary.lost == 3);
}

TEST_CASE("Wireshark's times are never read across a time reference") {
    const auto rows = [](std::int64_t from) {
        return linesFor(1, 30, [=](auto n) { return wiresharkRow(from + n, timeOf(n)); });
    };
    const std::string start = wiresharkHeading + wiresharkRow(1, "*REF*") + "\n" + rows(1);
    CHECK(first(imported(start)).statistics.count == 30);
    CHECK_THROWS_WITH(imported(start + wiresharkRow(32, "*REF*") + "\n" + rows(32)),
                      contains("*REF*") && contains("Unset All"));
    CHECK_THAT(doubtsOf(imported(start + rows(32))), contains("times_go_back"));
    const Run shuffled = imported(wiresharkHeading + linesFor(1, 30, [](auto n) {
                                      return wiresharkRow(n * 7 % 31, timeOf(n * 7 % 31));
                                  }));
    CHECK(first(shuffled).periodNs == 1e6);
    CHECK(doubtsOf(shuffled).empty());
}
