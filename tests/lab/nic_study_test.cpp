// The shipped plans on the virtual NIC, as guest/scenarios/nic-study.sh ran them.
#include "tests/lab/support/nic_run.h"
#include "tests/support/catch.h"

#include <span>

using namespace takt::test;
using Json = nlohmann::json;
using Texts = std::vector<std::string>;

namespace {

constexpr std::size_t cycles = 2000;
// Clocks that nothing steers drift by up to 25 ppm, for under two minutes.
constexpr std::int64_t freeDriftNs = 3'000'000;

void checkAgainst(std::span<const TrueFrame> frames, std::int64_t TrueFrame::*time,
                  const Json& measurement) {
    std::vector<std::int64_t> deviations;
    for (std::size_t index = 1; index < frames.size(); ++index) {
        deviations.push_back(frames[index].*time - frames[index - 1].*time - 1'000'000);
    }
    std::ranges::sort(deviations);
    const Json& found = measurement["stats_ns"];
    CHECK(measurement["frames"] == frames.size());
    CHECK(measurement["lost"] == 0);
    CHECK(measurement["duplicates"] == 0);
    CHECK(found["min"] == deviations.front());
    CHECK(found["max"] == deviations.back());
    CHECK(found["p50"] == deviations[(deviations.size() + 1) / 2 - 1]);
    const auto sum = static_cast<double>(frames.back().*time - frames.front().*time);
    CHECK_THAT(found["mean"].get<double>(),
               near(sum / static_cast<double>(deviations.size()) - 1e6, 1e-6));
}

} // namespace

TEST_CASE("study A gives the true figures, on each NIC and from either of the tap's recordings") {
    const auto [name, queue] =
        GENERATE(std::pair("igb", 0), std::pair("stmmac", 1), std::pair("igc", 0));
    const char* recording = GENERATE(".pcapng", ".pcap");
    const NicRun study(name);
    INFO(name << recording << "\n" << study.text(".err"));
    REQUIRE(study.status() == 0);
    const std::vector<TrueFrame> truth = study.truth();
    REQUIRE(truth.size() == 2 * cycles);
    CHECK(std::ranges::count(truth, queue, &TrueFrame::queue) == 2 * cycles);
    const std::span etf = std::span(truth).first(cycles);
    checkAgainst(etf, &TrueFrame::nicNs, study.show("etf")["measurements"][0]);
    CHECK(codesOf(study.show("etf")) == Texts{"own_clock", "tap_not_attached"});

    REQUIRE(study.run({"attach", study.result(recording)}).status == 0);
    const Json attached = study.show("etf");
    checkAgainst(etf, &TrueFrame::tapNs, attached["measurements"][0]);
    checkAgainst(std::span(truth).last(cycles), &TrueFrame::tapNs,
                 study.show("normal")["measurements"][0]);
    CHECK(attached["host_stamped"] == false);
    CHECK_THAT(codesOf(attached), Catch::Matchers::Equals(Texts{}));
    const Json& launch = attached["streams"][0]["launch_error_ns"];
    CHECK(launch["count"] == cycles);
    CHECK(launch["min"] >= -2);
    CHECK(launch["max"] <= 2);
    CHECK(study.run({"check", "etf", "--limit", "abs_max<=1us"}).status == 0);
    CHECK_THAT(study.leftChanged(freeDriftNs), Catch::Matchers::Equals(Texts{}));
}

TEST_CASE("study A's runs are compared and plotted") {
    const NicRun study("igb");
    REQUIRE(study.run({"attach", study.result(".pcapng")}).status == 0);
    const std::string range = study.show("etf")["measurements"][0]["stats_ns"]["range"].dump();
    CHECK_THAT(study.run({"compare", "etf", "normal", "--format", "csv"}).out,
               contains("," + range + ","));
    REQUIRE(study.run({"plot", "etf", "normal", "--kind", "histogram", "-o", study.path("a.svg")})
                .status == 0);
    CHECK_THAT(readFile(study.path("a.svg")), contains("etf") && contains("normal"));
}

TEST_CASE("study A pauses NTP, and quietens the link, the CPUs and etf's timer") {
    const Json setup = NicRun("igb").show("etf")["setup"];
    CHECK(setup["talker.ntp"] == "ntpd, paused");
    CHECK(setup["talker.clock_pending_ns"] == "0");
    CHECK(setup["talker.clock_pending_ns.after"] == "0");
    CHECK(setup["talker.eee.after"] == "off");
    CHECK(setup["talker.cpu_latency_us.after"] == "0");
    CHECK_THAT(setup["talker.timer_priority.after"], contains(" at 70") && !contains("not"));
    CHECK(std::stoi(setup["talker.phc2sys.worst_offset_ns"].get<std::string>()) < 1000);
    CHECK(NicRun("stmmac").show("etf")["setup"]["talker.eee"] == "not supported");
}

TEST_CASE("a NIC that accepts offload and holds nothing fails the run and the doctor") {
    const NicRun run("careless");
    CHECK(run.status() == 3);
    CHECK(run.show("etf")["state"] == "failed");
    CHECK(codesOf(run.show("etf")).at(0) == "launch_time_ignored");
    CHECK(run.show("normal")["state"] == "complete");
    // Its plan does not ask for the NIC's timestamps.
    const NicRun doctor("careless-doctor");
    CHECK(doctor.status() == 3);
    CHECK_THAT(doctor.findings("launch_time"),
               contains("failure: The NIC does not hold") && !contains("ok:"));
}

TEST_CASE("nor does that NIC pass without phc2sys, or get a margin") {
    const NicRun run("careless-margins");
    CHECK(run.show("2")["state"] == "failed");
    CHECK(run.json({"margin", "1..2"})["safe"].is_null());
}

TEST_CASE("the doctor proves offload, names the network manager, and changes nothing") {
    const NicRun doctor("doctor");
    CHECK(doctor.status() == 0);
    CHECK_THAT(doctor.findings("launch_time"),
               contains("ok: Launch time is honoured: by the NIC's own timestamps"));
    CHECK_THAT(doctor.findings("network_manager"),
               contains("warning") && contains("NetworkManager"));
    CHECK_THAT(doctor.leftChanged(freeDriftNs), Catch::Matchers::Equals(Texts{}));
}

TEST_CASE("the doctor's report has the bench and each command, and no secret") {
    const std::string report = NicRun("doctor").text(".report");
    for (const char* part :
         {"Launch time is honoured", "talker$ ethtool -i sim0\n    driver: igb", "sim0-TxRx-3",
          "etf clockid CLOCK_TAI delta 450000 offload", "sys offset", "PREEMPT_RT", "console=ttyS0",
          "OpenSSH_", "timer_priority = 70", "a command of the plan's own, digest "}) {
        CHECK_THAT(report, contains(part));
    }
    CHECK_THAT(report,
               !contains("hunter2") && !contains("norandmaps") && !contains(std::string(1, '\0')));
}

TEST_CASE("with offload, the margin finder passes over a delta that drops nothing and is late") {
    const Json advice = NicRun("margins").json({"margin", "1..4"});
    const Json& tooSmall = advice["trials"][0];
    CHECK(tooSmall["delta_ns"] == 300'000);
    CHECK(tooSmall["dropped_late"] == 0);
    CHECK(tooSmall["dropped_expired"] == 0);
    CHECK(tooSmall["left_late"] == true);
    CHECK(advice["safe"]["delta_ns"] == 650'000);
}

TEST_CASE("two launch-time streams get the two queues that the NIC has it on") {
    const NicRun run("two-queues");
    INFO(run.text(".err"));
    CHECK(run.status() == 0);
    CHECK(std::ranges::count(run.truth(), 1, &TrueFrame::queue) == 200);
    CHECK(std::ranges::count(run.truth(), 2, &TrueFrame::queue) == 200);
}

TEST_CASE(
    "a device with a BusyBox as small as Yocto's is logged into, told what it lacks, and runs") {
    const NicRun run("small");
    REQUIRE_THAT(run.text(".head"), contains("invalid option"));
    const std::string lacks = NicRun("small-bare").findings("reach");
    for (const char* part :
         {"tc is not", "ethtool is not", "phc2sys is not", "chrt is not", "its ip is BusyBox's"}) {
        CHECK_THAT(lacks, contains(part));
    }
    INFO(run.text(".err"));
    CHECK(run.status() == 0);
    CHECK(run.truth().size() == 200);
    CHECK_THAT(run.leftChanged(freeDriftNs), Catch::Matchers::Equals(Texts{}));
}
