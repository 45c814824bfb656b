#include "tests/lab/support/guest_run.h"
#include "tests/support/catch.h"

#include <array>

using namespace takt::test;

namespace {

constexpr std::array runsThroughEtf{"udp-etf",     "udp6-etf",        "ethernet-etf",
                                    "udp-vlan",    "ethernet-vlan",   "tai-37",
                                    "udp-stalled", "ethernet-stalled"};

} // namespace

TEST_CASE("study A's settings lose nothing, with or without etf") {
    const std::string name = GENERATE("udp-etf", "ethernet-etf", "udp-normal", "ethernet-normal");
    CAPTURE(name);
    const GuestRun run(name);
    const Recording recording = run.recording();

    CHECK(run.status() == 0);
    CHECK_THAT(run.summary(), !contains("warning"));
    CHECK(run.etf().has_value() == name.ends_with("etf"));
    CHECK(run.capturedSequences() == sequenceRange(0, 3000));
    CHECK(recording.column("drops", "sequence").empty());
    CHECK(recording.end.at("reason") == "complete");
    CHECK(recording.hello.at("scheduler") == "fifo");
    CHECK(recording.hello.at("scheduler_priority") == "80");
    CHECK(recording.hello.at("priority") == "3");
    CHECK(std::stoi(recording.hello.at("locked_memory_kb")) > 0);
}

TEST_CASE("etf's own counter shows that the frames went through it") {
    CHECK(GuestRun("udp-etf").etf().value_or(EtfCounters{}).packets == 3000);
    CHECK(GuestRun("ethernet-etf").etf().value_or(EtfCounters{}).packets == 3000);
}

TEST_CASE("through etf no frame arrives before its launch time minus delta") {
    const std::string name = GENERATE(from_range(runsThroughEtf));
    CAPTURE(name);
    const GuestRun run(name);
    const std::vector<CapturedFrame> frames = run.frames();
    REQUIRE_FALSE(frames.empty());
    for (const CapturedFrame& frame : frames) {
        CAPTURE(frame.header.sequence);
        REQUIRE(frame.launchErrorNs() >= -studyDeltaNs);
    }
    CHECK_THAT(run.summary(), !contains("not honoured"));
}

TEST_CASE("by normal send no frame arrives before its intended time") {
    const std::vector<CapturedFrame> frames =
        GuestRun(GENERATE("udp-normal", "ethernet-normal")).frames();
    REQUIRE_FALSE(frames.empty());
    for (const CapturedFrame& frame : frames) {
        REQUIRE(frame.launchErrorNs() >= 0);
    }
}

TEST_CASE("each timestamp lies between its own frame's send and arrival") {
    const std::string name = GENERATE(from_range(runsThroughEtf));
    CAPTURE(name);
    const GuestRun run(name);
    const Recording recording = run.recording();
    const std::vector<CapturedFrame> frames = run.frames();
    REQUIRE(recording.column("stamps", "sequence") == run.capturedSequences());

    for (std::size_t i = 0; i < frames.size(); i++) {
        const ProbeHeader& header = frames[i].header;
        const std::int64_t timestampUtc = recording.column("stamps", "software")[i];
        const auto cycle = static_cast<std::size_t>(header.sequence);
        REQUIRE(header.stream == recording.hello.at("stream"));
        REQUIRE(header.intended == recording.column("stamps", "intended")[i]);
        REQUIRE(header.intended == recording.column("sends", "intended").at(cycle));
        REQUIRE(timestampUtc + header.taiOffsetS * 1'000'000'000LL >=
                recording.column("sends", "sent").at(cycle));
        REQUIRE(timestampUtc <= frames[i].arrivalUtc);
    }
}

TEST_CASE("frames that miss etf arrive about a margin early, and the probe says so") {
    const std::string name = GENERATE("wrong-priority", "no-etf");
    CAPTURE(name);
    const GuestRun run(name);
    CHECK(run.capturedSequences() == sequenceRange(0, 200));
    for (const CapturedFrame& frame : run.frames()) {
        REQUIRE(frame.launchErrorNs() >= -studyMarginNs);
        REQUIRE(frame.launchErrorNs() < -studyDeltaNs);
    }
    CHECK(run.status() == 0);
    CHECK_THAT(run.summary(), contains("launch time was not honoured: 200 frames"));
}

TEST_CASE("a TAI offset of 37 s loses nothing, and is in the frames and the recording") {
    const GuestRun run("tai-37");
    CHECK(run.capturedSequences() == sequenceRange(0, 200));
    CHECK(run.recording().hello.at("tai_offset_s") == "37");
    CHECK(GuestRun("udp-etf").recording().hello.at("tai_offset_s") == "0");
    for (const CapturedFrame& frame : run.frames()) {
        REQUIRE(frame.header.taiOffsetS == 37);
        REQUIRE(std::abs(frame.launchErrorNs()) <= studyDeltaNs);
    }
}
