#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"

#include <csignal>

using namespace takt::test;

namespace {

/// With one line of output.
Finished countersOf(const std::string& interface) {
    Background probe({programPath("takt-probe"), "counters", "-i", interface, "--every=3600s"});
    probe.read(1);
    probe.signal(SIGTERM);
    return probe.finish();
}

} // namespace

TEST_CASE("counters has an interface's frames and drops, under any of its names") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    ip({"link", "property", "add", "dev", "lo", "altname", "other"});
    recordSend({"--ethernet=02:00:00:00:00:02", "-i=lo", "--count=7"});
    REQUIRE(runProgram("tc", {"qdisc", "add", "dev", "lo", "root", "pfifo", "limit", "0"}).status ==
            0);
    runSend({"--ethernet=02:00:00:00:00:02", "-i=lo", "--count=3"});

    const Finished probe = countersOf(GENERATE("lo", "other"));
    CHECK(probe.status == 0);
    CHECK_THAT(probe.out, contains(" frames=7 ") && contains(" qdisc_drops=3 "));
    CHECK(probe.err.empty());
}

TEST_CASE("counters warns of an absent interface, whose totals are unknown") {
    const Finished probe = countersOf("absent0");
    CHECK(probe.status == 0);
    CHECK_THAT(probe.out, contains(" frames=-1 nic_drops=-1 qdisc_drops=-1 irqs="));
    CHECK_THAT(probe.err, contains("no interface absent0"));
}

TEST_CASE("counters fails if it cannot write") {
    const Finished probe =
        runProgram("sh", {"-c", "exec \"$0\" counters >/dev/full", programPath("takt-probe")});
    CHECK(probe.status == 3);
    CHECK_THAT(probe.err, contains("No space left"));
}
