// Time daemons on the virtual NIC, as guest/scenarios/nic-clocks.sh ran them.
#include "tests/lab/support/nic_run.h"
#include "tests/support/catch.h"

#include <sstream>

using namespace takt::test;
using Json = nlohmann::json;
using Texts = std::vector<std::string>;

namespace {

/// After it first locked.
std::int64_t worstOffsetIn(const std::string& log) {
    std::int64_t worst = 0;
    std::istringstream words(log.substr(log.find(" s2 ")));
    for (std::string word; words >> word;) {
        if (word == "offset" && words >> word) {
            worst = std::max<std::int64_t>(worst, std::abs(std::stoll(word)));
        }
    }
    return worst;
}

/// How far the date is from where it would be by itself.
std::int64_t dateMovedNs(const NicRun& run) {
    const auto lead = [&](const char* when) {
        const std::string date = run.state(when).at("date");
        return std::stoll(date) - std::stoll(date.substr(date.find(',') + 1));
    };
    return std::abs(lead(".after") - lead(".before"));
}

} // namespace

TEST_CASE("a device's own ptp4l is found before any change, and named with both ways out") {
    const NicRun doctor("beside");
    CHECK(doctor.status() == 3);
    CHECK_THAT(doctor.findings("tuning"), contains("its own ptp4l (process") &&
                                              contains("first = true") &&
                                              contains("synchronised = true"));
    CHECK(doctor.truth().empty());
}

TEST_CASE("a device's own ptp4l is used, and never sees the clock that the NIC's reset sets") {
    const NicRun run("borrowed");
    INFO(run.text(".err") << run.text(".log"));
    CHECK(run.status() == 0);
    CHECK(run.truth().size() == 200);
    CHECK_THAT(run.text(".err"),
               contains("waiting for its own daemons") && !contains("had not begun"));
    CHECK(worstOffsetIn(run.text(".log")) < 100'000);
    CHECK(run.state(".after").at("processes") == run.state(".before").at("processes"));
    CHECK_THAT(NicRun("borrowed-doctor").findings("launch_time"),
               contains("warning: It could not be told"));
}

TEST_CASE("hardware timestamps that would starve ptp4l are refused") {
    CHECK(NicRun("starved").status() == 3);
    CHECK_THAT(NicRun("starved").text(".err"), contains("would starve ptp4l"));
}

TEST_CASE("a device's own ptp4l is stopped by a first command, and started after the last reset") {
    const NicRun run("stopped");
    INFO(run.text(".err"));
    CHECK(run.status() == 0);
    CHECK(run.state(".after").at("processes") == run.state(".before").at("processes"));
    CHECK(std::abs(std::stoll(run.state(".after").at("phc_minus_tai_ns"))) < 100'000);
}

TEST_CASE("a clock that is whole seconds from CLOCK_TAI is refused where the NIC counts seconds") {
    const NicRun run("seconds");
    CHECK(run.status() == 3);
    CHECK_THAT(run.text(".err"), contains("the clock of sim0 is 37") && contains("from CLOCK_TAI"));
    CHECK(run.truth().empty());
}

TEST_CASE("gPTP locks, CLOCK_TAI is the network's time, and the clocks are put back") {
    const NicRun run("gptp");
    INFO(run.text(".err"));
    REQUIRE(run.status() == 0);
    const Json shown = run.show();
    CHECK(shown["setup"]["talker.ptp4l.after"] == "locked");
    CHECK(shown["setup"]["talker.phc2sys.after"] == "locked");
    CHECK(shown["setup"]["talker.tai_offset_s"] == "37");
    CHECK(std::abs(std::stoll(shown["setup"]["talker.phc_minus_tai_ns"].get<std::string>())) <
          5000);
    CHECK(shown["streams"][0]["launch_error_ns"]["count"] == 200);
    CHECK(shown["streams"][0]["launch_error_ns"]["max"] <= 2);
    CHECK_THAT(run.text(".socket"), contains("ptp4lro"));
    CHECK_THAT(run.leftChanged(1'000'000), Catch::Matchers::Equals(Texts{}));
    CHECK(dateMovedNs(run) < 10'000);
}

TEST_CASE("a date is stepped only if the plan asks, and is then stepped back") {
    const NicRun unasked("date");
    CHECK(unasked.status() == 3);
    CHECK_THAT(unasked.text(".err"),
               contains("would move its date back by 37") && contains("step_date = true"));
    const NicRun asked("stepped");
    INFO(asked.text(".err"));
    CHECK(asked.status() == 0);
    CHECK(asked.truth().size() == 200);
    for (const NicRun* run : {&unasked, &asked}) {
        CHECK(dateMovedNs(*run) < 10'000);
        CHECK_THAT(run->leftChanged(1'000'000), Catch::Matchers::Equals(Texts{}));
    }
}

TEST_CASE("a date that is near is slewed there and back, and the NIC's clock ends where it was") {
    const NicRun run("slewed");
    INFO(run.text(".err"));
    CHECK(run.status() == 0);
    CHECK(dateMovedNs(run) < 100'000);
    CHECK_THAT(run.leftChanged(100'000), Catch::Matchers::Equals(Texts{}));
}

TEST_CASE("NTP is paused too if it is the device's own phc2sys that would pass it on") {
    const NicRun run("relayed");
    INFO(run.text(".err"));
    CHECK(run.show()["setup"]["talker.ntp"] == "chronyd, paused");
    CHECK(run.state(".after").at("processes") == run.state(".before").at("processes"));
}

TEST_CASE("a small correction of the system's clock in mid-run is named") {
    const Texts codes = codesOf(NicRun("corrected").show());
    CHECK(std::ranges::count(codes, "clock_corrected") == 1);
}

TEST_CASE("the clocks and daemons are as they were after each kind of ending") {
    const NicRun run(GENERATE("interrupted", "killed", "guard-killed", "cut"));
    INFO(run.result("") << "\n" << run.text(".err"));
    const NicRun::State during = run.state(".during");
    CHECK_THAT(during.at("processes"),
               contains("(chronyd) stopped") && contains("(phc2sys) running"));
    CHECK(std::abs(std::stoll(during.at("phc_minus_tai_ns"))) < 5000);
    // The system's clock is slewed by a millisecond or two, once NTP is at work again.
    CHECK_THAT(run.leftChanged(5'000'000), Catch::Matchers::Equals(Texts{}));
}
