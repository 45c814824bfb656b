#include "core/analysis/samples/statistics.h"

#include "core/model/vectorised.h"

#include <array>
#include <bit>
#include <cmath>

namespace takt {
namespace {

template <typename Visit>
void forEachChunk(const Samples& samples, const Progress& progress, Visit visit) {
    std::vector<std::int64_t> values;
    for (std::size_t chunk = 0; chunk < samples.track.chunkCount(); ++chunk) {
        progress.throwIfCancelled();
        samples.track.read(chunk, Samples::value, values);
        visit(values);
    }
}

/// Closes in on the value of one rank: each pass counts the range that holds it into bins, and
/// keeps the bin that holds it. A range of 65 µs takes one pass, and one of 4 s takes two.
class RankSearch {
public:
    RankSearch(std::int64_t rank, Extent range, int binBits)
        : rank_(rank), low_(range.min),
          span_(static_cast<std::uint64_t>(wrappingDifference(range.max, range.min))),
          binBits_(binBits) {
        prepare();
    }

    bool done() const { return span_ == 0; }
    std::int64_t value() const { return low_; }
    bool sameRange(const RankSearch& other) const {
        return low_ == other.low_ && span_ == other.span_;
    }

    void count(const std::vector<std::int64_t>& values) {
        const std::int64_t low = low_;
        const std::uint64_t span = span_;
        const int shift = shift_;
        std::int64_t* const bins = bins_.data();
        for (const std::int64_t value : values) {
            const auto offset = static_cast<std::uint64_t>(wrappingDifference(value, low));
            if (offset <= span) {
                ++bins[offset >> shift];
            }
        }
    }

    void takeCountsFrom(const RankSearch& other) { bins_ = other.bins_; }

    void narrow() {
        std::uint64_t bin = 0;
        for (; rank_ > bins_[bin]; ++bin) {
            rank_ -= bins_[bin];
        }
        const std::uint64_t skipped = bin << shift_;
        low_ = static_cast<std::int64_t>(static_cast<std::uint64_t>(low_) + skipped);
        span_ = std::min(span_ - skipped, (std::uint64_t{1} << shift_) - 1);
        prepare();
    }

private:
    void prepare() {
        shift_ = std::max(0, static_cast<int>(std::bit_width(span_)) - binBits_);
        bins_.assign((span_ >> shift_) + 1, 0);
    }

    std::int64_t rank_;
    std::int64_t low_;
    std::uint64_t span_;
    int binBits_;
    int shift_ = 0;
    std::vector<std::int64_t> bins_;
};

/// The sum about the pivot, and the sum of squares about the mean.
TAKT_VECTORISED std::pair<Int128, double> momentsOf(const std::vector<std::int64_t>& values,
                                                    std::int64_t pivot) {
    const auto rows = static_cast<std::int64_t>(values.size());
    // Values within 16 ms of the first, as most are, can be summed in 64 bits.
    constexpr std::uint64_t reach = 1U << 24;
    static_assert(chunkRows <= 4096);
    const std::int64_t least = wrappingDifference(values[0], reach);
    std::uint64_t bits = 0;
    std::uint64_t nearSum = 0;
    std::uint64_t nearSquares = 0;
    for (const std::int64_t value : values) {
        const auto offset = static_cast<std::uint64_t>(wrappingDifference(value, least));
        bits |= offset;
        nearSum += offset;
        nearSquares +=
            std::uint64_t{static_cast<std::uint32_t>(offset)} * static_cast<std::uint32_t>(offset);
    }
    if (bits < 2 * reach) {
        return {(Int128{values[0]} - reach - pivot) * rows + nearSum,
                static_cast<double>(Int128{nearSquares} * rows - Int128{nearSum} * nearSum) /
                    static_cast<double>(rows)};
    }
    Int128 sum = -Int128{pivot} * rows;
    for (const std::int64_t value : values) {
        sum += value;
    }
    const double mean = static_cast<double>(sum) / static_cast<double>(rows);
    double squares = 0;
    for (const std::int64_t value : values) {
        const double spread = static_cast<double>(wrappingDifference(value, pivot)) - mean;
        squares += spread * spread;
    }
    return {sum, squares};
}

/// The mean from an exact sum, and the deviation from each chunk's spread about its own mean:
/// squares of raw intervals would lose 12 ns of jitter in a period of 1 s.
struct Moments {
    std::int64_t pivot = 0;
    Int128 sum = 0;
    double seen = 0;
    double squares = 0;

    void add(const std::vector<std::int64_t>& values) {
        const auto rows = static_cast<double>(values.size());
        const auto [chunkSum, chunkSquares] = momentsOf(values, pivot);
        const double chunkMean = static_cast<double>(chunkSum) / rows;
        squares += chunkSquares;
        if (seen > 0) {
            const double apart = chunkMean - static_cast<double>(sum) / seen;
            squares += apart * apart * seen * rows / (seen + rows);
        }
        sum += chunkSum;
        seen += rows;
    }
};

/// Its first pass serves the moments too.
std::vector<std::int64_t> percentiles(const Samples& samples, Extent range,
                                      std::initializer_list<std::int64_t> perMille,
                                      const Progress& progress, Moments& moments) {
    const std::int64_t count = samples.count();
    // No more bins than samples, or a capture of many short streams spends its time clearing them.
    const int binBits =
        std::clamp(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))), 6, 16);
    std::vector<RankSearch> searches;
    for (const std::int64_t share : perMille) {
        searches.emplace_back((share * count + 999) / 1000, range, binBits);
    }
    const auto repeatsPrevious = [&](std::size_t at) {
        return at > 0 && searches[at].sameRange(searches[at - 1]);
    };
    for (bool first = true; first || !std::ranges::all_of(searches, &RankSearch::done);
         first = false) {
        forEachChunk(samples, progress, [&](const std::vector<std::int64_t>& values) {
            if (first) {
                moments.add(values);
            }
            for (std::size_t at = 0; at < searches.size(); ++at) {
                if (!repeatsPrevious(at)) {
                    searches[at].count(values);
                }
            }
        });
        for (std::size_t at = 0; at < searches.size(); ++at) {
            if (repeatsPrevious(at)) {
                searches[at].takeCountsFrom(searches[at - 1]);
            }
        }
        std::for_each(searches.begin(), searches.end(), std::mem_fn(&RankSearch::narrow));
    }
    std::vector<std::int64_t> values(searches.size());
    std::transform(searches.begin(), searches.end(), values.begin(),
                   std::mem_fn(&RankSearch::value));
    return values;
}

} // namespace

Statistics statistics(const Samples& samples, const Progress& progress) {
    Statistics result{.count = samples.count()};
    if (samples.count() == 0) {
        return result;
    }
    const Extent range = samples.track.extent(Samples::value);
    result.min = samples.sample(range.min);
    result.max = samples.sample(range.max);
    result.range = static_cast<double>(Int128{range.max} - range.min);
    Moments moments{static_cast<std::int64_t>(std::min(samples.zero, 0x1p62))};
    const auto values = percentiles(samples, range, {500, 990, 999}, progress, moments);
    result.mean = static_cast<double>(moments.sum) / moments.seen + samples.sample(moments.pivot);
    result.stddev = std::sqrt(moments.squares / moments.seen);
    result.p50 = samples.sample(values[0]);
    result.p99 = samples.sample(values[1]);
    result.p999 = samples.sample(values[2]);
    return result;
}

std::int64_t countBetween(const Samples& samples, double low, double high) {
    const auto inside = [&](std::int64_t value) {
        return samples.sample(value) >= low && samples.sample(value) <= high;
    };
    std::int64_t count = 0;
    std::vector<std::int64_t> values;
    const auto isMixed = [&](ChunkHead chunks) {
        const ColumnHead& column = chunks[Samples::value];
        const bool allInside = inside(column.extent.min) && inside(column.extent.max);
        count += allInside ? column.rows : 0;
        return !allInside && column.extent.min != column.extent.max;
    };
    samples.track.forEachChunk(isMixed, [&](ChunkHead chunk) {
        samples.track.read(chunk[Samples::value], values);
        count += std::count_if(values.begin(), values.end(), inside);
    });
    return count;
}

std::int64_t countAbove(const Samples& samples, Nanos limit) {
    return samples.count() - countBetween(samples, -std::numeric_limits<double>::infinity(),
                                          static_cast<double>(limit));
}

} // namespace takt
