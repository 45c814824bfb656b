#include "tests/lab/support/guest_run.h"
#include "tests/support/catch.h"
#include "wire/record.h"

#include <algorithm>
#include <cerrno>

using namespace takt::test;

namespace {

void checkDrops(const GuestRun& run, const Column& sequences, takt_drop_reason reason, int error) {
    const Recording recording = run.recording();
    CHECK(run.status() == 0);
    CHECK(recording.end.at("reason") == "complete");
    REQUIRE(recording.column("drops", "sequence") == sequences);
    CHECK(recording.column("drops", "reason") == Column(sequences.size(), reason));
    CHECK(recording.column("drops", "errno") == Column(sequences.size(), error));
    CHECK(recording.column("drops", "intended").front() ==
          recording.column("sends", "intended").at(static_cast<std::size_t>(sequences.front())));
    CHECK(recording.end.at("dropped") == std::to_string(sequences.size()));

    const EtfCounters etf = run.etf().value_or(EtfCounters{});
    CHECK(etf.drops == std::ssize(sequences));
    CHECK(etf.overlimits == (reason == TAKT_DROP_MISSED ? etf.drops : 0));
}

} // namespace

TEST_CASE("each frame is either captured or on the error queue, never both") {
    const std::string name =
        GENERATE("udp-etf", "udp6-etf", "ethernet-etf", "udp-stalled", "ethernet-stalled",
                 "short-margin", "short-delta", "wrong-priority", "tai-37");
    CAPTURE(name);
    const GuestRun run(name);
    const Recording recording = run.recording();
    Column seen = run.capturedSequences();
    const Column& dropped = recording.column("drops", "sequence");
    seen.insert(seen.end(), dropped.begin(), dropped.end());
    std::ranges::sort(seen);
    CHECK(seen == sequenceRange(0, std::stoll(recording.hello.at("count"))));
}

TEST_CASE("a stall of 100 cycles gives exactly 100 INVALID_PARAM") {
    const std::string name = GENERATE("udp-stalled", "ethernet-stalled");
    CAPTURE(name);
    const GuestRun run(name);
    const Recording recording = run.recording();
    Column late;
    for (std::size_t i = 0; i < recording.column("sends", "sent").size(); i++) {
        if (recording.column("sends", "sent")[i] > recording.column("sends", "intended")[i]) {
            late.push_back(recording.column("sends", "sequence")[i]);
        }
    }
    CHECK(late == sequenceRange(20, 120));
    checkDrops(run, late, TAKT_DROP_INVALID_PARAM, EINVAL);
    CHECK_THAT(run.summary(), contains("etf refused 100 frames") && !contains("sendmsg refused"));
}

TEST_CASE("a margin of 5 us gives INVALID_PARAM for every frame") {
    const GuestRun run("short-margin");
    checkDrops(run, sequenceRange(0, 200), TAKT_DROP_INVALID_PARAM, EINVAL);
    CHECK_THAT(run.summary(), contains("raise --margin"));
}

TEST_CASE("a delta of 1 us gives MISSED for every frame, the last included") {
    const GuestRun run("short-delta");
    checkDrops(run, sequenceRange(0, 200), TAKT_DROP_MISSED, ECANCELED);
    CHECK_THAT(run.summary(), contains("Raise the qdisc's delta"));
}

TEST_CASE("UDP without launch times vanishes in etf, and the missing timestamps show it") {
    const GuestRun run("udp-no-txtime");
    CHECK(run.frames().empty());
    CHECK(run.recording().end.at("unaccounted") == "200");
    CHECK_THAT(run.summary(), contains("200 frames have neither a timestamp nor a drop report"));
}

TEST_CASE("raw frames without launch times are all refused, and the run fails") {
    const GuestRun run("ethernet-no-txtime");
    const Recording recording = run.recording();
    CHECK(run.frames().empty());
    CHECK(run.status() == 3);
    CHECK(recording.end.at("reason") == "failed");
    CHECK_THAT(recording.end.at("error"), contains("refused every frame"));
    CHECK(recording.column("drops", "reason") == Column(200, TAKT_DROP_SEND_FAILED));
    CHECK(recording.column("drops", "errno") == Column(200, ENOBUFS));
}
