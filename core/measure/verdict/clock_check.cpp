#include "core/measure/verdict/clock_check.h"

#include "core/analysis/samples/order_statistics.h"
#include "core/analysis/samples/statistics.h"
#include "core/model/constants.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <cmath>

namespace takt {
namespace {

/// How far the median moved from the first fifth to the last, if it moved the same way throughout,
/// and by more than the delays scatter within a fifth.
std::optional<double> driftOf(const Samples& delays, const Progress& progress) {
    constexpr std::int64_t parts = 5;
    constexpr std::int64_t leastInPart = 4;
    const std::int64_t each = delays.count() / parts;
    if (each < leastInPart) {
        return std::nullopt;
    }
    std::vector<Samples> fifths(parts);
    std::vector<SampleWriter> writers(fifths.begin(), fifths.end());
    std::int64_t seen = 0;
    forEachSample(delays, progress, [&](Nanos time, std::int64_t frame, std::int64_t value) {
        writers[static_cast<std::size_t>(std::min(seen++ / each, parts - 1))].add(time, frame,
                                                                                  value);
    });
    std::ranges::for_each(writers, &SampleWriter::finish);
    std::vector<double> medians;
    double scatter = 0;
    for (const Samples& fifth : fifths) {
        const std::array sets{&fifth};
        const std::vector<double> quartiles =
            orderStatistics(sets, std::array{each / 4, each / 2, 3 * each / 4}, progress);
        medians.push_back(quartiles[1]);
        scatter = std::max(scatter, quartiles[2] - quartiles[0]);
    }
    const double moved = medians.back() - medians.front();
    const bool steady = std::ranges::adjacent_find(medians, [&](double a, double b) {
                            return (b - a) * moved <= 0;
                        }) == medians.end();
    return steady && std::abs(moved) > 2 * scatter ? std::optional(moved) : std::nullopt;
}

} // namespace

Notices clockNotices(const Measurement& measurement, const Samples& delays,
                     const Progress& progress) {
    constexpr auto taiMinusUtcNs = static_cast<double>(usualTaiOffset * nanosPerSecond);
    constexpr double longestLikelyNs = 2e9;
    const Statistics& statistics = measurement.summary.statistics;
    const bool oneWay = measurement.metric == Metric::oneWayDelay;
    if (!statistics.min || (!oneWay && measurement.metric != Metric::roundTrip)) {
        return {};
    }
    Notices notices;
    const auto differ = [&](const std::string& evidence) {
        notices.push_back(doubt("clocks_differ", evidence +
                                                     " Take both timestamps from one clock, or "
                                                     "synchronise the two, and record again."));
    };
    const double usual = statistics.p50.value_or(*statistics.min);
    if (std::abs(std::abs(usual) - taiMinusUtcNs) < longestLikelyNs) {
        differ(fmt::format("The two clocks differ: a delay of {} is the gap between TAI and UTC.",
                           formatDuration(usual)));
    } else if (oneWay && statistics.max.value_or(0) < 0) {
        notices.push_back(doubt(
            "clocks_differ",
            fmt::format("Every delay is negative, down to {}. Measure again with the earlier and "
                        "the later point swapped. If their order is right, the two clocks differ.",
                        formatDuration(*statistics.min))));
    } else if (oneWay && *statistics.min < 0) {
        differ(fmt::format("The two clocks differ, or the points are swapped: {}, down to {}.",
                           delays.count() > 0 ? formatCount(delays.count() - countAbove(delays, -1),
                                                            "negative delay")
                                              : "negative delays",
                           formatDuration(*statistics.min)));
    } else if (oneWay && *statistics.min > longestLikelyNs) {
        differ(fmt::format("The two clocks probably differ: no delay is under {}.",
                           formatDuration(*statistics.min)));
    }
    if (const std::optional<double> drift = oneWay && measurement.backing() == Backing::times
                                                ? driftOf(delays, progress)
                                                : std::nullopt) {
        const Extent times = delays.track.extent(Samples::time);
        // The middles of the first and last fifths.
        const double elapsed = 0.8 * static_cast<double>(std::max<Nanos>(times.max - times.min, 1));
        notices.push_back(
            doubt("clocks_drift",
                  fmt::format("The delay drifts steadily, by {} or {:.3g} ppm: the two clocks "
                              "differ, unless a queue was filling or draining. To tell which, "
                              "record both points with one clock.",
                              formatDuration(*drift), *drift / elapsed * 1e6)));
    }
    return notices;
}

} // namespace takt
