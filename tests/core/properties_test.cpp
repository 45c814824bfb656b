// Seeded random cases, each against a version that is too plain to be wrong in the same way.
#include "core/analysis/reduce/histogram.h"
#include "core/analysis/samples/order_statistics.h"
#include "core/analysis/samples/sequence_set.h"
#include "core/analysis/samples/statistics.h"
#include "core/import/results/result.h"
#include "core/import/results/text_file.h"
#include "core/measure/measure.h"
#include "tests/core/dice.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

using namespace takt;
using namespace takt::test;

namespace {

Samples samplesOf(const Values& values, double zero = 0) {
    Samples samples;
    samples.zero = zero;
    SampleWriter writer(samples);
    for (std::int64_t frame = 0; const std::int64_t value : values) {
        ++frame;
        writer.add(frame * millisecond, frame, value);
    }
    writer.finish();
    return samples;
}

void checkStatistics(const Statistics& found, Values values, double zero = 0) {
    std::ranges::sort(values);
    const auto ranked = [&](std::size_t perMille) {
        return double(values.at((perMille * values.size() + 999) / 1000 - 1)) - zero;
    };
    REQUIRE(found.count == std::ssize(values));
    REQUIRE(found.min == double(values.front()) - zero);
    REQUIRE(found.max == ranked(1000));
    REQUIRE(found.p50 == ranked(500));
    REQUIRE(found.p99 == ranked(990));
    REQUIRE(found.p999 == ranked(999));
    const auto count = static_cast<long double>(values.size());
    const long double mean = std::accumulate(values.begin(), values.end(), 0.0L) / count;
    long double squares = 0;
    for (const std::int64_t value : values) {
        squares += (value - mean) * (value - mean);
    }
    const double margin = 1e-12 * std::max({std::abs(*found.min), std::abs(*found.max), zero, 1.0});
    REQUIRE_THAT(found.mean.value(), near(double(mean - zero), margin));
    REQUIRE_THAT(found.stddev.value(), near(double(std::sqrt(squares / count)), margin));
}

/// From the format's description in packed_column.h.
std::string plainlyPacked(const Values& values) {
    Values deltas;
    for (std::size_t row = 1; row < values.size(); ++row) {
        deltas.push_back(std::int64_t(std::uint64_t(values[row]) - std::uint64_t(values[row - 1])));
    }
    const auto smallest = std::uint64_t(deltas.empty() ? 0 : std::ranges::min(deltas));
    std::vector<std::string> planes(8);
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        for (const std::int64_t delta : deltas) {
            planes[plane] += char((std::uint64_t(delta) - smallest) >> (8 * plane));
        }
    }
    while (!planes.empty() && planes.back().find_first_not_of('\0') == std::string::npos) {
        planes.pop_back();
    }
    return std::accumulate(planes.begin(), planes.end(),
                           bytesOf(std::uint64_t(values[0]), 8, std::endian::little) +
                               bytesOf(smallest, 8, std::endian::little));
}

/// The true numbers of frames as they arrive: some lost, some twice, some overtaken.
Values arrivals(Dice& dice) {
    Values numbers;
    const std::int64_t rarity = 20 + dice.ofBits(10);
    for (std::int64_t number = 0, end = 200 + dice.ofBits(14); number < end; ++number) {
        if (dice.below(rarity) == 0) {
            number += dice.ofBits(5);
        }
        numbers.push_back(number);
        if (dice.below(rarity) == 0) {
            const std::int64_t back = dice.below(std::min<std::int64_t>(3, std::ssize(numbers)));
            numbers.push_back(numbers.end()[-1 - back]);
        } else if (dice.below(rarity) == 0 && numbers.size() > 1) {
            std::swap(numbers.end()[-1], numbers.end()[-2]);
        }
    }
    return numbers;
}

} // namespace

TEST_CASE("property: statistics are those of a sort, whatever the shape and the zero") {
    forSeeds(150, [](Dice& dice) {
        const Values values = dice.values(50);
        const double zero = dice.below(2) == 0 ? 0 : 1e9 / 4800;
        checkStatistics(statistics(samplesOf(values, zero)), values, zero);
    });
}

TEST_CASE("property: a tool's histogram has the statistics of the samples that it counts") {
    forSeeds(60, [](Dice& dice) {
        const Values values = dice.values(36);
        ToolResult result{.readings = {.binned = true}};
        for (const std::int64_t value : values) {
            ++result.bins[value];
        }
        RunData data;
        addResult(data, std::move(result), {});
        checkStatistics(data.run.measurements.at(0).summary.statistics, values);
    });
}

TEST_CASE("property: ranks among several sets, counts and bins are those of a plain search") {
    forSeeds(60, [](Dice& dice) {
        Values values = dice.values(44);
        const Values others = dice.values(44);
        const Samples one = samplesOf(values);
        const Samples two = samplesOf(others);

        const std::int64_t limit = values[std::size_t(dice.below(std::ssize(values)))];
        REQUIRE(countAbove(one, limit) ==
                std::ranges::count_if(values, [&](std::int64_t value) { return value > limit; }));

        const Histogram bins = histogram(one, chooseBinWidth(std::array{&one}, 50));
        Values counts(bins.counts.size());
        for (const std::int64_t value : values) {
            ++counts.at(std::size_t((double(value) - bins.startNs) / double(bins.binWidth)));
        }
        REQUIRE(bins.counts == counts);

        values.insert(values.end(), others.begin(), others.end());
        std::ranges::sort(values);
        const Values ranks = ranksOverNines(std::ssize(values));
        std::vector<double> ranked;
        for (const std::int64_t rank : ranks) {
            ranked.push_back(double(values.at(std::size_t(rank - 1))));
        }
        REQUIRE(orderStatistics(std::array{&one, &two}, ranks) == ranked);
    });
}

TEST_CASE("property: a counter that wraps gives what the true numbers give") {
    forSeeds(150, [](Dice& dice) {
        const std::int64_t step = dice.below(2) == 0 ? 1 : 32;
        const std::int64_t modulus = step << (8 + dice.below(12));
        const std::int64_t first = modulus - step * dice.below(200);
        const auto track = std::make_shared<GrowingTrack>(
            TrackInfo{.columns = {"time", "sequence"}, .counter = Counter{modulus, step}});
        std::set<std::int64_t> seen;
        std::int64_t duplicates = 0;
        std::int64_t reordered = 0;
        // From which frame to which, and how long that took.
        std::vector<std::pair<std::int64_t, Nanos>> spans;
        std::map<std::int64_t, Nanos> inOrder;
        Nanos time = 0;
        for (const std::int64_t number : arrivals(dice)) {
            time = std::max(time + 1000, today + number * millisecond + dice.below(500));
            track->append({time, (first + number * step) % modulus});
            if (!seen.insert(number).second) {
                ++duplicates;
                continue;
            }
            reordered += number < *seen.rbegin() ? 1 : 0;
            if (!inOrder.empty()) {
                const auto above = inOrder.lower_bound(number);
                const auto& [from, then] =
                    *std::prev(above == inOrder.begin() ? inOrder.end() : above);
                spans.emplace_back(number - from, time - then);
            }
            if (number == *seen.rbegin()) {
                inOrder[number] = time;
            }
        }
        const Summary summary = measure({track}, Metric::periodDeviation,
                                        {.timeColumn = "time", .kind = CycleRecipe{1e6}})
                                    .summary;
        REQUIRE(summary.lost == *seen.rbegin() - *seen.begin() + 1 - std::ssize(seen));
        REQUIRE(summary.duplicates == duplicates);
        REQUIRE(summary.reordered == reordered);
        REQUIRE(summary.cycles.value().restarts == 0);
        Values intervals;
        for (const auto& [cycles, elapsed] : spans) {
            intervals.push_back(
                elapsed -
                std::llround(double(cycles - 1) * summary.cycles.value().fittedPeriodNs.value()));
        }
        REQUIRE_THAT(*summary.cycles.value().fittedPeriodNs, near(1e6, 2));
        REQUIRE(summary.statistics.count == std::ssize(seen) - 1);
        // An overtaken frame's sample is rounded once more.
        REQUIRE_THAT(summary.statistics.max.value(),
                     near(double(std::ranges::max(intervals)) - 1e6, 3));
        REQUIRE_THAT(summary.statistics.min.value(),
                     near(double(std::ranges::min(intervals)) - 1e6, 3));
        if (reordered == 0) {
            checkStatistics(summary.statistics, intervals, 1e6);
        }
    });
}

TEST_CASE("property: ranges of sequence numbers act as sets of them do") {
    forSeeds(500, [](Dice& dice) {
        std::array<std::set<std::int64_t>, 2> plain;
        std::array<SequenceSet, 2> sets;
        for (std::size_t which = 0; which < sets.size(); ++which) {
            std::vector<SequenceSet::Range> ranges(std::size_t(dice.below(12)));
            for (auto& [first, end] : ranges) {
                first = dice.below(100);
                end = first + 1 + dice.ofBits(5);
                for (std::int64_t number = first; number < end; ++number) {
                    plain.at(which).insert(number);
                }
            }
            SpillList<SequenceSet::Range> list;
            list.add(ranges);
            sets.at(which) = SequenceSet(std::move(list));
        }
        const SequenceSet rest = sets[0] - sets[1];
        REQUIRE(sets[0].size() == std::ssize(plain[0]));
        for (std::int64_t number = 0; number < 140; ++number) {
            REQUIRE((rest & SequenceSet(SequenceSet::Range{number, number + 1})).size() ==
                    (plain[0].contains(number) && !plain[1].contains(number) ? 1 : 0));
        }
    });
}

TEST_CASE("property: a packed column has the bytes that the workspace's format describes") {
    forSeeds(150, [](Dice& dice) {
        Values values = dice.values(61);
        for (std::int64_t odd = dice.below(4); odd > 0; --odd) {
            values[std::size_t(dice.below(std::ssize(values)))] =
                dice.below(2) == 0 ? missing : std::numeric_limits<std::int64_t>::max();
        }
        const PackedColumn column = pack(values);
        REQUIRE(std::string(column.bytes.begin(), column.bytes.end()) == plainlyPacked(values));
        Values back;
        unpack(column, back);
        REQUIRE(back == values);
        std::erase(values, missing);
        REQUIRE(column.extent.empty() == values.empty());
        if (!values.empty()) {
            REQUIRE(column.extent.min == std::ranges::min(values));
            REQUIRE(column.extent.max == std::ranges::max(values));
        }
    });
}

TEST_CASE("property: a number in a text is read to the nanosecond, wherever its point is") {
    forSeeds(2000, [](Dice& dice) {
        const std::int64_t ns = dice.ofBits(62);
        const std::int64_t decimals = dice.below(15);
        std::string text = std::string(15, '0') + std::to_string(ns);
        text.insert(text.end() - decimals, '.');
        text += "e" + std::to_string(decimals - 9);
        CAPTURE(text);
        REQUIRE(scaledNumber(text, nanosPerSecond) == ns);
        REQUIRE(scaledNumber("-" + text, nanosPerSecond) == -ns);
    });
}
