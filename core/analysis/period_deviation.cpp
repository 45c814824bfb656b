#include "core/analysis/period_deviation.h"

#include "core/analysis/cycle_walk.h"
#include "core/analysis/round_period.h"
#include "core/analysis/statistics.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <cmath>

namespace takt {
namespace {

// Far beyond what any two crystals differ by.
constexpr double suspectOffsetPpm = 10'000;

Nanos pauseThreshold(double periodNs) {
    return static_cast<Nanos>(std::min(pausePeriods * periodNs, 0x1p62));
}

void setNominalPeriod(Summary& summary, std::optional<double> given, double typicalNs) {
    const std::optional<double> fitted = summary.fittedPeriodNs;
    const std::optional<double> nominal = given || !fitted ? given : roundPeriod(*fitted);
    summary.periodInferred = !given;
    summary.periodNs = nominal.value_or(fitted.value_or(typicalNs));
    if (nominal && fitted) {
        summary.clockOffsetPpm = (*fitted - *nominal) / *nominal * 1e6;
    }
}

bool isPeriodic(const Summary& summary, const Samples& samples) {
    const std::optional<double> median = summary.statistics.p50;
    if (*summary.frames < Regularity::fewestFrames || !median || *median + samples.zero < 0.5) {
        return false;
    }
    const double margin = Regularity::tolerance * (*median + samples.zero);
    return Regularity::enough(countBetween(samples, *median - margin, *median + margin),
                              samples.count());
}

void addWarnings(Summary& summary, std::int64_t stepsBack, bool sentByProbe) {
    Notices& notices = summary.notices;
    if (!*summary.periodic) {
        // A probe's period is known, however its frames fared.
        if (!sentByProbe) {
            notices.push_back(note(
                "not_periodic", "It is not periodic, and is measured against the period given."));
        }
    } else if (std::abs(summary.clockOffsetPpm.value_or(0)) > suspectOffsetPpm) {
        notices.push_back(
            note("period_differs", fmt::format("Its own period is {}, not the {} given.",
                                               formatDuration(*summary.fittedPeriodNs),
                                               formatDuration(*summary.periodNs))));
    }
    if (*summary.pauses > 0) {
        notices.push_back(note(
            "pauses", fmt::format("{} of over {} periods; the longest lasted {}.",
                                  formatCount(*summary.pauses, "pause"), pausePeriods,
                                  formatDuration(static_cast<double>(*summary.longestInterval)))));
    }
    if (summary.restarts.value_or(0) > 0) {
        notices.push_back(doubt(
            "restart",
            fmt::format("{} of the counter: it jumped further than the time that passed explains. "
                        "A jump counts as neither lost nor duplicate frames.",
                        formatCount(*summary.restarts, "restart"))));
    }
    if (stepsBack > 0) {
        notices.push_back(doubt("clock_stepped", fmt::format("Its clock stepped back {}.",
                                                             formatCount(stepsBack, "time"))));
    }
}

} // namespace

Measured measurePeriodDeviation(const TrackReader& track, const Recipe& recipe,
                                const Progress& progress, Samples* grid) {
    const StreamFrames frames(track, recipe.timeColumn);
    CycleShape shape = findCycleShape(frames, recipe.periodNs);
    if (!shape.regular && recipe.periodNs) {
        shape.cycleNs = *recipe.periodNs;
    }

    // Pauses are defined by the nominal period, which is inferred from a fit that is broken at
    // pauses. A rough period starts this off, and is nearly always on the same side of every gap.
    const auto walkWith = [&](double periodNs) {
        std::optional<SampleWriter> points;
        if (grid != nullptr) {
            points.emplace(*grid = Samples());
        }
        CycleWalk walk = walkCycles(frames, shape, pauseThreshold(periodNs), progress.part(0, 0.8),
                                    points ? &*points : nullptr);
        if (points) {
            points->finish();
        }
        setNominalPeriod(walk.summary, recipe.periodNs, shape.cycleNs);
        return walk;
    };
    CycleWalk walk = walkWith(recipe.periodNs.value_or(shape.cycleNs));
    const Nanos threshold = pauseThreshold(*walk.summary.periodNs);
    if (threshold < walk.longestUnpaused || threshold >= walk.shortestPause) {
        walk = walkWith(*walk.summary.periodNs);
    }

    Measured measured{std::move(walk.summary), std::move(walk.samples)};
    Summary& summary = measured.summary;
    measured.samples.zero = *summary.periodNs;
    measured.samples.step = summary.resolution.value_or(1);
    // A tick that is no whole number of ns, such as 2^-20 s, leaves no common divisor.
    const StreamInfo stream = track.info().stream.value_or(StreamInfo());
    if (stream.tick && summary.resolution) {
        summary.resolution = std::max(*summary.resolution, *stream.tick);
    }
    summary.statistics = statistics(measured.samples, progress);
    summary.periodic = !stream.neverPeriodic && isPeriodic(summary, measured.samples);
    if (stream.copies) {
        *summary.frames += *stream.copies;
        summary.duplicates = summary.duplicates.value_or(0) + *stream.copies;
    }
    addWarnings(summary, walk.stepsBack, recipe.stream.has_value());
    return measured;
}

} // namespace takt
