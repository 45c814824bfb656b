// Each quick way to a figure, against the plain one.

#include "core/analysis/histogram.h"
#include "core/analysis/order_statistics.h"
#include "core/analysis/outline.h"
#include "core/analysis/statistics.h"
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

TEST_CASE_METHOD(Long, "stored counts, and statistics on two cores, give what sorting gives") {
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
