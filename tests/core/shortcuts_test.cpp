// Each quick way to a figure, against the plain one.

#include "core/analysis/cycles/cycle_walk.h"
#include "core/analysis/reduce/histogram.h"
#include "core/analysis/reduce/outline.h"
#include "core/analysis/samples/order_statistics.h"
#include "core/analysis/samples/statistics.h"
#include "core/model/tracks/track_writer.h"
#include "tests/support/catch.h"

#include <numeric>
#include <random>

using namespace takt;

namespace {

struct Long {
    std::vector<double> values;
    Samples samples;

    explicit Long(std::uint64_t spread = 3000) {
        std::mt19937_64 random(3);
        SampleWriter writer(samples);
        for (std::int64_t frame = 1; frame <= 4'200'000; ++frame) {
            const std::uint64_t own = random() % 500 == 0 ? 1'000'000 : spread;
            writer.add(frame * 1000, frame, std::llround(values.emplace_back(random() % own)));
        }
        writer.finish();
    }
};

} // namespace

TEST_CASE_METHOD(Long, "a zoomable trace has real samples, and the extremes of any span") {
    makeZoomable(samples);
    REQUIRE(samples.coarser->coarser != nullptr);
    std::mt19937_64 random(4);
    for (int trial = 0; trial < 200; ++trial) {
        const std::size_t count = values.size() >> random() % 12;
        const std::size_t first = random() % (values.size() - count + 1);
        const Trace shown =
            trace(samples, Along::frame,
                  {static_cast<double>(first + 1), static_cast<double>(first + count)}, 20);
        const auto [least, most] = std::minmax_element(&values[first], &values[first] + count);
        REQUIRE(std::ranges::min(shown.points, {}, &TracePoint::ns).ns == *least);
        REQUIRE(std::ranges::max(shown.points, {}, &TracePoint::ns).ns == *most);
        REQUIRE(shown.points.size() == 40);
        for (const TracePoint& point : shown.points) {
            REQUIRE(point.ns == values[static_cast<std::size_t>(point.at) - 1]);
        }
    }
}

TEST_CASE_METHOD(Long, "stored counts, and the statistics, give what sorting gives") {
    const Samples standIn = samplesOf(*outlineOf(samples));
    REQUIRE(standIn.track.rowCount() < 5000);
    REQUIRE(standIn.count() == samples.count());
    CHECK(histogram(standIn, 50).counts == histogram(samples, 50).counts);

    std::ranges::sort(values);
    const std::vector<std::int64_t> ranks = ranksOverNines(standIn.count());
    const std::vector<double> found = orderStatistics(std::array{&standIn}, ranks);
    for (std::size_t at = 0; at < ranks.size(); ++at) {
        REQUIRE(found[at] == values[static_cast<std::size_t>(ranks[at] - 1)]);
    }
    const Statistics all = statistics(samples);
    CHECK(all.p99 == values[4'158'000 - 1]);
    CHECK_THAT(all.mean.value(),
               test::near(std::accumulate(values.begin(), values.end(), 0.0) / 4.2e6, 1e-9));
}

TEST_CASE("values too various to count are not counted in part") {
    CHECK(outlineOf(Long(10'000'000).samples)->counts.empty());
}

TEST_CASE("steady chunks are walked as their frames would be, one by one") {
    const bool counted = GENERATE(true, false);
    std::mt19937_64 random(5);
    PackedTrack track({.columns = {"time", "sequence"},
                       .counter = counted ? std::optional(Counter{65536}) : std::nullopt});
    TrackWriter writer(track);
    for (std::int64_t cycle = 0; cycle < 400'000; ++cycle) {
        const std::uint64_t fate = random() % 40'000;
        cycle += fate == 0 ? 1 : 0;
        cycle += fate == 1 ? 50 : 0;
        cycle -= fate == 2 ? 1 : 0;
        const Nanos time = cycle * 1'000'000 + 8 * Nanos(random() % 500);
        writer.append({fate == 3 ? missing : time, cycle % 65536});
    }
    writer.flush();
    const StreamFrames frames(track, "time");
    const CycleShape shape = findCycleShape(frames, {});
    // Asking for the fit's points turns the quick path off.
    Samples grid;
    SampleWriter points(grid);
    const CycleWalk plain = walkCycles(frames, shape, {1e6, 1e6}, {}, &points);
    const CycleWalk quick = walkCycles(frames, shape, {1e6, 1e6}, {});
    CHECK(quick.summary.cycles.value().pauses > 3);
    CHECK(quick.summary == plain.summary);
    CHECK(quick.beforeLongest == plain.beforeLongest);
    CHECK(quick.longestUnpaused == plain.longestUnpaused);

    for (const char* column : {"time", "frame", "value"}) {
        CHECK(
            (wholeColumn(quick.samples.track, column) == wholeColumn(plain.samples.track, column)));
    }
}

TEST_CASE("an even stream has the shape that the search for bursts gives it") {
    const std::optional<double> given = GENERATE(std::optional<double>(), 1e6, 4e6);
    const Nanos spread = GENERATE(1, 1000, 100'000);
    const auto shapeOf = [&](bool endsInPause) {
        std::mt19937_64 random(6);
        PackedTrack track({.columns = {"time"}});
        TrackWriter writer(track);
        for (std::int64_t cycle = 0; cycle < 5000; ++cycle) {
            writer.append({cycle * 1'000'000 + Nanos(random() >> 1) % spread});
        }
        if (endsInPause) {
            writer.append({Nanos{5100} * 1'000'000 + 550'000});
        }
        writer.flush();
        return findCycleShape(StreamFrames(track, "time"), {given});
    };
    // A pause turns the quick path off, and is no part of the shape.
    const CycleShape plain = shapeOf(true);
    const CycleShape quick = shapeOf(false);
    CHECK(quick.regular);
    CHECK(plain.regular);
    CHECK(quick.burstGap == plain.burstGap);
    CHECK(quick.cycleNs == plain.cycleNs);
    CHECK(quick.frameNs == plain.frameNs);
}
