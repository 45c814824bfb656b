#include "core/import/received_frames.h"
#include "core/measure/streams/fates.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/tables/margin_advice.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

/// The tracks of a generated run of 10,000 cycles, of which the probe got to 9,000.
struct Generated {
    std::shared_ptr<GrowingTrack> add(const char* name, const char* clock,
                                      std::vector<std::string> columns) {
        const auto track = std::make_shared<GrowingTrack>(TrackInfo{.name = name,
                                                                    .clock = clock,
                                                                    .columns = std::move(columns),
                                                                    .counter = Counter{},
                                                                    .sender = stream});
        data.tracks.push_back(track);
        return track;
    }

    Fates fates(const Observer& observer) {
        seen->describe().observer = observer;
        data.tracks.push_back(seen);
        measureProbeStreams(data);
        return data.run.measurements.at(0).summary.fates.value();
    }

    static Nanos due(std::int64_t n) { return today + n * millisecond; }
    void send(std::int64_t n) const { sends->append({n, due(n), due(n), due(n) + 10}); }

    ProbeStream stream{.id = 7,
                       .count = 10'000,
                       .attempted = 9000,
                       .periodNs = 1e6,
                       .gate = Gate{today + 100, millisecond, {{0, 500}}}};
    RunData data;
    std::shared_ptr<GrowingTrack> sends =
        add("sends", "tai", {"sequence", "intended", "wake_target", "woke"});
    std::shared_ptr<GrowingTrack> timestamps =
        add("stamps", "realtime", {"sequence", "intended", "software"});
    std::shared_ptr<GrowingTrack> drops = add("drops", "tai", {"sequence", "reason"});
    std::shared_ptr<GrowingTrack> seen = ReceivedFrames().trackOf(7, 0);
};

Run trial(Nanos margin, Nanos delta, std::int64_t dropped, double worstWakeUp = 10) {
    const Recipe recipe{.stream = 1};
    return {.settings = {{"", "margin_ns", std::to_string(margin)},
                         {"", "delta_ns", std::to_string(delta)}},
            .measurements = {
                {.recipe = recipe,
                 .summary = {.fates = Fates{.droppedLate = dropped, .unknown = 300 - dropped}}},
                {.metric = Metric::wakeupLatency,
                 .summary = {.statistics = {.count = 300, .max = worstWakeUp}}}}};
}

} // namespace

TEST_CASE_METHOD(Generated, "each cycle ends as exactly one fate, as planted") {
    std::mt19937 random(GENERATE(1U, 2U));
    Fates planted{.notAttempted = 1000,
                  .neverLeft = 0,
                  .captureDrops = 5,
                  .outsideGate = 0,
                  .nearGateEdge = 0,
                  .missedWindows = 0};
    for (std::int64_t n = 0; n < 9000; ++n) {
        const auto lot = static_cast<std::int64_t>(random() % 40);
        if (lot == 0) {
            ++planted.unknown;
            continue;
        }
        send(n);
        if (lot <= 3) {
            drops->append({n, lot - 1});
            ++*std::array{&planted.refused, &planted.droppedLate, &planted.droppedExpired}.at(
                std::size_t(lot - 1));
            continue;
        }
        planted.notSeen += lot <= 5 ? 1 : 0;
        if (lot == 4) {
            ++*planted.neverLeft;
            continue;
        }
        timestamps->append({n, due(n), due(n) + (lot == 6 ? 601 : 599)});
        *planted.outsideGate += lot == 6 ? 1 : 0;
        for (int copy = 0; lot != 5 && copy < (lot == 7 ? 2 : 1); ++copy) {
            seen->append({due(n) + 2000, n, due(n)});
        }
        planted.onWire += lot != 5 ? 1 : 0;
    }
    planted.lostOnWire = planted.notSeen - *planted.neverLeft - 5;
    CHECK(fates({.timestamps = "tap", .drops = 5, .throughout = true}) == planted);
    CHECK(planted.attempted() == 9000);
}

TEST_CASE_METHOD(Generated,
                 "stages are joined by sequence number, across chunks and out of order") {
    for (std::int64_t n = 0; n < 9000; ++n) {
        send(n);
        timestamps->append({n, due(n), due(n) + n % 100});
        const std::int64_t swapped = n == 4095 || n == 4096 ? 8191 - n : n;
        if (n % 7 != 0) {
            seen->append({due(swapped) + swapped % 100 + 800, swapped, due(swapped)});
        }
    }
    fates({.timestamps = "tap", .synchronised = true});
    const Measurement& wire = data.run.measurements.back();
    CHECK(wire.stage() == Stage::wire);
    CHECK(wire.summary.statistics.count == seen->rowCount());
    CHECK(wire.summary.statistics.min == 800);
    CHECK(wire.summary.statistics.max == 800);
}

TEST_CASE_METHOD(Generated,
                 "a frame without a send timestamp is never called lost on the wire, or not lost") {
    for (std::int64_t n = 0; n < 100; ++n) {
        send(n);
        if (n < 10) {
            timestamps->append({n, due(n), due(n) + 200});
        }
        if (n < 20) {
            seen->append({due(n) + 2000, n, due(n)});
        }
    }
    measureProbeStreams(data);
    CHECK_FALSE(data.run.measurements.at(0).summary.lost.has_value());

    const Fates found = fates({.timestamps = "host", .drops = 0, .throughout = true});
    CHECK(found.notSeen == 80);
    CHECK_FALSE(found.neverLeft.has_value());
    CHECK_FALSE(found.lostOnWire.has_value());
}

TEST_CASE(
    "a margin is safe only if nothing larger dropped a frame, and it covers the worst wake-up") {
    const auto advised = [](const std::vector<Run>& runs) {
        return adviseMargin(runs).safe.value_or(MarginTrial{}).margin;
    };
    CHECK(advised({trial(100, 50, 9), trial(200, 50, 0), trial(300, 50, 0)}) == 200);
    CHECK(advised({trial(100, 50, 0), trial(200, 50, 1), trial(300, 50, 0)}) == 300);
    CHECK(advised({trial(100, 50, 0), trial(200, 50, 0), trial(300, 50, 0, 151)}) == 300);
    CHECK(advised({trial(100, 50, 0), trial(200, 50, 1)}) == 0);
    CHECK_THAT(adviseMargin(std::vector{trial(200, 50, 0), trial(300, 50, 0)}).words.at(1),
               contains("None of 300 frames") && contains("none of 600") && contains("1 in 100"));
}
