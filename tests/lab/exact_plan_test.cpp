#include "tests/lab/support/plan_run.h"
#include "tests/support/catch.h"

using namespace takt::test;
using Json = nlohmann::json;

TEST_CASE("under a plan, every frame through etf is on the wire, and its stages add up") {
    const Json stream = PlanRun("etf").first()["streams"][0];
    CHECK(stream["fates"]["on_wire"] == 1000);
    double frameStages = -400'000;
    for (const char* stage : {"wakeup", "system_call", "qdisc", "wire"}) {
        CHECK(stream["stages_ns"][stage]["count"] == 1000);
        CHECK(stream["stages_ns"][stage]["min"] >= 0);
        frameStages += stream["stages_ns"][stage]["mean"].get<double>();
    }
    CHECK(stream["stages_ns"]["driver"].is_null());
    CHECK_THAT(stream["launch_error_ns"]["mean"].get<double>(), near(frameStages, 1e-6));
}

TEST_CASE("under a plan, 100 late frames are reported as exactly 100") {
    CHECK(PlanRun("stalled").first()["streams"][0]["fates"] == R"({
        "on_wire": 40, "dropped_late": 100, "dropped_expired": 0, "refused": 0, "not_seen": 0,
        "not_attempted": 0, "unknown": 0, "never_left": 0, "capture_drops": 0, "lost_on_wire": 0,
        "outside_gate": null, "near_gate_edge": null, "missed_windows": null,
        "no_neighbour": 0, "late_for_neighbour": 0})"_json);
}

TEST_CASE("streams in both directions keep their offsets from taprio's base time") {
    const Json run = PlanRun("gates").first();
    const Json& streams = run["streams"];
    REQUIRE(streams.size() == 3);
    for (const Json& stream : streams) {
        CHECK(stream["fates"]["on_wire"] == 300);
    }
    CHECK(streams[0]["fates"]["outside_gate"] == 0);
    CHECK(streams[1]["fates"]["outside_gate"] == 0);
    CHECK(streams[2]["fates"]["outside_gate"].is_null());
    // Sent 200 µs into the cycle, the second waits for its gate at 500 µs, and the first does not.
    CHECK(streams[0]["stages_ns"]["qdisc"]["p50"].get<double>() < 100'000);
    CHECK(streams[1]["stages_ns"]["qdisc"]["p50"] > 200'000);
    CHECK(streams[1]["stages_ns"]["qdisc"]["p50"].get<double>() < 350'000);
    CHECK_THAT(run["warnings"].dump(),
               contains("closed: Its gate is closed") && !contains("open: Its gate"));
}

TEST_CASE("the margin finder recommends the smallest values that dropped nothing") {
    const PlanRun sweep("sweep");
    const Json advice = sweep.printed()["margin"];
    CHECK(advice["safe"]["margin_ns"] == 400'000);
    CHECK(advice["safe"]["delta_ns"] == 150'000);
    CHECK(advice["frames_behind"] == 4 * 400);
    CHECK(advice["wakeups"] == 8 * 400);
    CHECK(sweep.json({"margin", "1..8"}) == advice);

    CHECK(sweep.run({"plot", "1..8", "--kind", "drops", "-o", sweep.path("drops.svg")}).status ==
          0);
    CHECK_THAT(readFile(sweep.path("drops.svg")),
               contains("Margin (µs)") && contains("Delta (µs)") && contains("Emulated"));
}

TEST_CASE("one recording is shared among the runs found in it, and the rest are named") {
    const PlanRun tap("tap");
    CHECK(tap.first()["streams"][0]["fates"]["unknown"] == 200);
    const Json attached = tap.json({"attach", tap.result(".pcap")});
    REQUIRE(attached["runs"].size() == 2);
    for (const Json& run : attached["runs"]) {
        CHECK(run["measurement"]["fates"]["on_wire"] == 200);
        CHECK(run["host_stamped"] == true);
    }
    CHECK(attached["without_frames"][0]["name"] == "elsewhere");
}

TEST_CASE("frames that a qdisc discards in silence are not called lost on the wire") {
    const Json fates = PlanRun("shaped").first()["streams"][0]["fates"];
    CHECK(fates["not_seen"] > 100);
    CHECK(fates["never_left"] == fates["not_seen"]);
    CHECK(fates["lost_on_wire"] == 0);
}
