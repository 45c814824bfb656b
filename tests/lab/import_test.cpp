#include "tests/lab/support/guest_run.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

using namespace takt::test;
using nlohmann::json;

TEST_CASE("the guest's captures go through takt import and takt compare") {
    const std::string transport = GENERATE("udp", "ethernet");
    const std::array names{transport + "-etf", transport + "-normal"};
    const Takt takt;
    takt.json({"import", GuestRun(names[0]).capturePath(), GuestRun(names[1]).capturePath(),
               "--origin", "emulated"});
    const json runs = takt.json({"compare", names[0], names[1]})["runs"];

    for (std::size_t index = 0; index < names.size(); ++index) {
        const std::vector<CapturedFrame> frames = GuestRun(names.at(index)).frames();
        Column deviations;
        for (std::size_t at = 1; at < frames.size(); ++at) {
            deviations.push_back(frames[at].arrivalUtc - frames[at - 1].arrivalUtc - 1'000'000);
        }
        const json& measured = runs[index]["measurement"];
        CHECK(measured["frames"] == 3000);
        CHECK(measured["lost"] == 0);
        CHECK(measured["period_ns"] == 1'000'000);
        CHECK(measured["stats_ns"]["min"] == std::ranges::min(deviations));
        CHECK(measured["stats_ns"]["max"] == std::ranges::max(deviations));
    }
    CHECK_THAT(takt.run({"compare", "1", "2"}).out, contains(names[0] + " (emulated)"));
}

TEST_CASE("100 late frames are 100 lost, in the capture and in the recording") {
    const GuestRun run(GENERATE("udp-stalled", "ethernet-stalled"));
    const Takt takt;
    const json runs = takt.json({"import", run.capturePath(), run.recordingPath()})["runs"];
    CHECK(runs[0]["measurement"]["lost"] == 100);
    CHECK(runs[1]["measurement"]["lost"] == 100);
    CHECK_THAT(runs[1]["warnings"].dump(),
               contains("100 frames dropped by the sender's etf, as too late"));
}

TEST_CASE("a recording's launch error allows for the TAI offset") {
    const json measured = Takt().json({"analyze", GuestRun("tai-37").recordingPath()});
    const json& launch = measured["measurements"][1];
    CHECK(launch["metric"] == "launch_error");
    CHECK(launch["stats_ns"]["min"] >= -studyDeltaNs);
    CHECK(launch["stats_ns"]["max"].get<double>() <= 0);
}

TEST_CASE("a recording of frames that all were dropped has loss and no figures") {
    const json main = Takt().json({"analyze", GuestRun("short-delta").recordingPath()});
    CHECK(main["measurements"][0]["lost"] == 200);
    CHECK(main["measurements"][0]["stats_ns"]["max"].is_null());
}
