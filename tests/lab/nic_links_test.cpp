// Links, queues and interrupts of the virtual NIC, as guest/scenarios/nic-links.sh ran them.
#include "tests/lab/support/nic_run.h"
#include "tests/support/catch.h"

using namespace takt::test;
using Json = nlohmann::json;
using Texts = std::vector<std::string>;

namespace {

bool has(const Texts& codes, const char* code) {
    return std::ranges::count(codes, code) > 0;
}

} // namespace

TEST_CASE("after a reset, the run waits for the address to come back") {
    const NicRun run("address");
    INFO(run.text(".err"));
    CHECK(run.status() == 0);
    CHECK(run.truth().size() == 200);
    CHECK_FALSE(has(codesOf(run.show()), "address_lost"));
    CHECK_THAT(run.leftChanged(1'000'000), Catch::Matchers::Equals(Texts{}));
}

TEST_CASE("a neighbour that never answers is named before a frame is sent") {
    const NicRun run("silent");
    CHECK(run.status() == 3);
    CHECK_THAT(run.text(".err"), contains("192.0.2.9 has not answered ARP"));
}

TEST_CASE("frames that never left while the link was down are all lost, and not for the margin") {
    const NicRun run("flap");
    const Json shown = run.show();
    const auto missing = 700 - std::ssize(run.truth());
    REQUIRE(missing > 300);
    CHECK(shown["measurements"][0]["lost"] == missing);
    CHECK(shown["streams"][0]["fates"]["no_neighbour"] > 300);
    CHECK(has(codesOf(shown), "link_dropped"));
    CHECK(has(codesOf(shown), "no_neighbour"));
    CHECK_THAT(shown["warnings"].dump(), !contains("aise the margin"));
    CHECK(shown["measurements"][0]["duplicates"] == 0);
}

TEST_CASE("the NIC's timestamps stay with their frames across refused sends") {
    const NicRun run("refused");
    const Json stream = run.show()["streams"][0];
    const auto left = std::ssize(run.truth(0));
    CHECK(left < 180);
    CHECK(stream["fates"]["dropped_late"] == 200 - left);
    CHECK(stream["launch_error_ns"]["count"] == left);
    // A frame that had its neighbour's timestamp would be a period off.
    CHECK(stream["launch_error_ns"]["min"] >= -2);
    CHECK(stream["launch_error_ns"]["max"] < 150'000);
}

TEST_CASE("frames that the NIC fetches too late are told of, though etf drops none") {
    const Json run = NicRun("late").show();
    CHECK(run["measurements"][0]["lost"] == 0);
    CHECK(has(codesOf(run), "launched_late"));
    CHECK_THAT(NicRun("late-doctor").findings("launch_time"),
               contains("failure: Frames leave the NIC late"));
}

TEST_CASE("the doctor names every obstacle, and only the interfaces that the plan uses") {
    const NicRun doctor("obstacles");
    const std::string ready = doctor.findings("reach");
    CHECK_THAT(ready, contains("sim0 is down"));
    CHECK(ready.find("stress is not installed") != ready.rfind("stress is not installed"));
    CHECK_THAT(doctor.findings("tuning"),
               contains("has 4 transmit queues, but this plan's mqprio needs 6") &&
                   contains("launch time on queue 1 and above, and not on queue 0") &&
                   !contains("offload = false"));
    CHECK_THAT(doctor.text(".json"), contains("sim0") && !contains("sim1"));
}

TEST_CASE("on stmmac, etf on queue 0 is refused where ssh comes in") {
    CHECK_THAT(NicRun("ssh").text(".err"),
               contains("would cut off ssh") && contains("large TCP segments"));
}

TEST_CASE("taprio and cbs are offloaded, and a delay that the driver rounds is put back") {
    const NicRun run("gates");
    INFO(run.text(".err"));
    REQUIRE(run.status() == 0);
    const std::vector<TrueFrame> gated = run.truth();
    REQUIRE(gated.size() == 200);
    for (const TrueFrame& frame : gated) {
        REQUIRE(frame.nicNs % 1'000'000 >= 600'000);
    }
    const Json shown = run.show();
    CHECK(shown["streams"][0]["fates"]["outside_gate"] == 0);
    CHECK(run.truth(7789).size() == 200);
    CHECK(shown["setup"]["talker.coalesce.rx-usecs"] == "49");
    CHECK_THAT(run.leftChanged(1'000'000), Catch::Matchers::Equals(Texts{}));
}

TEST_CASE("igb's steps of 32 ns show in a period that is no multiple of them, and are explained") {
    const Json run = NicRun("steps").show();
    CHECK(run["measurements"][0]["stats_ns"]["range"] >= 32);
    CHECK(run["measurements"][0]["stats_ns"]["range"] <= 36);
    CHECK(has(codesOf(run), "launch_step"));
}

TEST_CASE("a class's interrupt is found by the driver's names, and by a board's") {
    const Json pinned = NicRun("pinned").show();
    CHECK(pinned["setup"]["talker.irq.sim0-TxRx-0.priority"] == "90");
    CHECK_FALSE(pinned["setup"].contains("talker.irq.sim0-TxRx-1.priority"));
    CHECK_FALSE(has(codesOf(pinned), "irq_unused"));
    CHECK(NicRun("board").show()["setup"]["talker.irq.30be0000.ethernet.priority"] == "90");
    CHECK_THAT(NicRun("board").leftChanged(1'000'000), Catch::Matchers::Equals(Texts{}));
}

TEST_CASE("a pinned interrupt that did not carry the stream is told of") {
    CHECK_THAT(NicRun("elsewhere").show()["warnings"].dump(), contains("sim0-TxRx-2 fired 20"));
    CHECK_THAT(NicRun("unused").show()["warnings"].dump(),
               contains("sim0-TxRx-3 did not carry") && contains("fired 0 times"));
}

TEST_CASE("iperf3's datagrams keep no one phase of a 1 ms cycle") {
    const NicRun run("load");
    INFO(run.text(".err"));
    std::array<int, 10> inTenth{};
    const std::vector<TrueFrame> load = run.truth(5301);
    REQUIRE(load.size() > 1000);
    for (const TrueFrame& frame : load) {
        ++inTenth.at(static_cast<std::size_t>(frame.tapNs % 1'000'000 / 100'000));
    }
    CHECK(std::ranges::max(inTenth) < std::ssize(load) / 4);
    CHECK_THAT(run.show()["setup"]["load.iperf3.version"], contains("3."));
}

TEST_CASE("a watch puts the NIC's timestamping back, and ends if another program narrows it") {
    CHECK_THAT(NicRun("watch").leftChanged(1'000'000), Catch::Matchers::Equals(Texts{}));
    CHECK_THAT(NicRun("watch").text(".err"), !contains("annot"));
    CHECK_THAT(NicRun("narrowed").text(".err"), contains("no longer timestamps every frame"));
}
