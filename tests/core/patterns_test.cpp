#include "core/analysis/patterns/fold.h"
#include "core/analysis/patterns/patterns.h"
#include "tests/support/catch.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

constexpr Nanos period = 10'000'000;

/// Round trips at 100 Hz around 190 µs, with a long tail.
class Trips {
public:
    Trips(std::size_t count, unsigned seed) : random(seed), values(count) {
        std::normal_distribution<double> noise(190'000, 1500);
        std::exponential_distribution<double> tail(1.0 / 1000);
        for (double& value : values) {
            value = noise(random) + tail(random);
        }
    }

    double between(double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    }

    /// Adds the shape every so many seconds, give or take `jitter`. Returns how often.
    std::int64_t recur(double seconds, const std::vector<double>& shape, double jitter = 0) {
        std::int64_t count = 0;
        const double first = between(0.1, 0.9) * seconds;
        while (add(first + static_cast<double>(count) * seconds + between(-1, 1) * jitter, shape)) {
            ++count;
        }
        return count;
    }

    /// At random times, each of a random size and up to so many samples long.
    void scatter(int count, double mostNs, double longest = 1) {
        for (int spike = 0; spike < count; ++spike) {
            add(between(0, static_cast<double>(values.size()) / 100),
                std::vector(static_cast<std::size_t>(between(1, longest + 1)),
                            between(0.1, 1) * mostNs));
        }
    }

    Samples samples() const {
        Samples all;
        SampleWriter writer(all);
        for (std::int64_t frame = 0; const double value : values) {
            writer.add(frame * period, frame + 1, std::llround(value));
            ++frame;
        }
        writer.finish();
        return all;
    }
    std::vector<Pattern> patterns() const { return findPatterns(samples(), Metric::roundTrip); }

    std::mt19937 random;
    std::vector<double> values;

private:
    bool add(double seconds, const std::vector<double>& shape) {
        const auto first = static_cast<std::size_t>(std::max(seconds, 0.0) * 100);
        for (std::size_t at = 0; at < shape.size() && first + shape.size() <= values.size(); ++at) {
            values[first + at] += shape[at];
        }
        return first + shape.size() <= values.size();
    }
};

std::vector<double> ramp(double topNs) {
    std::vector<double> shape;
    for (int step = 1; step <= 10; ++step) {
        shape.push_back(topNs * step / 10);
    }
    return shape;
}

} // namespace

TEST_CASE("study D's three patterns are found together in a noisy day") {
    Trips day(8'640'000, GENERATE(1U, 2U));
    const std::int64_t spikes = day.recur(5, {20'000});
    const std::int64_t plateaus = day.recur(318, std::vector(1500, 4000.0));
    const std::int64_t ramps = day.recur(3600, ramp(150'000), 30);
    day.scatter(300, 200'000);

    const std::vector<Pattern> found = day.patterns();
    REQUIRE(found.size() == 3);
    CHECK_THAT(found[0].everyNs, near(3600e9, 5e9));
    CHECK_THAT(static_cast<double>(found[0].occurrences), near(static_cast<double>(ramps), 1));
    CHECK_THAT(static_cast<double>(found[0].duration), near(1e8, 1.1e7));
    CHECK_THAT(found[0].sizeNs, near(150'000, 3000));
    CHECK_THAT(found[1].everyNs, near(5e9, 1e4));
    CHECK_THAT(static_cast<double>(found[1].occurrences), near(static_cast<double>(spikes), 10));
    CHECK(found[1].duration == period);
    CHECK_THAT(found[1].sizeNs, near(20'000, 1000));
    CHECK_THAT(found[2].everyNs, near(318e9, 1e8));
    CHECK(found[2].occurrences == plateaus);
    CHECK_THAT(static_cast<double>(found[2].duration), near(15e9, 2e9));
    CHECK_THAT(found[2].sizeNs, near(4000, 1000));
}

TEST_CASE("a pattern of any interval and shape is found among random spikes") {
    int found = 0;
    int extra = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        Trips trips(100'000, seed);
        const std::array shapes{std::vector{20'000.0}, ramp(50'000), std::vector(400, 4000.0)};
        const std::vector<double>& shape = shapes.at(seed % 3);
        const double shortest = 0.05 * static_cast<double>(shape.size());
        const double seconds = shortest * std::pow(100 / shortest, trips.between(0, 1));
        const auto count = static_cast<double>(trips.recur(seconds, shape));
        trips.scatter(30, 60'000);
        const std::vector<Pattern> all = trips.patterns();
        const auto right = std::ranges::count_if(all, [&](const Pattern& each) {
            return std::abs(each.everyNs / 1e9 / seconds - 1) < 0.01 &&
                   std::abs(static_cast<double>(each.occurrences) - count) <= 1 + 0.05 * count;
        });
        found += right > 0 ? 1 : 0;
        extra += std::ssize(all) > std::min<std::ptrdiff_t>(right, 1) ? 1 : 0;
    }
    WARN("found in " << found << " of 300; something else listed in " << extra);
    CHECK(found >= 297);
    CHECK(extra <= 3);
}

TEST_CASE("random spikes, bursts, plateaus and drift give no pattern") {
    int alarms = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        Trips trips(100'000, 1000 + seed);
        const auto count = static_cast<int>(std::pow(10, trips.between(0.7, 4)));
        trips.scatter(seed % 4 == 2 ? count / 100 + 5 : count, seed % 4 == 2 ? 8000 : 100'000,
                      std::array{1.0, 8.0, 1000.0, 1.0}.at(seed % 4));
        double drift = 0;
        for (std::size_t at = 0; seed % 4 == 3 && at < trips.values.size(); ++at) {
            trips.values[at] += drift += trips.between(-40, 40);
        }
        alarms += trips.patterns().empty() ? 0 : 1;
    }
    CHECK(alarms == 0);
}

TEST_CASE("a large pattern that is in step with a small one is listed apart") {
    Trips trips(300'000, 9);
    for (std::size_t at = 500; at < trips.values.size() - 10; at += 500) {
        trips.values[at] += at % 30'000 == 0 ? 150'000 : 20'000;
    }
    const std::vector<Pattern> found = trips.patterns();
    REQUIRE(found.size() == 2);
    CHECK_THAT(found[0].everyNs, near(300e9, 1e7));
    CHECK_THAT(found[1].everyNs, near(5e9, 1e6));
}

TEST_CASE("one stall of a sender that works in bunches is no pattern") {
    Samples samples;
    SampleWriter writer(samples);
    for (std::int64_t n = 0; n < 6000; ++n) {
        const bool stalled = n >= 5000 && n < 5025;
        writer.add(n < 4500 ? n / 4 * 4'000'000 + n % 4 * 60'000 : n * 1'000'000, n + 1,
                   stalled ? 15'000'000 : 50'000 + n * n % 101);
    }
    writer.finish();
    CHECK(findPatterns(samples, Metric::roundTrip).empty());
}

TEST_CASE("a timer's tick is found at four samples, and four occurrences are too few") {
    Trips ticking(20'000, 5);
    ticking.recur(0.04000001, {30'000});
    REQUIRE(ticking.patterns().size() == 1);
    CHECK_THAT(ticking.patterns()[0].everyNs, near(4e7, 1e4));

    Trips few(5000, 6);
    for (const std::size_t at : {500U, 1500U, 2500U, 3500U}) {
        few.values[at] += 90'000;
    }
    CHECK(few.patterns().empty());
    few.values[4500] += 90'000;
    CHECK(few.patterns().at(0).occurrences == 5);
}

TEST_CASE("folding puts the occurrences in the middle, and keeps the worst sample") {
    Trips trips(100'000, 7);
    trips.recur(7, {40'000});
    const Pattern pattern = trips.patterns().at(0);
    const std::vector<FoldColumn> columns =
        fold(trips.samples(), pattern.everyNs, static_cast<double>(pattern.first), 700);
    CHECK_THAT(std::ranges::max(columns, {}, &FoldColumn::meanNs).atNs, near(0, 1));
    CHECK(std::ranges::max(columns, {}, &FoldColumn::maxNs).maxNs ==
          std::round(std::ranges::max(trips.values)));
}

TEST_CASE(
    "in a run with more excursions than are held, a frequent pattern is still counted whole") {
    Trips trips(3'000'000, 1);
    const std::int64_t ticks = trips.recur(0.1, {15'000});
    const std::int64_t rare = trips.recur(2000.05, {300'000});
    const std::vector<Pattern> found = trips.patterns();
    REQUIRE(found.size() == 2);
    CHECK(found[0].occurrences == rare);
    CHECK_THAT(found[1].everyNs, near(1e8, 1e4));
    CHECK_THAT(static_cast<double>(found[1].occurrences), near(static_cast<double>(ticks), 300));
    CHECK(found[1].last > 29'999 * nanosPerSecond);
}

TEST_CASE("searching a long, noisy run stretch by stretch finds no pattern by chance") {
    Trips trips(4'000'000, GENERATE(1U, 2U));
    trips.scatter(300'000, 50'000);
    CHECK(trips.patterns().empty());
}
