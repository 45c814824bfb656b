#pragma once

#include "core/model/tracks/track.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <random>

namespace takt::test {

using Values = std::vector<std::int64_t>;

struct Dice {
    std::mt19937_64 random;

    std::int64_t below(std::int64_t end) { return std::int64_t(random() % std::uint64_t(end)); }
    /// As often small as large.
    std::int64_t ofBits(std::int64_t most) { return below(std::int64_t{1} << below(most + 1)); }

    /// Constant, coarse, heavy-tailed or in order; often about a chunk long.
    Values values(int bits) {
        Values all(
            std::size_t(below(4) == 0 ? std::int64_t{chunkRows} - 1 + below(3) : 1 + ofBits(14)));
        const std::int64_t middle = ofBits(bits) - ofBits(bits);
        const std::int64_t step = 1 + ofBits(10);
        const std::int64_t width = below(bits - 10);
        for (std::int64_t& value : all) {
            value = middle + step * (ofBits(width) - ofBits(width));
        }
        if (below(4) == 0) {
            std::ranges::sort(all);
        }
        return all;
    }
};

template <typename Check>
void forSeeds(std::uint64_t count, Check check) {
    for (std::uint64_t seed = 1; seed <= count; ++seed) {
        CAPTURE(seed);
        Dice dice{std::mt19937_64(seed)};
        check(dice);
    }
}

} // namespace takt::test
