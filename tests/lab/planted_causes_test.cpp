// What guest/scenarios/observe.sh left: a control loop with one fault at a time.
#include "tests/lab/support/plan_run.h"
#include "tests/support/catch.h"

#include <set>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

PlanRun observed(const std::string& name) {
    return PlanRun("loop-" + name, "observe-results");
}

} // namespace

TEST_CASE("a quiet control loop has no late cycle, and no cause is claimed") {
    const Json run = observed("none").first();
    CHECK(run["state"] == "complete");
    CHECK(run["measurements"][0]["frames"] == 2400);
    CHECK(run["measurements"][0]["period_ns"] == 1'000'000);
    CHECK(run["causes"]["late_cycles"] == 0);
    CHECK(run["spikes"].empty());
    CHECK_THAT(run["trust"].dump(), contains("on, which adds latency"));
}

TEST_CASE("each planted fault is named, at the cycles in which it was planted") {
    const auto [name, cause, words] = GENERATE(table<std::string, std::string, std::string>(
        {{"compute", "ran_long", "thread control-loop ran long"},
         {"fault", "faulted", "took page faults"},
         {"sleep", "slept", "It had set the timer that woke it"},
         {"responder", "wire", "late on the wire"}}));
    CAPTURE(name);
    const Json run = observed(name).first();
    REQUIRE(run["causes"]["groups"].size() == 1);
    CHECK(run["causes"]["groups"][0]["cause"] == cause);
    std::set<int> frames;
    for (const Json& spike : run["spikes"]) {
        frames.insert(spike["frame"].get<int>());
        CHECK_THAT(spike["words"], contains(words));
    }
    CHECK(frames == std::set{1101, 1301, 1501, 1701, 1901, 2101, 2301});
}

TEST_CASE("a thread that slept is shown with its own priority, and where it blocked") {
    const Json blame = observed("sleep").first()["spikes"].at(0)["blame"];
    CHECK(blame["priority"] == 50);
    CHECK_THAT(blame["stack"].dump(), contains("nanosleep"));
}

TEST_CASE("a frame that an upload held up or pushed out is blamed on the queue alone") {
    const auto [name, cause] = GENERATE(std::pair("queue", "queue"), std::pair("drop", "dropped"));
    const Json groups = observed(name).first()["causes"]["groups"];
    CAPTURE(groups);
    CHECK(groups.at(0)["cause"] == cause);
    CHECK(groups[0]["count"] >= 10);
    CHECK(groups[0]["plan_keys"] == Json{"mqprio"});
    for (const Json& group : groups) {
        CHECK(
            (group["cause"] == cause || group["cause"] == "queue" || group["cause"] == "unknown"));
    }
}

TEST_CASE("a task of higher priority is named, and a campaign shows which tuning removed it") {
    const PlanRun campaign = observed("planner");
    const Json causes = campaign.first()["causes"];
    CHECK_THAT(causes["words"], contains("held up by planner on CPU 0"));
    CHECK(causes["groups"][0]["count"] >= 8);
    CHECK_THAT(causes["groups"][0]["plan_keys"].dump(), contains("fifo"));
    Json groups = causes["groups"];
    const Json second = campaign.json({"show", "2"})["causes"]["groups"];
    groups.insert(groups.end(), second.begin(), second.end());
    for (const Json& group : groups) {
        // The far end shares the guest's one CPU, so the planner can hold up a reply there too.
        if (group["cause"] != "wire") {
            CHECK(group["culprit"]["name"] == "planner");
            CHECK(group["culprit"]["priority"] == 70);
        }
    }

    const std::string ranking = campaign.run({"compare", "1", "2", "3", "--rank"}).out;
    const std::size_t start = ranking.find('\n') + 1;
    const std::string best = ranking.substr(start, ranking.find('\n', start) - start);
    CHECK(best.starts_with("priority"));
    CHECK_THAT(best, contains(" none ") && contains("Real-time priority 80"));
}

TEST_CASE("a spike's timeline is drawn, and goes to Perfetto with its frames") {
    const PlanRun lab = observed("planner");
    const Json spikes = lab.first()["spikes"];
    const std::string frame =
        std::ranges::find_if(spikes,
                             [](const Json& each) { return each["blame"]["cause"] == "woke_late"; })
            ->at("frame")
            .dump();
    lab.json({"plot", "1", "--kind", "spike", "--frame", frame, "-o", lab.path("spike.svg")});
    CHECK_THAT(readFile(lab.path("spike.svg")),
               contains("CPU 0: planner") && contains("Frames sent"));

    lab.json({"extract", "1", "--frame", frame, "-o", lab.path("spike.json")});
    double plannerUs = 0;
    int frames = 0;
    const Json trace = Json::parse(readFile(lab.path("spike.json")));
    for (const Json& event : trace["traceEvents"]) {
        plannerUs = std::max(plannerUs, event["name"] == "planner" ? event.value("dur", 0.0) : 0);
        frames += event["ph"] == "i" ? 1 : 0;
    }
    CHECK(plannerUs > 500);
    CHECK(frames > 10);
}

TEST_CASE("payloads are in a spike's frames, and in no export or report unless asked for") {
    const PlanRun lab = observed("compute");
    const auto holdsPayload = [&](const std::string& workspace) {
        const std::string pcap = lab.path("spike.pcap");
        std::filesystem::remove(pcap);
        runProgram(programPath("takt"), {"extract", "1", "-o", pcap, "--workspace", workspace});
        return std::filesystem::exists(pcap) &&
               readFile(pcap).find("a secret recipe") != std::string::npos;
    };
    CHECK(holdsPayload(lab.workspace()));
    lab.json({"export", "1", "--payloads", "-o", lab.path("with.taktlab")});
    CHECK(holdsPayload(lab.path("with.taktlab")));

    lab.json({"export", "1", "-o", lab.path("without.taktlab")});
    lab.json({"report", "1", "-o", lab.path("report.html")});
    CHECK_FALSE(holdsPayload(lab.path("without.taktlab")));
    CHECK_THAT(readFile(lab.path("report.html")), contains("ran long"));
    const std::string inHex = "736563726574";
    CHECK_THAT(readFile(lab.path("with.taktlab")), contains(inHex));
    for (const std::string& bytes : {readFile(lab.path("without.taktlab")),
                                     readFile(lab.path("report.html")), lab.first().dump()}) {
        CHECK(bytes.find("secret") == std::string::npos);
        CHECK(bytes.find(inHex) == std::string::npos);
    }
}

TEST_CASE("a report has the doctor's warnings, and its set-up in words") {
    const PlanRun lab = observed("none");
    lab.json({"report", "1", "-o", lab.path("report.html")});
    CHECK_THAT(readFile(lab.path("report.html")),
               contains("The doctor's warning about controller: It is a virtual machine") &&
                   contains("Real-time priority") && !contains("scheduler_priority"));
}
