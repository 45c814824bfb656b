#include "core/measure/recipes/readings.h"

#include "core/analysis/samples/statistics.h"
#include "core/model/stops.h"

#include <cmath>
#include <numeric>

namespace takt {
namespace {

constexpr std::int64_t mostRowsOfBinInChunk = 1 << 20;

/// The step that the values show, which is their tool's last digit if it is coarser than its clock.
class ValueStep {
public:
    void add(Nanos value) {
        changes_ += last_ != missing && value != last_ ? 1 : 0;
        divisor_ = last_ != missing ? std::gcd(divisor_, wrappingDifference(value, last_)) : 0;
        last_ = value;
    }
    /// A few values share a large divisor by chance, so they are trusted up to a microsecond.
    Nanos divisor() const {
        return divisor_ == 0 ? 1 : step().value_or(std::gcd(divisor_, Nanos{1000}));
    }
    std::optional<Nanos> step() const {
        return changes_ >= enoughChanges ? std::optional(divisor_) : std::nullopt;
    }

private:
    static constexpr std::int64_t enoughChanges = 8;

    Nanos last_ = missing;
    Nanos divisor_ = 0;
    std::int64_t changes_ = 0;
};

/// A column of equal values takes 16 bytes however long it is, so billions of samples fit.
void appendEqual(Samples& samples, Nanos value, std::int64_t count) {
    for (; count > 0; count -= mostRowsOfBinInChunk) {
        Chunk chunk;
        for (const std::int64_t each : {std::int64_t{0}, std::int64_t{0}, value}) {
            chunk.emplace_back(pack({&each, 1})).rows =
                static_cast<std::size_t>(std::min(count, mostRowsOfBinInChunk));
        }
        samples.track.append(chunk);
    }
}

/// The file's own statistics where it has them. What the overflows would decide stays unknown.
Statistics statisticsOf(const Bins& bins, const Readings& readings) {
    Statistics result = readings.statistics;
    std::int64_t inBins = 0;
    double sum = 0;
    for (const auto& [value, count] : bins) {
        inBins += count;
        sum += static_cast<double>(value) * static_cast<double>(count);
    }
    const std::int64_t all = inBins + readings.overflows;
    const double mean = sum / static_cast<double>(std::max<std::int64_t>(inBins, 1));
    double squares = 0;
    std::int64_t rank = 0;
    for (const auto& [value, count] : bins) {
        squares += std::pow(static_cast<double>(value) - mean, 2) * static_cast<double>(count);
        rank += count;
        for (const auto& [perMille, percentile] :
             {std::pair(500, &result.p50), {990, &result.p99}, {999, &result.p999}}) {
            if (!*percentile && rank >= (perMille * all + 999) / 1000) {
                *percentile = static_cast<double>(value);
            }
        }
    }
    result.count = all;
    if (inBins > 0) {
        result.min = result.min.value_or(static_cast<double>(bins.front().first));
    }
    if (inBins > 0 && readings.overflows == 0) {
        result.max = result.max.value_or(static_cast<double>(bins.back().first));
        result.mean = result.mean.value_or(mean);
        result.stddev = result.stddev.value_or(std::sqrt(squares / static_cast<double>(all)));
    }
    result.range =
        result.min && result.max ? std::optional(*result.max - *result.min) : std::nullopt;
    return result;
}

/// Where bins widen with their value, any narrower than those near p99 would be drawn as a comb.
Nanos widthNear(const Bins& bins, std::optional<double> p99) {
    constexpr std::ptrdiff_t neighbours = 8;
    const auto end = std::ranges::upper_bound(bins, static_cast<Nanos>(p99.value_or(0)), {},
                                              &Bins::value_type::first);
    Nanos width = 0;
    for (auto bin = end; end - bins.begin() > neighbours && end - bin < neighbours; --bin) {
        width = std::gcd(width, bin[-1].first - bin[-2].first);
    }
    return width;
}

Measured measureBins(const TrackReader& track, const Readings& readings) {
    Measured measured;
    Bins bins = binsIn(track);
    measured.summary.statistics = statisticsOf(bins, readings);
    if (readings.overflows > 0) {
        bins.emplace_back(readings.overflowsFrom, readings.overflows);
    }
    // The worst sample is known, and is drawn where it was.
    if (const auto max = measured.summary.statistics.max;
        max && !bins.empty() && *max > static_cast<double>(bins.back().first)) {
        --bins.back().second;
        bins.emplace_back(std::llround(*max), 1);
    }
    ValueStep step;
    for (const auto& [value, count] : bins) {
        appendEqual(measured.samples, value, count);
        step.add(value);
    }
    measured.samples.step =
        std::max(step.divisor(), widthNear(bins, measured.summary.statistics.p99));
    measured.summary.resolution = step.step();
    measured.summary.overflows = readings.overflows;
    return measured;
}

Measured measureRows(const TrackReader& track, const Recipe& recipe, const Progress& progress) {
    const TrackInfo& info = track.info();
    const std::array names{recipe.timeColumn.empty() ? columns::frame
                                                     : std::string_view(recipe.timeColumn),
                           columns::frame, columns::value};
    Measured measured;
    SampleWriter writer(measured.samples);
    ValueStep step;
    std::array<std::vector<std::int64_t>, 3> values;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        progress.report(chunk, track.chunkCount());
        for (std::size_t column = 0; column < values.size(); ++column) {
            track.read(chunk, info.columnIndex(names.at(column)), values.at(column));
        }
        measured.samples.start =
            chunk == 0 ? values[Samples::time].front() : measured.samples.start;
        for (std::size_t row = 0; row < values[0].size(); ++row) {
            writer.add(values[Samples::time][row], values[Samples::frame][row],
                       values[Samples::value][row]);
            step.add(values[Samples::value][row]);
        }
    }
    writer.finish();
    measured.summary.resolution = step.step();
    measured.samples.step = step.step().value_or(1);
    measured.summary.statistics = statistics(measured.samples, progress);
    return measured;
}

} // namespace

Bins binsIn(const TrackReader& track) {
    Bins bins;
    std::ranges::transform(wholeColumn(track, columns::value), wholeColumn(track, columns::count),
                           std::back_inserter(bins),
                           [](Nanos value, std::int64_t count) { return std::pair(value, count); });
    return bins;
}

Measured measureReadings(const TrackReader& track, const Recipe& recipe, const Progress& progress) {
    const auto& readings = std::get<Readings>(recipe.kind);
    Measured measured =
        readings.binned ? measureBins(track, readings) : measureRows(track, recipe, progress);
    Summary& summary = measured.summary;
    summary.binned = readings.binned;
    summary.frames = readings.frames.value_or(measured.samples.count());
    summary.lost = readings.lost;
    summary.duplicates = readings.duplicates;
    summary.reordered = readings.reordered;
    summary.slopePpm = readings.slopePpm;
    summary.deadline = recipe.deadline;
    if (const std::optional<EarlyStop>& stop = readings.earlyStop;
        stop && recipe.adjustment.until.value_or(std::numeric_limits<Nanos>::max()) > stop->at) {
        summary.earlyStop = stop;
        summary.notices.push_back(stopNotice(summary));
    }
    const bool amongOverflows = readings.overflows > 0 &&
                                recipe.deadline >= readings.overflowsFrom &&
                                (!summary.statistics.max ||
                                 (readings.overflows > 1 &&
                                  static_cast<double>(*recipe.deadline) < *summary.statistics.max));
    if (recipe.deadline && !amongOverflows) {
        summary.missedDeadlines = countAbove(measured.samples, *recipe.deadline);
    }
    return measured;
}

} // namespace takt
