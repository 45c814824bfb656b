// Times `takt analyze` beside `tcpdump --count` on a million generated frames. It reports, and
// fails only if a result is wrong.
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

#include <cstdio>
#include <random>

using namespace takt::test;

namespace {

template <typename Work>
double secondsFor(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

TEST_CASE("a million frames") {
    constexpr std::int64_t frames = 1'000'000;
    constexpr int repeats = 5;
    std::mt19937 random(1);
    const Records records =
        probeRecords(frames, [&](std::int64_t) { return std::int64_t(random() % 20'000); });

    const Takt takt;
    std::printf("1,000,000 generated frames, file cached, best of %d\n", repeats);
    for (const std::string form : {"pcap", "pcapng"}) {
        const std::string file =
            takt.file(form, form == "pcap" ? pcapFile(records) : pcapngSection(records));
        double ours = INFINITY;
        double peer = INFINITY;
        for (int repeat = 0; repeat < repeats; ++repeat) {
            ours = std::min(ours, secondsFor([&] {
                                const nlohmann::json result = takt.json({"analyze", file});
                                REQUIRE(result["measurements"][0]["frames"] == frames);
                            }));
            peer = std::min(peer, secondsFor([&] {
                                REQUIRE_THAT(runProgram("tcpdump", {"-r", file, "--count"}).out,
                                             contains("1000000 packets"));
                            }));
        }
        std::printf("%-7s takt analyze %.3f s, tcpdump --count %.3f s, ratio %.2f\n", form.c_str(),
                    ours, peer, ours / peer);
    }
}
