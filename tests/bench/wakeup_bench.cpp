// The probe's wake-up latency beside cyclictest's, in turns.

#include "tests/bench/inputs.h"
#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

#include <fmt/core.h>
#include <sched.h>

using namespace takt::test;

TEST_CASE("wake-ups beside cyclictest", "[probe]") {
    SKIP_UNLESS(runProgram("chrt", {"--fifo", "80", "true"}).status == 0,
                "this user may not use SCHED_FIFO");
    const Takt takt;
    const std::string cpu = std::to_string(sched_getcpu());
    const std::string count = std::to_string(std::max<std::int64_t>(300, usualFrames() / 3600));
    std::map<std::string, std::array<std::vector<double>, 2>> figures;
    const auto measure = [&](std::size_t tool, const std::string& program, const Words& words) {
        const Finished finished = runProgram(program, words);
        INFO(finished.err);
        REQUIRE(finished.status == 0);
        const auto statistics = takt.json(
            {"analyze", takt.path("result"), "--unit", "ns"})["measurements"][0]["stats_ns"];
        for (const char* key : {"p50", "p99"}) {
            // A histogram cannot place a sample past its last bin.
            figures[key].at(tool).push_back(
                statistics[key].is_null() ? HUGE_VAL : statistics[key].get<double>() / 1e3);
        }
        std::filesystem::remove(takt.path("result"));
    };
    for (int round = 0; round < 7; ++round) {
        measure(0, programPath("takt-probe"),
                {"wakeup", "--period=1ms", "--count", count, "--fifo=80", "--cpu", cpu,
                 "--lock-memory", "-o", takt.path("result")});
        measure(1, "cyclictest",
                {"--default-system", "-i1000", "-l" + count, "-p80", "-a" + cpu, "-m", "-q",
                 "--nsecs", "-h500000", "--histfile=" + takt.path("result")});
    }
    for (auto& [key, tools] : figures) {
        auto& [ours, theirs] = tools;
        std::ranges::sort(ours);
        std::ranges::sort(theirs);
        reportRatio(
            "wake-up " + key, ours[3],
            fmt::format("cyclictest (from {:.1f} to {:.1f})", theirs.front(), theirs.back()),
            theirs[3], "us");
    }
}
