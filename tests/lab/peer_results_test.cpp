// Runs the real tools, each in a namespace of the test's own, and reads what they wrote.
#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/isochron_log.h"
#include "tests/support/takt.h"

#include <regex>
#include <sstream>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

struct Peers : Takt {
    Json measured(const std::string& file, std::size_t index = 0) const {
        return json({"analyze", file})["measurements"].at(index);
    }
};

/// Whatever stands before the threads.
Json threadIn(const Json& run, const std::string& name) {
    for (const Json& each : run["measurements"]) {
        if (each["name"] == name) {
            return each;
        }
    }
    throw std::runtime_error("no " + name + " in " + run.dump());
}

double figureIn(const std::string& text, const std::string& pattern) {
    std::smatch found;
    if (!std::regex_search(text, found, std::regex(pattern))) {
        throw std::runtime_error("no " + pattern + " in " + text);
    }
    return std::stod(found[1]);
}

void awaitPort(const std::string& port) {
    waitUntil([&] { return runProgram("ss", {"-uln"}).out.find(":" + port) != std::string::npos; });
}

} // namespace

TEST_CASE_METHOD(Peers, "cyclictest's histogram, JSON and verbose output agree with its summary") {
    const Words common{"--default-system", "-t2", "-l", "300", "-d0"};
    const Finished ran =
        runProgram("cyclictest", common + Words{"-q", "-h", "100", "--json=" + path("c.json")});
    SKIP_UNLESS(ran.status == 0, "cyclictest may not run here: " + ran.err);
    const Json own = Json::parse(readFile(path("c.json")))["thread"]["1"];
    for (const std::string& each : {file("c.txt", ran.out), path("c.json")}) {
        const Json thread = threadIn(json({"analyze", each}), "Thread 1");
        CHECK(thread["metric"] == "wakeup_latency");
        CHECK(thread["binned"] == true);
        CHECK(thread["stats_ns"]["count"] == own["cycles"]);
        CHECK(thread["stats_ns"]["max"] == 1000 * own["max"].get<int>());
        CHECK(thread["stats_ns"]["min"] == 1000 * own["min"].get<int>());
    }
    const std::string verbose =
        file("v.txt",
             runProgram("cyclictest", common + Words{"-v", "-N", "--json=" + path("v.json")}).out);
    const Json thread = threadIn(json({"analyze", verbose, "--unit", "ns"}), "Thread 0");
    CHECK(thread["binned"] == false);
    // cyclictest leaves out the last lines when its own thread is late.
    std::istringstream lines(readFile(verbose));
    int printed = 0;
    for (std::string line; std::getline(lines, line);) {
        printed += line.starts_with("       0:") ? 1 : 0;
    }
    CHECK(thread["stats_ns"]["count"] == printed);
    CHECK(thread["stats_ns"]["max"].get<double>() <= measured(path("v.json"))["stats_ns"]["max"]);
    CHECK_THAT(run({"analyze", verbose}).err, contains("--unit ns"));
    const std::string maxima = runProgram("cyclictest", common + Words{"-v", "-o", "10"}).out;
    CHECK_THAT(measured(file("o.txt", maxima))["stats_ns"]["max"].dump(), !contains("null"));
    CHECK_THAT(run({"analyze", path("o.txt")}).err, contains("only the worst of each group"));
}

TEST_CASE_METHOD(Peers, "ping's replies give its own summary") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string out =
        runProgram("ping", {"-c", "30", "-i", "0.01", GENERATE("-D", "-n"), "127.0.0.1"}).out;
    const Json trips = measured(file("p.txt", out));
    CHECK(trips["stats_ns"]["count"] == 30);
    CHECK(trips["lost"] == 0);
    const double max = 1e6 * figureIn(out, R"(mdev = [\d.]+/[\d.]+/([\d.]+))");
    CHECK_THAT(trips["stats_ns"]["max"].get<double>(), near(max, max / 100));
}

TEST_CASE_METHOD(Peers, "sockperf's half round trip is doubled, and that is said") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Background server({"sockperf", "server", "-i", "127.0.0.1", "-p", "11111"});
    awaitPort("11111");
    const std::string out =
        runProgram("sockperf", {"ping-pong", "-i", "127.0.0.1", "-p", "11111", "-t", "1", "--mps",
                                "1000", "--full-log", path("s.csv")})
            .out;
    for (const std::string& each : {path("s.csv"), file("s.txt", out)}) {
        const Json trips = measured(each);
        CHECK_THAT(trips["stats_ns"]["max"].get<double>(),
                   near(2000 * figureIn(out, R"(<MAX> observation = +([\d.]+))"), 3));
        CHECK(trips["stats_ns"]["count"] == figureIn(out, R"(Total (\d+) observations)"));
        CHECK_THAT(trips["warnings"].dump(), contains("twice its own"));
        CHECK_THAT(json({"analyze", each})["notices"].dump(), !contains("doubt"));
    }
}

TEST_CASE_METHOD(Peers, "irtt's gzipped JSON gives the whole trip and each way") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Background server({"irtt", "server", "-b", "127.0.0.1:2112", "-i", "0"});
    awaitPort("2112");
    runProgram("irtt", {"client", "-i", "5ms", "-d", "300ms", "-Q", "-o", path("i.json.gz"),
                        "127.0.0.1:2112"});
    const Json own = Json::parse(runProgram("gzip", {"-dc", path("i.json.gz")}).out)["stats"];
    const Json trips = measured(path("i.json.gz"));
    CHECK(trips["stats_ns"]["count"] == own["packets_received"]);
    CHECK(trips["stats_ns"]["max"] > own["rtt"]["max"]);
    CHECK(measured(path("i.json.gz"), 1)["stats_ns"]["max"] == own["send_delay"]["max"]);
}

TEST_CASE_METHOD(Peers, "a generated isochron.dat reads as isochron's own report reads it") {
    // Its receiver needs a NIC with a clock, so it cannot make one here.
    std::vector<IsochronFrame> frames;
    for (std::int64_t id = 1; id <= 50; ++id) {
        const std::int64_t left = id % 7 * 8;
        frames.push_back({.leftNs = left, .cameNs = left + 1200 + id * id, .received = id != 9});
    }
    const std::string log = file("i.dat", isochronLog(frames, 50));
    const std::string report =
        runProgram("isochron", {"report", "--input-file", log, "--summary"}).out;
    CHECK(measured(log)["stats_ns"]["max"] == figureIn(report, R"(Path delay: min \d+ max (\d+))"));
    CHECK(measured(log)["lost"] == 1);
    CHECK(measured(log, 2)["stats_ns"]["max"] ==
          figureIn(report, R"(Wakeup latency: min \d+ max (\d+))"));
}

TEST_CASE_METHOD(Peers, "tshark's export of a capture gives the capture's figures") {
    const std::string capture = file("c.pcap", pcapFile(narrowRecords(200)));
    const std::string fields =
        runProgram("tshark", {"-r", capture, "-T", "fields", "-E", "header=y", "-E", "separator=,",
                              "-e", "frame.number", "-e", "frame.time_epoch"})
            .out;
    const std::string columns = runProgram("tshark", {"-r", capture,
                                                      "-T", "fields",
                                                      "-E", "quote=d",
                                                      "-E", "separator=,",
                                                      "-e", "frame.number",
                                                      "-e", "_ws.col.Time",
                                                      "-e", "_ws.col.Source",
                                                      "-e", "_ws.col.Destination",
                                                      "-e", "_ws.col.Protocol",
                                                      "-e", "_ws.col.Length",
                                                      "-e", "_ws.col.Info"})
                                    .out;
    const std::string head = R"("No.","Time","Source","Destination","Protocol","Length","Info")"
                             "\n";
    CHECK(measured(file("f.csv", fields))["stats_ns"] == measured(capture)["stats_ns"]);
    CHECK(measured(file("w.csv", head + columns))["stats_ns"] == measured(capture)["stats_ns"]);
}
