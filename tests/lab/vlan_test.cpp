#include "tests/lab/support/guest_run.h"
#include "tests/support/catch.h"

using namespace takt::test;

namespace {

void checkTags(const GuestRun& run, int vlan, int pcp) {
    CHECK(run.capturedSequences() == sequenceRange(0, 200));
    for (const CapturedFrame& frame : run.frames()) {
        REQUIRE(frame.vlan == vlan);
        REQUIRE(frame.pcp == pcp);
    }
    const Facts hello = run.recording().hello;
    CHECK(hello.at("vlan") == std::to_string(vlan));
    CHECK(hello.at("pcp") == std::to_string(pcp));
}

} // namespace

TEST_CASE("raw frames arrive with the tag that the probe built") {
    checkTags(GuestRun("ethernet-vlan"), 7, 5);
}

TEST_CASE("UDP frames arrive with the tag of the VLAN device that the probe found") {
    const GuestRun run("udp-vlan");
    checkTags(run, 5, 6);
    CHECK(run.recording().hello.at("vlan_device") == "v0.5");
}

TEST_CASE("UDP is not sent with another tag than was asked for") {
    const Facts messages{{"udp-wrong-pcp", "v0.5 gives priority 3 the PCP 6, not 2"},
                         {"udp-wrong-vlan", "VLAN 7 needs a VLAN device on v0"}};
    for (const auto& [name, message] : messages) {
        const GuestRun run(name);
        CHECK(run.status() == 3);
        CHECK_THAT(run.summary(), contains(message));
        CHECK(run.frames().empty());
    }
}
