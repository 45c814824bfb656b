// Files as people have them, from the command line.
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

using namespace takt::test;
using Json = nlohmann::json;

namespace {

struct Files : Takt {
    Json first(const std::string& text, std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"analyze", file("data", text)});
        return json(options)["measurements"].at(0);
    }
    std::string refusal(const std::string& text) const {
        const Finished finished = run({"analyze", file("data", text)});
        CHECK(finished.status == 2);
        return finished.err;
    }
};

} // namespace

TEST_CASE_METHOD(Files, "a CSV gives the same however it was saved") {
    const Json clean = first("time_s,rtt_us\n0.001,120.5\n0.002,1300.25\n0.003,99.001\n");
    CHECK(clean["metric"] == "round_trip");
    CHECK(clean["stats_ns"]["min"] == 99'001);
    CHECK(clean["stats_ns"]["max"] == 1'300'250);
    for (const char* text :
         {"time_s;rtt_us\n0,001;120,5\n0,002;1300,25\n0,003;99,001\n",
          "\xEF\xBB\xBFTIME_S\tRTT_US\r\n0.001\t120.5\r\n0.002\t1300.25\r\n0.003\t99.001",
          "Bench 3, 25 Dec\n\nTime (s),RTT "
          "(µs)\n\n0.001,120.5\n,\n0.002,\"1,300.25\"\n0.003,99.001\n\nMean,506.6\n",
          "sep=;\nTime [ms];RTT [ms]\n1;0,1205\n2;1,30025\n3;9,9001E-2\n"}) {
        CAPTURE(text);
        CHECK(first(text)["stats_ns"] == clean["stats_ns"]);
    }
}

TEST_CASE_METHOD(Files, "nothing is misread in silence, however a file was altered") {
    CHECK(first("seq,rtt_us\n1.0,7\n2.0,9\n3.0,8\n5.0,7\n")["lost"] == 1);
    for (const char* text : {"rtt_us,\n7,\n9,\n8,\n", "遅延（μｓ）\n7\n9\n8\n",
                             "time_s,Round trip (us),\n1,7,\n2,9,\n3,8,\n",
                             "64\u00a0bytes from a: icmp_seq=1 ttl=64 time=0.009\u00a0ms\n"}) {
        CAPTURE(text);
        CHECK(first(text)["stats_ns"]["max"] == 9000);
    }
    for (const char* text : {"1,120\n2,95\n3,130\n", "1 120\n2 115\n3 130\n"}) {
        CHECK(first(text, {"--column", "2", "--unit", "ns"})["stats_ns"]["max"] == 130);
    }
    for (const std::string cell : {"#DIV/0!", "inf"}) {
        CHECK_THAT(refusal("rtt_us\n" + cell + "\n7\n9\n8\n"), contains("line") && contains(cell));
    }
    CHECK_THAT(refusal(R"({"round_trips": [{"seqno": 0, "timestamps":
                          {"client": {"send": {"wall": 1.7981568e18}}}}]})"),
               contains("whole number"));
    CHECK_THAT(first("# Histogram\n000001 000090\n# Total: 000000099\n")["warnings"].dump(),
               contains("do not add up"));
}

TEST_CASE_METHOD(Files, "a CSV's times alone give a period deviation, exact at today's date") {
    std::string text = "time_s\n";
    for (const Record& record : narrowRecords(41)) {
        text += std::to_string(record.time).insert(10, ".") + "\n";
    }
    CHECK(first(text)["stats_ns"]["range"] == 55);
}

TEST_CASE_METHOD(Files, "a second clock, or the step between times, is no latency") {
    CHECK(first("Latency [\xB5s]\n12\n15\n11\n")["stats_ns"]["max"] == 15'000);
    std::string dates = "frame.time,frame.time_delta\n";
    std::string clocks = "tx_time_ns,rx_time_ns\n";
    for (const Record& record : narrowRecords(41)) {
        dates +=
            "\"Nov 14, 2023 22:13:20." + std::to_string(record.time).substr(10) + " CET\",0.001\n";
        clocks += std::to_string(record.time) + "," + std::to_string(record.time + 900) + "\n";
    }
    CHECK(first(dates)["stats_ns"]["range"] == 55);
    CHECK(first(clocks, {"--time-column", "tx_time_ns"})["stats_ns"]["range"] == 55);
    CHECK_THAT(run({"analyze", file("data", "time,rtt\n1,5\n2,-1\n3,6\n"), "--unit", "us"}).err,
               contains("--time-unit") && contains("1 negative value"));
    CHECK_THAT(refusal("[Connecting] connecting to 127.0.0.1:2112\n"), contains("irtt client -o"));
}

TEST_CASE_METHOD(Files,
                 "a limit covers every thread, and a delay between unlike clocks proves nothing") {
    json({"import",
          file("threads",
               "# Histogram\n000001 000009 000001\n000002 000000 000000\n# Total: 000000009 "
               "000000001\n# Min Latencies: 00001 00001\n# Avg Latencies: 00001 00070\n# Max "
               "Latencies: 00001 00090\n# Histogram Overflows: 00000 00008\n")});
    CHECK(run({"check", "1", "--limit", "max<=50us"}).status == 1);
    CHECK(run({"check", "1", "--limit", "p50<=2500ns"}).status == 1);
    json({"import", file("columns", "rtt_a_us,rtt_b_us\n7,8\n9,5100\n8,7\n")});
    CHECK(run({"check", "2", "--limit", "max<=1ms"}).status == 1);
    json({"delay", file("a", pcapFile(probeRecords(50, [](auto) { return 900; }))),
          file("b", pcapFile(probeRecords(50, [](auto) { return 100; }))), "--name", "swapped"});
    const Finished checked = run({"check", "swapped", "--limit", "max<=1ms"});
    CHECK(checked.status == 4);
    CHECK_THAT(checked.out, contains("two clocks differ"));
}

TEST_CASE_METHOD(Files, "what a file does not say is asked for by its option, and never guessed") {
    CHECK_THAT(refusal("latency\n12\n15\n11\n"), contains("--unit"));
    CHECK(first("latency\n12\n15\n11\n", {"--unit", "ms"})["stats_ns"]["max"] == 15'000'000);
    CHECK_THAT(refusal("a,b\n5,7\n3,2\n4,9\n"), contains("--column") && contains("'a', 'b'"));
    CHECK(json({"preview", path("data")})["columns"] == Json{"a", "b"});
    CHECK_THAT(refusal("rtt_us\n12\n1x5\n11\n13\n14\n"), contains("line") && contains("1x5"));

    const std::string hgrm = "       Value     Percentile TotalCount 1/(1-Percentile)\n\n"
                             "      10.000 0.000000000000          1           1.00\n"
                             "      20.000 0.500000000000         60           2.00\n"
                             "      95.000 1.000000000000        100\n"
                             "#[Mean    =       49.900, StdDeviation   =       36.800]\n"
                             "#[Max     =       95.000, Total count    =          100]\n";
    CHECK_THAT(refusal(hgrm), contains("--unit"));
    const Json binned = first(hgrm, {"--unit", "us"});
    CHECK(binned["binned"] == true);
    CHECK(binned["stats_ns"]["count"] == 100);
    CHECK(binned["stats_ns"]["p50"] == 20'000);
    CHECK(binned["stats_ns"]["mean"] == 49'900);
}

TEST_CASE_METHOD(Files,
                 "Windows' ping and a histogram stand beside a capture in tables and figures") {
    json({"import",
          file("windows", "Pinging 10.0.0.2 with 32 bytes of data:\r\n"
                          "Reply from 10.0.0.2: bytes=32 time=3ms TTL=64\r\nRequest timed out.\r\n"
                          "Reply from 10.0.0.2: bytes=32 time=7ms TTL=64\r\n"
                          "    Packets: Sent = 3, Received = 2, Lost = 1 (33% loss),\r\n"),
          file("cyclic",
               "# Histogram\n000001 000090\n000002 000009\n# Min Latencies: 00001\n"
               "# Avg Latencies: 00001\n# Max Latencies: 00410\n# Histogram Overflows: 00001\n"),
          file("tap", pcapFile(narrowRecords(50)))});
    const Json runs = json({"compare", "1..3"})["runs"];
    CHECK(runs[0]["measurement"]["lost"] == 1);
    CHECK(runs[1]["measurement"]["stats_ns"]["count"] == 100);
    CHECK(runs[1]["measurement"]["stats_ns"]["max"] == 410'000);
    json({"plot", "1..3", "--kind", "time", "-o", path("t.svg")});
    CHECK_THAT(readFile(path("t.svg")), contains("Not drawn: cyclic"));
    CHECK(json({"report", "1..3", "-o", path("r.pdf")})["runs"].size() == 3);
}

TEST_CASE_METHOD(Files, "a ring is one run, a pipe is read, and a second import names the first") {
    const Records all = narrowRecords(60);
    const Json ring = json({"import", file("r.pcap1", pcapFile({all.begin() + 30, all.end()})),
                            file("r.pcap", pcapFile({all.begin(), all.begin() + 30}))})["runs"];
    REQUIRE(ring.size() == 1);
    CHECK(ring[0]["measurement"]["stats_ns"]["count"] == 59);
    const Finished piped = runProgram("sh", {"-c", R"(gzip -c "$1" | "$0" analyze - --json)",
                                             programPath("takt"), path("r.pcap")});
    CHECK(Json::parse(piped.out)["frames"] == 30);

    json({"import", path("r.pcap"), "--name", "Monday"});
    const Json again = json({"import", file("copy", readFile(path("r.pcap")))})["runs"][0];
    CHECK(again["id"] == 3);
    CHECK_THAT(again["warnings"].dump(), contains("as run 2, 'Monday'"));
}

TEST_CASE_METHOD(Files, "a delay is exact, counts loss, and says when the clocks differ") {
    const auto later = [&](std::int64_t by) {
        Records records = probeRecords(500, [=](std::int64_t n) { return by + n % 5; });
        records.erase(records.begin() + 200);
        return file("later", pcapFile(records));
    };
    const std::string earlier =
        file("earlier", pcapFile(probeRecords(500, [](std::int64_t) { return 0; })));
    const Json same = json({"delay", earlier, later(2900), "--store"});
    CHECK(same["warnings"].empty());
    CHECK(json({"show", "1"})["measurements"][0]["stats_ns"]["max"] == 2904);
    CHECK(same["measurements"][0]["lost"] == 1);
    for (const std::int64_t offset : {-5000L, 37'000'002'900L}) {
        CHECK_THAT(json({"delay", earlier, later(offset)})["warnings"].dump(), contains("clocks"));
    }
}
