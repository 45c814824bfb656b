#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

using namespace takt::test;
using nlohmann::json;
using Words = std::vector<std::string>;

namespace {

std::string wideCapture() {
    return pcapFile(probeRecords(2000, [](std::int64_t n) { return n == 700 ? 12'250 : n % 7; }));
}

} // namespace

TEST_CASE("a capture 55 ns wide at today's date comes out exact") {
    const Takt takt;
    Records records = narrowRecords(60'001);
    records.push_back({today, ethernetFrame(0x0806, std::string(28, '\0'))});
    const json result = takt.json({"analyze", takt.file("etf.pcapng", pcapngSection(records))});

    CHECK(result["frames"] == 60'002);
    CHECK(result["warnings"] == json::array());
    CHECK(result["other_streams"][0]["name"] == "ARP 02:00:00:00:00:01 > 02:00:00:00:00:02");
    REQUIRE(result["measurements"].size() == 1);
    json expected = R"({
        "name": "UDP 10.0.0.1:7788 > 10.0.0.2:7788", "metric": "period_deviation", "interface": 0,
        "frames": 60001, "lost": 0, "duplicates": 0, "reordered": 0, "missed_deadlines": null,
        "period_ns": 1000000, "period_inferred": true, "frames_per_cycle": 1,
        "longest_interval_ns": 1000030, "pauses": 0, "resolution_ns": 5,
        "stats_ns": {"count": 60000, "min": -25, "mean": 0, "max": 30, "range": 55,
                     "p50": -10, "p99": 30, "p99.9": 30}})"_json;
    const json& measured = result["measurements"][0];
    for (const auto& [key, value] : expected.flatten().get<json::object_t>()) {
        CAPTURE(key);
        CHECK(measured.at(json::json_pointer(key)) == value);
    }
    CHECK_THAT(measured["stats_ns"]["stddev"].get<double>(), near(std::sqrt(412.5), 1e-9));
    CHECK_THAT(measured["clock_offset_ppm"].get<double>(), near(0, 1e-5));
    CHECK_FALSE(std::filesystem::exists(takt.workspace()));
}

TEST_CASE("our probe's stream is the main one, and then the one with the most frames") {
    const Takt takt;
    Records records = narrowRecords(20);
    for (std::int64_t n = 0; n < 90; ++n) {
        records.push_back({today + n * millisecond, udpFrame(n < 30 ? 1 : 2, "")});
    }
    const json all = takt.json({"analyze", takt.file("x", pcapFile(records))})["measurements"];
    CHECK(json{all[0]["frames"], all[1]["frames"], all[2]["frames"]} == json{20, 60, 30});
}

TEST_CASE("import, list, show and compare agree with analyze, without the files") {
    const Takt takt;
    const std::string etf = takt.file("etf.pcap", pcapFile(narrowRecords(2000)));
    const std::string normal = takt.file("normal.pcap", wideCapture());
    const json analysed = takt.json({"analyze", normal});
    const json made = takt.json({"import", etf, normal, "--tag", "kernel=6.1=rt"})["runs"];
    std::filesystem::remove(etf);
    std::filesystem::remove(normal);

    CHECK(made[0]["state"] == "complete");
    CHECK(made[1]["tags"] == json{{"kernel", "6.1=rt"}});
    CHECK(takt.json({"list"})["runs"] == made);
    CHECK(takt.json({"show", "normal"})["measurements"] == analysed["measurements"]);
    CHECK(takt.json({"show", "1"})["name"] == "etf");
    CHECK_THAT(takt.run({"compare", "etf", "2", "--format", "csv"}).out,
               contains("Period deviation,etf,normal\n") &&
                   contains("Peak-to-peak (ns),55,24493\n"));
    CHECK_THAT(takt.run({"show", "etf"}).out, contains("Peak-to-peak         55 ns"));
}

TEST_CASE("figures are written with no display, and their text is text") {
    const Takt takt;
    takt.json({"import", takt.file("a", wideCapture()), "--name", "<b>&", "--origin", "generated"});
    const std::string kind = GENERATE("histogram", "time");
    for (const char* name : {"f.pdf", "f.svg", "f.png"}) {
        const Finished finished = takt.run({"plot", "1", "--kind", kind, "-o", takt.path(name)});
        CHECK(finished.status == 0);
        CHECK(finished.err.empty());
    }
    CHECK_THAT(runProgram("pdftotext", {takt.path("f.pdf"), "-"}).out,
               contains("<b>& (generated)") && contains("Period deviation (µs)"));
    CHECK_THAT(readFile(takt.path("f.svg")), contains("&lt;b&gt;&amp; (generated)</text>"));
    CHECK(readFile(takt.path("f.png")).starts_with("\x89PNG"));
}

TEST_CASE("bad input gets one message and status 2, and changes nothing") {
    const Takt takt;
    const std::string good = takt.file("good.pcap", pcapFile(narrowRecords(20)));
    takt.json({"import", good});
    const std::string before = readFile(takt.workspace());
    const std::vector<std::pair<Words, std::string>> cases{
        {{"import", good, takt.path("absent.pcap")}, "No such file"},
        {{"import", takt.file("empty.pcap", "")}, "is empty"},
        {{"import", takt.file("notes.pcap", "Dear reader")}, "not a pcap"},
        {{"import", takt.path(".")}, "is a folder"},
        {{"import", good, "--filter", "udp prot 1"}, "Bad filter"},
        {{"import", good, "--period", "1"}, "--period: '1' is not a period"},
        {{"import", good, "--tag", "kernel"}, "KEY=VALUE"},
        {{"import", good, "--peroid", "1ms"}, "--peroid"},
        {{"import"}, "FILE is required"},
        {{"show", "7"}, "No run"},
        {{"compare", "1", "--format", "word"}, "text, csv, markdown, latex"},
        {{"compare", "1", "--measurement", "4"}, "no measurement '4'"},
        {{"plot", "1", "-o", takt.path("f.bmp")}, ".pdf, .svg or .png"},
        {{"plot", "1", "-o", takt.path("absent/f.pdf")}, "Cannot write"},
        {{"analyse", good}, "'analyse' is not a command"}};
    for (const auto& [words, message] : cases) {
        CAPTURE(words);
        const Finished finished = takt.run(words);
        CHECK(finished.status == 2);
        CHECK(finished.out.empty());
        CHECK_THAT(finished.err, contains(message));
        CHECK(std::count(finished.err.begin(), finished.err.end(), '\n') == 1);
    }
    CHECK(readFile(takt.workspace()) == before);
}

TEST_CASE("a cut-off capture gives its whole records, a warning and status 0") {
    const Takt takt;
    const std::string whole = pcapFile(narrowRecords(100));
    const Finished finished =
        takt.run({"import", takt.file("cut", whole.substr(0, whole.size() - 1)), "--json"});
    CHECK(finished.status == 0);
    CHECK_THAT(finished.err, contains("cut off") && contains("99 whole records"));
    CHECK(json::parse(finished.out)["runs"][0]["state"] == "partial");
}

TEST_CASE("a capture with no periodic stream is a result") {
    const Takt takt;
    const std::string file = takt.file("few", pcapFile(narrowRecords(5)));
    const Finished finished = takt.run({"analyze", file});
    CHECK(finished.status == 0);
    CHECK_THAT(finished.out, contains("No periodic stream"));
    CHECK(takt.json({"analyze", file, "--period", "1ms"})["measurements"][0]["frames"] == 5);
}

TEST_CASE("the probe's own recording is imported with its settings") {
    const Takt takt;
    const std::string recording = takt.path("loopback.takt");
    REQUIRE(runProgram(programPath("takt-probe"), {"send", "--udp", "127.0.0.1:9", "--count", "200",
                                                   "--period", "4800Hz", "-o", recording})
                .status == 0);
    takt.json({"import", recording});
    const json run = takt.json({"show", "loopback"});
    CHECK(run["state"] == "complete");
    CHECK(run["setup"]["mode"] == "normal");
    CHECK(run["measurements"][0]["frames"] == 200);
    CHECK(run["measurements"][0]["lost"] == 0);
    CHECK_THAT(run["measurements"][0]["period_ns"].get<double>(), near(1e9 / 4800, 1e-6));
    CHECK(run["measurements"][1]["metric"] == "wakeup_latency");

    const std::string bytes = readFile(recording);
    CHECK(takt.json({"analyze", takt.file("cut", bytes.substr(0, bytes.size() - 9))})["state"] ==
          "partial");
}

TEST_CASE("the example is stored once, and says what was emulated and what was published") {
    const Takt takt;
    CHECK_THAT(takt.run({"example"}).out, contains("ETF (emulated)") &&
                                              contains("Study A normal (published)") &&
                                              contains("23,460"));
    CHECK(takt.json({"example"})["runs"][0]["measurement"]["frames"] == 10'000);
    CHECK(takt.json({"list"})["runs"].size() == 4);
}
