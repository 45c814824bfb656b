#include "core/analysis/samples/order_statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace takt {
namespace {

constexpr int bitsOfEachPass = 10;
constexpr double ranksPerNine = 80;

/// One wanted sample. Values are offsets from the smallest, so that any two subtract.
struct Wanted {
    /// Where the range that holds it starts, and its rank within that range.
    std::uint64_t low = 0;
    std::int64_t rank = 0;
};

/// Counts the ranges that hold a wanted sample into finer bins. They are equally wide and aligned,
/// so one look-up serves all the ranks; a search for each would take hundreds of passes.
class Pass {
public:
    Pass(const std::vector<Wanted>& wanted, int rangeBits)
        : shift_(std::max(0, rangeBits - bitsOfEachPass)),
          binCount_(std::size_t{1} << (rangeBits - shift_)) {
        for (const Wanted& each : wanted) {
            if (lows_.empty() || lows_.back() != each.low) {
                lows_.push_back(each.low);
            }
        }
        bins_.resize(lows_.size() * binCount_);
    }

    int remainingBits() const { return shift_; }

    void count(std::uint64_t offset, std::int64_t times) {
        const auto next = std::ranges::upper_bound(lows_, offset);
        if (next == lows_.begin()) {
            return;
        }
        const auto range = static_cast<std::size_t>(next - lows_.begin() - 1);
        if (const std::uint64_t bin = (offset - lows_[range]) >> shift_; bin < binCount_) {
            bins_[range * binCount_ + bin] += times;
        }
    }

    void narrow(Wanted& wanted) const {
        const auto range =
            static_cast<std::size_t>(std::ranges::lower_bound(lows_, wanted.low) - lows_.begin());
        std::uint64_t bin = 0;
        for (; wanted.rank > bins_.at(range * binCount_ + bin); ++bin) {
            wanted.rank -= bins_[range * binCount_ + bin];
        }
        wanted.low += bin << shift_;
    }

private:
    int shift_;
    std::size_t binCount_;
    std::vector<std::uint64_t> lows_;
    std::vector<std::int64_t> bins_;
};

} // namespace

std::vector<double> orderStatistics(std::span<const Samples* const> sets,
                                    std::span<const std::int64_t> ranks, const Progress& progress) {
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    std::int64_t most = std::numeric_limits<std::int64_t>::min();
    for (const Samples* samples : sets) {
        if (const Extent extent = samples->track.extent(Samples::value); !extent.empty()) {
            least = std::min(least, extent.min);
            most = std::max(most, extent.max);
        }
    }
    const auto offsetOf = [least](std::int64_t value) {
        return static_cast<std::uint64_t>(wrappingDifference(value, least));
    };
    std::vector<Wanted> wanted;
    for (const std::int64_t rank : ranks) {
        wanted.push_back({0, rank});
    }
    for (auto bits = static_cast<int>(std::bit_width(offsetOf(most))); bits > 0;) {
        Pass pass(wanted, bits);
        for (const Samples* samples : sets) {
            forEachValue(*samples, progress, [&](std::int64_t value, std::int64_t times) {
                pass.count(offsetOf(value), times);
            });
        }
        std::ranges::for_each(wanted, [&](Wanted& each) { pass.narrow(each); });
        bits = pass.remainingBits();
    }
    std::vector<double> found;
    for (const Wanted& each : wanted) {
        found.push_back(sets.front()->sample(
            static_cast<std::int64_t>(static_cast<std::uint64_t>(least) + each.low)));
    }
    return found;
}

std::vector<std::int64_t> ranksOverNines(std::int64_t count) {
    const double factor = std::pow(10.0, -1 / ranksPerNine);
    std::vector<std::int64_t> ranks;
    for (std::int64_t left = count; left > 0;
         left =
             std::min<std::int64_t>(left - 1, std::llround(static_cast<double>(left) * factor))) {
        ranks.push_back(count - left + 1);
    }
    return ranks;
}

} // namespace takt
