#include "core/measure/recipes/period_deviation.h"

#include "core/analysis/cycles/round_period.h"
#include "core/analysis/samples/statistics.h"
#include "core/measure/recipes/cycle_notices.h"

#include <cmath>

namespace takt {
namespace {

/// One reading of a stream: with its counter, or by its times alone.
class Survey {
public:
    Survey(const StreamFrames& frames, const Recipe& recipe, const StreamInfo& stream)
        : frames_(frames), given_(std::get<CycleRecipe>(recipe.kind).periodNs),
          framePerCycle_(stream.framePerCycle || recipe.stream),
          shape_(
              findCycleShape(frames, {given_ ? given_ : stream.declaredPeriodNs, framePerCycle_})),
          declared_(shape_.intendedPeriodNs ? shape_.intendedPeriodNs : stream.declaredPeriodNs) {}

    /// Pauses and lost cycles are measured by the periods, which a pass must first find. A rough
    /// one starts this off, and for a sound stream gives the same result.
    CycleWalk walk(const Progress& progress, Samples* grid) const {
        CycleWalk first =
            walkWith({given_.value_or(shape_.cycleNs), shape_.cycleNs}, progress, grid);
        const double nominal = *first.summary.periodNs;
        const Periods exact{nominal, first.summary.cycles->fittedPeriodNs.value_or(nominal)};
        const bool stands = !first.usedPeriods && exact.pauseAfter() >= first.longestUnpaused &&
                            exact.pauseAfter() < first.shortestPause;
        return stands || first.counterIsClock ? std::move(first)
                                              : walkWith(exact, progress.part(1, 1), grid);
    }

    bool isPeriodic(const CycleWalk& walk) const {
        const Samples& samples = walk.samples;
        const std::optional<double> median = walk.summary.statistics.p50;
        if (*walk.summary.frames < Regularity::fewestFrames || !median ||
            walk.summary.cycles->longestInterval == 0) {
            return false;
        }
        const double margin = Regularity::tolerance * (*median + samples.zero);
        return framePerCycle_ || shape_.regular || shape_.disturbed ||
               (*median + samples.zero >= 0.5 &&
                Regularity::enough(countBetween(samples, *median - margin, *median + margin),
                                   samples.count()));
    }

private:
    CycleWalk walkWith(const Periods& periods, const Progress& progress, Samples* grid) const {
        std::optional<SampleWriter> points;
        if (grid != nullptr) {
            points.emplace(*grid = Samples());
        }
        CycleWalk walk =
            walkCycles(frames_, shape_, periods, progress, points ? &*points : nullptr);
        if (points) {
            points->finish();
        }
        if (isFitOfCatchingUp(walk)) {
            walk.summary.cycles->fittedPeriodNs.reset();
        }
        setNominalPeriod(walk.summary);
        return walk;
    }

    /// A sender that works off each backlog keeps its period on the whole. If most of its frames
    /// come so, the fit finds only the pace at which it falls behind or catches up.
    bool isFitOfCatchingUp(const CycleWalk& walk) const {
        const std::optional<double> fitted = walk.summary.cycles->fittedPeriodNs;
        const std::optional<double> stated = declared_ ? declared_ : given_;
        if (!stated || !fitted || shape_.framesPerCycle != 1) {
            return false;
        }
        const auto cycles =
            static_cast<double>(*walk.summary.frames + walk.summary.lost.value_or(0) - 1);
        const double mean = static_cast<double>(walk.last - walk.samples.start) / cycles;
        const double off = std::abs(*fitted - *stated);
        return off > *stated / 100 && std::abs(mean - *stated) < off / 4;
    }

    void setNominalPeriod(Summary& summary) const {
        const std::optional<double> fitted = summary.cycles->fittedPeriodNs;
        const double own = fitted.value_or(shape_.cycleNs);
        const bool ofProbe = framePerCycle_ && shape_.intendedPeriodNs;
        std::optional<double> nominal = given_;
        summary.cycles->periodSource = PeriodSource::given;
        if (!given_ && declared_ && (ofProbe || (own >= *declared_ / 2 && own <= *declared_ * 2))) {
            nominal = declared_;
            summary.cycles->periodSource = PeriodSource::declared;
        } else if (!given_) {
            nominal = fitted ? roundPeriod(*fitted) : std::nullopt;
            summary.cycles->periodSource = PeriodSource::inferred;
        }

        summary.periodNs = nominal.value_or(own);
        if (nominal && fitted) {
            summary.cycles->frequencyOffsetPpm = (*fitted - *nominal) / *nominal * 1e6;
        }
    }

    const StreamFrames& frames_;
    std::optional<double> given_;
    bool framePerCycle_;
    CycleShape shape_;
    std::optional<double> declared_;
};

std::optional<EarlyStop> earlyStopOf(const CycleWalk& walk, const StreamInfo& stream) {
    const Summary& summary = walk.summary;
    if (!stream.captureEnd || walk.last == missing || !summary.cycles->periodic) {
        return std::nullopt;
    }
    // By its own period too, as one that was given may be another stream's.
    const double period = std::max(*summary.periodNs, summary.cycles->fittedPeriodNs.value_or(0));
    const EarlyStop stop{walk.last - stream.captureStart.value_or(walk.samples.start),
                         *stream.captureEnd - walk.last};
    return static_cast<double>(stop.beforeEnd) > pausePeriods * period ? std::optional(stop)
                                                                       : std::nullopt;
}

Measured measureBy(StreamFrames::Use use, const TrackReader& track, const Recipe& recipe,
                   const Progress& progress, Samples* grid, bool& counterIsClock) {
    const StreamInfo stream = track.info().stream.value_or(StreamInfo());
    const StreamFrames frames(track, recipe.timeColumn, use);
    const Survey survey(frames, recipe, stream);
    CycleWalk walk = survey.walk(progress.part(0, 0.8), grid);
    walk.counterIsClock = counterIsClock = counterIsClock || walk.counterIsClock;

    Summary& summary = walk.summary;
    walk.samples.zero = *summary.periodNs;
    walk.samples.step = summary.resolution.value_or(1);
    // A tick that is no whole number of ns, such as 2^-20 s, leaves no common divisor.
    if (stream.tick && summary.resolution) {
        summary.resolution = std::max(*summary.resolution, *stream.tick);
    }
    summary.statistics = statistics(walk.samples, progress);
    const bool regular = survey.isPeriodic(walk);
    summary.cycles->periodic = !stream.neverPeriodic && regular;
    // Without a counter, such intervals do not round to the right numbers of cycles.
    if (!regular && !summary.lost && *summary.frames >= Regularity::fewestFrames) {
        summary.cycles->fittedPeriodNs.reset();
        summary.cycles->frequencyOffsetPpm.reset();
    }
    if (walk.samples.count() > 0) {
        const double cycles =
            std::min(static_cast<double>(walk.longestCycle) / *summary.periodNs, 0x1p60);
        summary.cycles->missedInARow = std::max<std::int64_t>(std::llround(cycles) - 1, 0);
    }
    if (stream.copies) {
        *summary.frames += *stream.copies;
        summary.duplicates = summary.duplicates.value_or(0) + *stream.copies;
    }
    // The sender's records tell what became of a probe's last frames.
    summary.earlyStop = recipe.stream ? std::nullopt : earlyStopOf(walk, stream);
    summary.notices = cycleNotices(walk, stream, recipe.stream.has_value());
    return {std::move(walk.summary), std::move(walk.samples)};
}

} // namespace

Measured measurePeriodDeviation(const TrackReader& track, const Recipe& recipe,
                                const Progress& progress, Samples* grid) {
    using Use = StreamFrames::Use;
    bool counterIsClock = false;
    Measured measured = measureBy(Use::counter, track, recipe, progress, grid, counterIsClock);
    return counterIsClock ? measureBy(Use::timesAlone, track, recipe, progress.part(1, 1), grid,
                                      counterIsClock)
                          : std::move(measured);
}

} // namespace takt
