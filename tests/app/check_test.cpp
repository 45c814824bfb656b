// Patterns, verdicts and the frames around a spike, from the command line.
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

#include <QXmlStreamReader>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

/// In 20 s, every 1,500th frame is 8 µs late, and one is 30 µs late.
struct Disturbed : Takt {
    Disturbed() {
        json({"import", capture, "--name", "<a & b>"});
        json({"import", file("calm", pcapFile(narrowRecords(100)))});
    }

    std::string capture = file(
        "c.pcap", pcapFile(probeRecords(20'000, [](std::int64_t n) {
            return n == 7000 ? 30'000 : n == 7001 ? 15'000 : n % 1500 == 100 ? 8000 : n * n % 97;
        })));
};

} // namespace

TEST_CASE_METHOD(Disturbed, "patterns are found unasked, marked and folded") {
    const Json patterns = json({"show", "1"})["measurements"][0]["patterns"];
    REQUIRE(patterns.size() == 1);
    CHECK_THAT(patterns[0]["every_ns"].get<double>(), near(1.5e9, 1000));
    CHECK(patterns[0]["occurrences"] == 14);
    CHECK(patterns[0]["likely_cause"].is_null());
    CHECK(json({"show", "2"})["measurements"][0]["patterns"] == Json::array());
    json({"plot", "1", "--kind", "time", "-o", path("t.svg")});
    CHECK_THAT(readFile(path("t.svg")), contains("every 1.5 s"));
    json({"plot", "1", "--kind", "folded", "-o", path("f.svg")});
    CHECK_THAT(readFile(path("f.svg")), contains("folded at 1.5 s"));
    CHECK_THAT(run({"plot", "2", "--kind", "folded", "-o", path("f.svg")}).err, contains("--fold"));
    CHECK_THAT(run({"plot", "2", "--kind", "spike", "-o", path("f.svg")}).err, contains("[trace]"));
}

TEST_CASE_METHOD(Disturbed,
                 "a check has its exit status, and its verdict shows wherever the run does") {
    CHECK(run({"check", "1"}).status == 2);
    CHECK(run({"check", "1", "--limit", "max<500"}).status == 2);
    CHECK(run({"check", "1", "--limit", "abs_max<=30us", "--limit", "lost<=0"}).status == 0);
    CHECK(run({"check", "1", "--limit", "missed_deadlines<=0"}).status == 4);
    CHECK(run({"check", "1", "2", "--limit", "range<=baseline+10%", "--baseline", "calm", "--junit",
               path("j.xml")})
              .status == 1);
    CHECK(run({"check", "1", "--limit", "range<=1s", "--no-store"}).status == 0);
    CHECK(run({"check", "1"}).status == 1);

    CHECK(json({"list"})["runs"][0]["verdict"]["result"] == "fail");
    CHECK_THAT(run({"list"}).out, contains("fail") && contains("pass"));
    CHECK_THAT(run({"compare", "1", "2", "--format", "csv"}).out, contains("Verdict,fail,pass"));
    json({"report", "1", "2", "-o", path("r.html")});
    CHECK_THAT(readFile(path("r.html")), contains("above the limit of 60.5 ns (calm had 55 ns)"));
    CHECK(json({"check", "1", "--forget"})["runs"][0]["verdict"].is_null());

    QXmlStreamReader xml(QByteArray::fromStdString(readFile(path("j.xml"))));
    std::vector<std::string> suites;
    while (!xml.atEnd()) {
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"testsuite") {
            suites.push_back(xml.attributes().value("name").toString().toStdString() + " " +
                             xml.attributes().value("failures").toString().toStdString());
        }
    }
    CHECK_FALSE(xml.hasError());
    CHECK(suites == std::vector<std::string>{"<a & b> 1", "calm 0"});
}

TEST_CASE_METHOD(Disturbed, "the frames around the worst are saved, from the right capture only") {
    const Json saved = json({"extract", "1", "--around", "5500us", "-o", path("s.pcap")});
    CHECK(saved["frame"] == 7001);
    CHECK_THAT(runProgram("tcpdump", {"-r", path("s.pcap"), "--nano", "-tt", "-n"}).out,
               contains("1798156807.000030000 IP 10.0.0.1.7788"));
    CHECK(json({"analyze", path("s.pcap")})["frames"] == 11);
    CHECK_THAT(run({"extract", "1", "-o", capture}).err, contains("the capture itself"));
    std::filesystem::remove(capture);
    CHECK_THAT(run({"extract", "1", "-o", path("s.pcap")}).err, contains("--capture"));
    CHECK_THAT(run({"extract", "1", "--capture", path("calm"), "-o", path("s.pcap")}).err,
               contains("not the capture"));
}

TEST_CASE_METHOD(Takt, "an import says when the cycle broke down, and a span can end before that") {
    Records records = narrowRecords(2000);
    records.push_back({today + 5000 * millisecond, udpFrame(9, "end")});
    CHECK_THAT(run({"import", file("dies.pcap", pcapFile(records))}).err,
               contains("The cycle broke down at 1.999 s"));
    const Finished checked = run({"check", "1", "--limit", "abs_max<=1us"});
    CHECK(checked.status == 4);
    CHECK_THAT(checked.out, contains("Judged UDP 10.0.0.1:7788") && contains("Left out 1 stream"));
    json({"report", "1", "-o", path("r.html")});
    CHECK_THAT(readFile(path("r.html")), contains("Inconclusive: The cycle broke down"));

    CHECK(run({"adjust", "1", "--until", "1ns"}).status == 2);
    const Json cut = json({"adjust", "1", "--until", "1499.5ms"})["runs"][0];
    CHECK(cut["measurement"]["frames"] == 1500);
    CHECK(cut["verdict"]["result"] == "pass");
    json({"export", "1", "-o", path("all.csv")});
    const std::string samples = readFile(path("all.csv"));
    CHECK(std::ranges::count(samples, 'y') == 500);
    CHECK(json({"adjust", "1", "--reset"})["runs"][0]["verdict"]["result"] == "inconclusive");
}

TEST_CASE_METHOD(Takt, "in Wireshark's CSV too, a stream may stop, and services are left out") {
    const auto verdictOf = [&](int endMs) {
        std::string table = "No.,Time,Source,Destination,Protocol,Info\n";
        for (int ms = 0, number = 0; ms < 3000; ++ms) {
            const auto add = [&](const char* protocol) {
                table += std::to_string(++number) + "," + std::to_string(ms / 1000.0) + ",a,b," +
                         protocol + ",x\n";
            };
            ms < endMs ? add("UDP") : void();
            ms % 50 == ms / 50 % 3 ? add("LLDP") : void();
        }
        const std::string name = std::to_string(endMs) + "ms";
        json({"import", file(name + ".csv", table)});
        return run({"check", name, "--limit", "abs_max<=50us"}).status;
    };
    CHECK(verdictOf(3000) == 0);
    CHECK(verdictOf(2000) == 4);
}
