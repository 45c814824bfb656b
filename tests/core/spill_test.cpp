// What is too long for memory must come back from the spill file as it went in.
#include "core/analysis/samples/lookup.h"
#include "core/analysis/samples/recent_numbers.h"
#include "core/measure/measure.h"
#include "core/model/spill/spill_sort.h"
#include "core/model/tracks/growing_track.h"
#include "core/model/tracks/track_writer.h"
#include "tests/core/dice.h"
#include "tests/support/files.h"

#include <set>

#include <deque>

using namespace takt;
using namespace takt::test;

namespace {

bool isSpilling() {
    return std::ranges::any_of(std::filesystem::directory_iterator("/proc/self/fd"), [](const auto&
                                                                                            entry) {
        std::error_code gone;
        return read_symlink(entry.path(), gone).filename().string().starts_with("taktlab-spill");
    });
}

} // namespace

TEST_CASE("thousands of lists that grow in turn keep their own values, and give their file back") {
    const auto valueOf = [](std::size_t list, std::size_t at) {
        return std::array<std::size_t, 3>{list, at, list * at};
    };
    {
        std::vector<SpillList<std::array<std::size_t, 3>>> lists(3000);
        for (std::size_t at = 0; at < 30'000; ++at) {
            for (std::size_t list = 0; list < (at < 1500 ? lists.size() : 20); ++list) {
                lists[list].add(valueOf(list, at));
            }
        }
        CHECK(isSpilling());
        for (std::size_t list = 0; list < lists.size(); ++list) {
            std::size_t right = 0;
            for (const auto value : lists[list]) {
                right += value == valueOf(list, right) ? 1U : 0U;
            }
            REQUIRE(right == (list < 20 ? 30'000 : 1500));
            REQUIRE(lists[list].at(777) == valueOf(list, 777));
        }
    }
    CHECK_FALSE(isSpilling());
}

TEST_CASE("a list that is longer than memory holds is sorted as a vector is") {
    using Pair = std::array<std::int64_t, 2>;
    forSeeds(1, [](Dice& dice) {
        std::vector<Pair> plain;
        SpillList<Pair> list;
        for (std::int64_t place = 0; place < 1'300'000; ++place) {
            list.add(plain.emplace_back(Pair{dice.below(5000), place}));
        }
        const auto key = [](const Pair& each) { return each[0]; };
        sortBy(list, key);
        std::ranges::stable_sort(plain, {}, key);
        CHECK(std::ranges::equal(list, plain));
    });
}

TEST_CASE("a spill file that cannot be made loses none of a track's rows, and says what to do") {
    const TempDir folder;
    const std::string usual = spillFolder();
    setenv("TMPDIR", (folder / "absent").c_str(), 1);
    GrowingTrack track({.columns = {"value"}});
    const auto valueOf = [](std::int64_t row) {
        return std::int64_t(std::uint64_t(row * row) * 0x9E3779B97F4A7C15 >> 1);
    };
    const auto fill = [&] {
        while (track.rowCount() < 3'000'000) {
            track.append({valueOf(track.rowCount())});
        }
    };
    CHECK_THROWS_WITH(fill(), contains("spill file in " + folder / "absent") && contains("TMPDIR"));
    setenv("TMPDIR", usual.c_str(), 1);
    fill();
    std::int64_t right = 0;
    for (const std::int64_t value : wholeColumn(track, "value")) {
        right += value == valueOf(right) ? 1 : 0;
    }
    CHECK(right == 3'000'000);
}

TEST_CASE("property: rows are packed as their columns are one by one") {
    forSeeds(400, [](Dice& dice) {
        const auto width = std::size_t(1 + dice.below(9));
        const auto count = std::size_t(1 + dice.ofBits(7));
        const std::array odd{missing, missing + 3, std::numeric_limits<std::int64_t>::max() - 5,
                             std::int64_t{0}};
        Values rows(width * count);
        std::vector<Values> columns(width);
        for (std::size_t column = 0; column < width; ++column) {
            std::int64_t value = odd.at(std::size_t(dice.below(4)));
            const std::int64_t step =
                dice.below(8) == 0 ? missing : dice.ofBits(62) * (dice.below(3) - 1);
            const auto bent = std::size_t(dice.below(2 * std::int64_t(count)));
            for (std::size_t row = 0; row < count; ++row, value = wrappingDifference(value, step)) {
                columns[column].push_back(rows[row * width + column] =
                                              value ^ (row == bent ? 1 : 0));
            }
        }
        const std::vector<PackedColumn> packed = packRows(rows, width);
        for (std::size_t column = 0; column < width; ++column) {
            const PackedColumn plain = pack(columns[column]);
            REQUIRE(std::tie(packed[column].rows, packed[column].bytes, packed[column].extent.min,
                             packed[column].extent.max) ==
                    std::tie(plain.rows, plain.bytes, plain.extent.min, plain.extent.max));
        }
    });
}

TEST_CASE("a join finds each number of a long track with holes, even one that came far too late") {
    constexpr std::int64_t count = 2'000'000;
    GrowingTrack track({.columns = {"sequence", "value"}});
    for (std::int64_t number = 0; number < count; ++number) {
        if (number % 7 != 0) {
            track.append({number, 3 * number});
        }
    }
    track.append({70, 210});
    Lookup lookup(track, "value");
    std::int64_t right = 0;
    for (std::int64_t number = 0; number < count; ++number) {
        right +=
            lookup.find(number) == (number % 7 != 0 || number == 70 ? 3 * number : missing) ? 1 : 0;
    }
    CHECK(right == count);
}

TEST_CASE("property: recent numbers are told as a set of all of them would") {
    forSeeds(300, [](Dice& dice) {
        RecentNumbers recent;
        std::set<std::int64_t> plain;
        for (std::int64_t step = 0; step < 200; ++step) {
            const std::int64_t number = step - dice.ofBits(4) + dice.ofBits(2);
            using enum RecentNumbers::Arrival;
            const bool fresh = plain.insert(number).second;
            REQUIRE(recent.add(number) == (!fresh                     ? duplicate
                                           : number < *plain.rbegin() ? reordered
                                                                      : inOrder));
        }
    });
}

TEST_CASE("after more gaps than are remembered, loss is exact and a late frame still shows") {
    constexpr Nanos period = 100'000;
    const auto track = std::make_shared<GrowingTrack>(
        TrackInfo{.columns = {"time", "sequence"}, .counter = Counter{}});
    for (std::int64_t cycle = 0; cycle <= 1'000'000; ++cycle) {
        if (cycle % 10 != 5) {
            track->append({cycle * period, cycle});
        }
        if (cycle == 999'000) {
            track->append({cycle * period + 50'000, 15});
        }
    }
    const Summary summary = measure({track}, Metric::periodDeviation,
                                    {.timeColumn = "time", .kind = CycleRecipe{period}})
                                .summary;
    // Whether the late one was a copy is no longer known.
    CHECK(summary.lost == 100'000);
    CHECK(summary.reordered == 1);
    CHECK(summary.statistics.max == (999'000 - 15) * period + 50'000);
}

TEST_CASE("thousands of writers at once give back every row, pending or not") {
    constexpr std::size_t writerCount = 3000;
    const auto rowOf = [](std::size_t writer, std::int64_t n) {
        return std::array{n * 1'000'000 + n * n % 401,
                          n % 97 == 5 ? missing : static_cast<std::int64_t>(writer) - n,
                          n % 2 == 0 ? INT64_MAX : 0};
    };
    std::deque<PackedTrack> tracks;
    std::deque<TrackWriter> writers;
    for (std::size_t writer = 0; writer < writerCount; ++writer) {
        writers.emplace_back(tracks.emplace_back(TrackInfo{.columns = {"a", "b", "c"}}));
    }
    for (std::int64_t n = 0; n < 1500; ++n) {
        for (std::size_t writer = 0; writer < writerCount; ++writer) {
            writers[writer].append(rowOf(writer, n));
        }
    }
    for (std::size_t writer = 0; writer < writerCount; writer += 37) {
        const std::size_t column = writer % 3;
        std::vector<std::int64_t> expected;
        for (std::int64_t n = 0; n < 1500; ++n) {
            expected.push_back(rowOf(writer, n).at(column));
        }
        std::vector<std::int64_t> values;
        writers[writer].readPending(column, values);
        CHECK(values == expected);
        writers[writer].flush();
        tracks[writer].read(0, column, values);
        CHECK(values == expected);
    }
}
