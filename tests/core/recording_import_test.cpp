#include "core/import/recording_import.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

TEST_CASE("frames that etf did not hold fail a run only if its etf is not known to be fit") {
    Recording recording;
    recording.end = {{"stamped", "41"}, {"unheld", "22"}};
    const auto judged = [&](const Settings& settings) {
        Run run{.state = RunState::complete, .settings = settings};
        judgeLaunchTimes(recording, {}, run);
        return run;
    };
    CHECK(judged({}).state == RunState::failed);
    const Run software = judged({{"", "etf_offload", "off"}});
    CHECK(software.state == RunState::complete);
    CHECK_THAT(software.notices.at(0).text, contains("could not hold 22 frames"));
    CHECK(judged({{"", "etf_offload", "on"}}).notices.empty());
    recording.end = {{"stamped", "41"}, {"unheld", "20"}};
    CHECK(judged({}).state == RunState::complete);
}
