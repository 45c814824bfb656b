#include "core/analysis/reduce/histogram.h"
#include "core/analysis/reduce/slice.h"
#include "core/analysis/reduce/trace.h"
#include "core/analysis/samples/statistics.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <numeric>
#include <random>

using namespace takt;
using namespace takt::test;

namespace {

using Values = std::vector<std::int64_t>;

Samples samplesOf(const Values& values) {
    Samples samples;
    samples.start = today;
    SampleWriter writer(samples);
    std::int64_t frame = 0;
    for (const std::int64_t value : values) {
        writer.add(today + frame * millisecond, frame + 1, value);
        ++frame;
    }
    writer.finish();
    return samples;
}

Values noise(std::size_t count, std::int64_t width) {
    std::mt19937_64 random(count);
    std::uniform_int_distribution<std::int64_t> spread(-width, width);
    Values values(count);
    std::generate(values.begin(), values.end(), [&] { return spread(random); });
    return values;
}

} // namespace

TEST_CASE("statistics equal those of a plain sort") {
    const std::size_t count = GENERATE(1U, 2U, 10U, 1000U, 4097U, 50'001U);
    const std::int64_t width = GENERATE(as<std::int64_t>{}, 0, 30, 1'000'000, 1'000'000'000'000);
    Values values = noise(count, width);
    const Statistics result = statistics(samplesOf(values));

    std::sort(values.begin(), values.end());
    const auto ranked = [&](std::size_t perMille) {
        return double(values[(perMille * count + 999) / 1000 - 1]);
    };
    const long double mean = std::accumulate(values.begin(), values.end(), 0.0L) / count;
    long double squares = 0;
    for (const std::int64_t value : values) {
        squares += (value - mean) * (value - mean);
    }
    CHECK(result.count == std::int64_t(count));
    CHECK(result.min == double(values.front()));
    CHECK(result.max == double(values.back()));
    CHECK(result.p50 == ranked(500));
    CHECK(result.p99 == ranked(990));
    CHECK(result.p999 == ranked(999));
    const double margin = double(width) * 1e-12;
    CHECK_THAT(result.mean.value(), near(double(mean), margin));
    CHECK_THAT(result.stddev.value(), near(double(std::sqrt(squares / count)), margin));
}

TEST_CASE("no samples give no figures, not zeros") {
    CHECK(statistics(samplesOf({})) == Statistics{.count = 0});
}

TEST_CASE("a histogram holds every sample, the lone worst one included") {
    Values values = noise(20'000, 30);
    values[12'345] = 9'000'000;
    const Samples samples = samplesOf(values);
    const Histogram bins = histogram(samples, chooseBinWidth(std::array{&samples}, 200));
    CHECK(std::accumulate(bins.counts.begin(), bins.counts.end(), std::int64_t{0}) == 20'000);
    CHECK(bins.counts.back() == 1);
    CHECK(bins.startNs + double(bins.binWidth) * double(bins.counts.size()) > 9e6);
}

TEST_CASE("bins are whole steps of the timestamps, so even data draws no comb") {
    Values values;
    for (std::int64_t step = -600; step < 600; ++step) {
        values.push_back(step * 8);
    }
    Samples samples = samplesOf(values);
    samples.step = 8;
    const Histogram bins = histogram(samples, chooseBinWidth(std::array{&samples}, 200));
    const Values inner(bins.counts.begin() + 1, bins.counts.end() - 1);
    CHECK(inner == Values(inner.size(), bins.binWidth / 8));
}

TEST_CASE("a trace keeps the extremes of whatever span it shows") {
    const Values values = noise(100'000, 1'000'000);
    const Samples samples = samplesOf(values);
    const std::int64_t frames = GENERATE(50, 7000, 90'000);
    const Trace shown = trace(samples, Along::frame, {5001, 5000 + double(frames)}, 100);
    const auto [lowest, highest] = std::ranges::minmax(shown.points, {}, &TracePoint::ns);
    const auto [least, most] =
        std::minmax_element(values.begin() + 5000, values.begin() + 5000 + frames);
    CHECK(lowest.ns == double(*least));
    CHECK(highest.ns == double(*most));
    CHECK(highest.at == double(most - values.begin() + 1));
    CHECK(shown.everySample == (frames == 50));
    CHECK(shown.points.size() <= 201);
}

TEST_CASE("a slice and the worst samples agree with a plain search") {
    std::mt19937_64 random(5);
    Values values(20'000);
    std::ranges::generate(values,
                          [&] { return static_cast<std::int64_t>(random() % 100'000) - 60'000; });
    const Samples samples = samplesOf(values);

    CHECK(statistics(slice(samples, Along::frame, {1000, 17'000})) ==
          statistics(slice(samples, Along::time, {998.5e6, 16'999e6})));
    const Statistics part = statistics(slice(samples, Along::frame, {1000, 17'000}));
    CHECK(part.count == 16'001);
    CHECK(part.max == *std::max_element(values.begin() + 999, values.begin() + 17'000));

    const bool byMagnitude = GENERATE(false, true);
    Values sorted = values;
    std::ranges::stable_sort(sorted, std::greater(),
                             [&](auto value) { return byMagnitude ? std::abs(value) : value; });
    const std::vector<Sample> worst =
        worstSamples(samples, 50, byMagnitude ? Worst::farthest : Worst::highest);
    REQUIRE(worst.size() == 50);
    for (std::size_t rank = 0; rank < worst.size(); ++rank) {
        CHECK(worst[rank].ns == static_cast<double>(sorted[rank]));
        CHECK(values.at(static_cast<std::size_t>(worst[rank].frame - 1)) == sorted[rank]);
    }
}
