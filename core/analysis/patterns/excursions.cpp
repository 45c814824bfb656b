#include "core/analysis/patterns/excursions.h"

#include "core/analysis/samples/median.h"
#include "core/model/vectorised.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace takt {
namespace {

constexpr std::size_t leastBlocksInRun = 30;
constexpr std::size_t valuesForSpread = 16'384;
/// Three standard deviations of a normal distribution, in median absolute deviations.
constexpr float madsToStandOut = 4.45F;

struct Spread {
    float usual = 0;
    /// What is no further above the usual is noise.
    float floor = 0;
};

Spread spreadOf(std::vector<float> values, float leastFloor) {
    const float usual = medianOf(values);
    for (float& value : values) {
        value = std::abs(value - usual);
    }
    return {usual, std::max(madsToStandOut * medianOf(values), leastFloor)};
}

/// An odd stride, so that it does not keep step with every second or fourth value.
template <typename Values>
std::vector<float> someOf(Values&& values, std::size_t count, std::size_t about) {
    std::vector<float> some;
    for (std::size_t at = 0; at < count; at += (count / about) | 1U) {
        some.push_back(values[at]);
    }
    return some;
}

/// Replaces `medians` with that of each five in a row. It has no branches, so it is vectorised.
TAKT_VECTORISED void medianOfFives(std::span<const float> values, std::vector<float>& medians) {
    medians.resize(values.size() / 5);
    // By value: through std::min's references, the compiler makes branches.
    const auto least = [](float a, float b) { return a < b ? a : b; };
    const auto most = [](float a, float b) { return a > b ? a : b; };
    float* __restrict const out = medians.data();
    for (std::size_t at = 0; at < values.size() / 5; ++at) {
        const float* five = &values[5 * at];
        const float low = most(least(five[0], five[1]), least(five[2], five[3]));
        const float high = least(most(five[0], five[1]), most(five[2], five[3]));
        out[at] = most(least(low, high), least(most(low, high), five[4]));
    }
}

TAKT_VECTORISED void findHeights(std::span<const std::int64_t> values, std::int64_t origin,
                                 Spread spread, float* __restrict heights) {
    // Only 32-bit numbers can be converted in vectors, and nearly all fit.
    std::int64_t wide = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
        const std::int64_t offset = wrappingDifference(values[row], origin);
        wide |= offset ^ static_cast<std::int32_t>(offset);
        heights[row] = static_cast<float>(static_cast<std::int32_t>(offset)) - spread.usual;
    }
    for (std::size_t row = 0; wide != 0 && row < values.size(); ++row) {
        heights[row] = static_cast<float>(wrappingDifference(values[row], origin)) - spread.usual;
    }
}

/// Drops the lower half, and returns the height that later ones must pass.
float thin(Grain& grain) {
    std::vector<float> heights;
    std::ranges::transform(grain.excursions, std::back_inserter(heights), &Excursion::height);
    const float floor = medianOf(heights);
    std::erase_if(grain.excursions, [&](const Excursion& each) { return each.height <= floor; });
    grain.thinned = true;
    return floor;
}

SpillList<float> coarser(const SpillList<float>& blocks) {
    constexpr std::size_t atOnce = 5 * chunkRows;
    SpillList<float> all;
    std::vector<float> scratch;
    std::vector<float> medians;
    for (std::size_t first = 0; first < blocks.size(); first += atOnce) {
        medianOfFives(blocks.view(first, std::min(atOnce, blocks.size() - first), scratch),
                      medians);
        all.add(medians);
    }
    return all;
}

class Sifter {
public:
    static constexpr std::size_t blockSamples = 25;

    Sifter(const Samples& samples, bool bothSigns) : samples_(samples), bothSigns_(bothSigns) {
        const std::size_t chunks = samples.track.chunkCount();
        samples.track.read(0, Samples::value, values_);
        values_.resize(std::min<std::size_t>(values_.size(), 255));
        origin_ = medianOf(values_);
        std::vector<float> some;
        for (std::size_t at = 0; at < chunks; at += chunks / 16 + 1) {
            readHeights(at);
            std::ranges::copy(someOf(heights_, heights_.size(), 256), std::back_inserter(some));
        }
        spread_ = spreadOf(std::move(some), 1.5F * static_cast<float>(samples.step));
        measureSteps();
    }

    void take(std::size_t chunk) {
        readHeights(chunk);
        samples_.track.read(chunk, Samples::time, times_);
        const auto standsOut = [floor = spread_.floor](float height) { return height > floor; };
        for (auto each = heights_.begin();
             (each = std::find_if(each, heights_.end(), standsOut)) != heights_.end(); ++each) {
            single_.excursions.push_back(
                {times_[static_cast<std::size_t>(each - heights_.begin())] - samples_.start,
                 *each});
        }
        if (single_.excursions.size() + chunkRows > mostExcursions) {
            spread_.floor = thin(single_);
        }
        const std::size_t left = pending_.size();
        for (std::size_t row = (blockSamples + 12 - left) % blockSamples; row < times_.size();
             row += blockSamples) {
            blockTimes_.add(times_[row] - samples_.start);
        }
        if (bothSigns_) {
            std::ranges::transform(heights_, heights_.begin(), [](float x) { return std::abs(x); });
        }
        pending_.insert(pending_.end(), heights_.begin(), heights_.end());
        medianOfFives(pending_, fives_);
        medianOfFives(fives_, heights_);
        blocks_.add(heights_);
        pending_.erase(pending_.begin(),
                       pending_.end() - std::ssize(pending_) % std::int64_t{blockSamples});
    }

    std::vector<Grain> finish() {
        std::vector<Grain> grains;
        grains.push_back(std::move(single_));
        for (std::size_t stride = 1; blocks_.size() >= leastBlocksInRun; stride *= 5) {
            Grain grain{std::max(grains[0].stepNs,
                                 nsPerSample_ * static_cast<double>(blockSamples * stride)),
                        true};
            SpillList<float>::Reader blocks(blocks_);
            SpillList<Nanos>::Reader times(blockTimes_);
            Spread spread = spreadOf(someOf(blocks, blocks_.size(), valuesForSpread),
                                     1.5F * static_cast<float>(samples_.step));
            for (std::size_t at = 0; at < blocks_.size(); ++at) {
                if (const float height = blocks[at] - spread.usual; height > spread.floor) {
                    grain.excursions.push_back({times[at * stride + stride / 2], height});
                }
                // Fewer than of single samples, as a long run has several such grains at once.
                if (grain.excursions.size() == mostExcursions / 4) {
                    spread.floor = thin(grain);
                }
            }
            grains.push_back(std::move(grain));
            blocks_ = coarser(blocks_);
        }
        std::ranges::reverse(grains);
        return grains;
    }

private:
    void readHeights(std::size_t chunk) {
        samples_.track.read(chunk, Samples::value, values_);
        heights_.resize(values_.size());
        findHeights(values_, origin_, spread_, heights_.data());
    }

    /// A group's replies are many to a cycle.
    void measureSteps() {
        samples_.track.read(0, Samples::time, times_);
        std::vector<Nanos> steps;
        for (std::size_t row = 1; row < times_.size(); ++row) {
            if (times_[row] > times_[row - 1]) {
                steps.push_back(times_[row] - times_[row - 1]);
            }
        }
        // A starved sender catches up in bunches, so single steps would be far too short.
        constexpr std::ptrdiff_t bunch = 32;
        std::vector<Nanos> means;
        for (auto first = steps.begin(); steps.end() - first >= bunch; first += bunch) {
            means.push_back(
                static_cast<Nanos>(std::accumulate(first, first + bunch, Int128{0}) / bunch));
        }
        const Nanos usual = steps.empty() ? 1 : medianOf(steps);
        const Nanos mean = means.empty() ? 0 : medianOf(means);
        single_.stepNs = static_cast<double>(mean / 3 > usual / 2 ? mean : usual);
        nsPerSample_ = single_.stepNs * static_cast<double>(steps.size() + 1) /
                       static_cast<double>(times_.size());
    }

    const Samples& samples_;
    bool bothSigns_;
    std::int64_t origin_ = 0;
    Spread spread_;
    double nsPerSample_ = 1;
    Grain single_;
    SpillList<float> blocks_;
    SpillList<Nanos> blockTimes_;
    /// Too few for a block so far.
    std::vector<float> pending_;
    std::vector<std::int64_t> values_;
    std::vector<Nanos> times_;
    std::vector<float> heights_;
    std::vector<float> fives_;
};

} // namespace

std::vector<Grain> grainsOf(const Samples& samples, bool bothSigns, const Progress& progress) {
    const std::size_t chunks = samples.track.chunkCount();
    if (chunks == 0) {
        return {};
    }
    Sifter sifter(samples, bothSigns);
    for (std::size_t index = 0; index < chunks; ++index) {
        progress.report(index, chunks);
        sifter.take(index);
    }
    std::vector<Grain> grains = sifter.finish();
    // Late replies come out of order.
    for (Grain& grain : grains) {
        if (!std::ranges::is_sorted(grain.excursions, {}, &Excursion::time)) {
            std::ranges::sort(grain.excursions, {}, &Excursion::time);
        }
    }
    return grains;
}

} // namespace takt
