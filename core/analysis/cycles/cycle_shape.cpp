#include "core/analysis/cycles/cycle_shape.h"

#include "core/analysis/cycles/bursts.h"
#include "core/analysis/cycles/disturbed.h"
#include "core/analysis/cycles/round_period.h"
#include "core/analysis/samples/resolution_finder.h"

#include <cmath>

namespace takt {
namespace {

/// What the search would find, where every interval is near every other.
std::optional<double> evenInterval(const Moves& moves) {
    double shortest = std::numeric_limits<double>::infinity();
    double longest = 0;
    double sum = 0;
    for (const Move& move : moves) {
        const double interval = perFrame(move);
        shortest = std::min(shortest, interval);
        longest = std::max(longest, interval);
        sum += interval;
    }
    return !moves.empty() && shortest > 0 && longest <= (1 + Regularity::tolerance) * shortest
               ? std::optional(sum / static_cast<double>(moves.size()))
               : std::nullopt;
}

std::optional<double> intendedPeriod(const Moves& moves) {
    std::vector<double> steps;
    for (const Move& move : moves) {
        steps.push_back(move.counterNs / static_cast<double>(move.frames));
    }
    const double usual = steps.empty() ? 0 : median(steps);
    if (usual < 1) {
        return std::nullopt;
    }
    // A period with a fraction shows as steps that differ by a nanosecond.
    double excess = 0;
    double count = 0;
    for (const double step : steps) {
        if (std::abs(step - usual) <= 1) {
            excess += step - usual;
            ++count;
        }
    }
    const double mean = usual + excess / count;
    const double round = roundPeriod(std::max(mean, 1.0)).value_or(mean);
    return excess != 0 && std::abs(round - mean) < 0.5 ? round : mean;
}

Nanos tickOf(const StreamFrames& frames, const Moves& moves) {
    ResolutionFinder step;
    for (const Move& move : moves) {
        step.add(static_cast<Nanos>(std::clamp(move.ns, 0.0, 0x1p62)));
    }
    const std::optional<StreamInfo>& stream = frames.track().info().stream;
    return std::max(step.step().value_or(1), stream ? stream->tick.value_or(1) : 1);
}

/// Tells the jitter from the rare faults, and takes the period and the counter's pace from the
/// rest.
void refine(CycleShape& shape, std::span<const Move> cycles, bool counted, Nanos tick) {
    const double period = shape.cycleNs;
    const auto cyclesIn = [&](const Move& move) {
        return counted && shape.even && move.frames % shape.framesPerCycle == 0
                   ? static_cast<double>(move.frames) / static_cast<double>(shape.framesPerCycle)
                   : std::max(1.0, shape.cyclesIn(move.ns));
    };
    std::vector<double> deviations(cycles.size());
    std::ranges::transform(cycles, deviations.begin(),
                           [&](const Move& move) { return move.ns - cyclesIn(move) * period; });
    const double gross = Regularity::tolerance * period;
    const auto late = std::ranges::count_if(deviations, [&](double ns) { return ns > gross; });
    // One stall makes many short intervals, as the sender catches up, but only one long.
    const bool grossIsRare = late <= std::min(5 + std::ssize(cycles) / 50, std::ssize(cycles) / 4);
    std::vector<double> sizes;
    sizes.reserve(cycles.size());
    for (const double ns : deviations) {
        if (!grossIsRare || std::abs(ns) <= gross) {
            sizes.push_back(std::abs(ns));
        }
    }
    shape.slipNs = pausePeriods * period;
    if ((shape.regular || shape.disturbed) && !sizes.empty()) {
        const std::size_t rare =
            std::min(sizes.size() / 4, std::max<std::size_t>(6, sizes.size() / 100));
        shape.slipNs = std::min(shape.slipNs, std::max(3 * ranked(sizes, sizes.size() - 1 - rare),
                                                       1.5 * static_cast<double>(tick)));
    }

    // Without a counter, cycles are numbered by rounding, which a slow catching up misleads. Such
    // stretches must not pass for jitter, however many they are.
    if (!counted && shape.regular && !sizes.empty() && shape.slipNs > period / 2) {
        shape.slipNs = std::max(std::min(gross, 5 * ranked(sizes, sizes.size() / 2)),
                                1.5 * static_cast<double>(tick));
    }

    Move sum{};
    double count = 0;
    for (std::size_t index = 0; index < cycles.size(); ++index) {
        if (const Move& move = cycles[index]; std::abs(deviations[index]) <= shape.slipNs) {
            sum = {sum.ns + move.ns, sum.counterNs + move.counterNs, sum.frames + move.frames};
            count += cyclesIn(move);
        }
    }
    if (sum.ns >= count && count > 0) {
        shape.cycleNs = shape.regular || shape.disturbed ? sum.ns / count : period;
        shape.cycleErrorNs = shape.slipNs / std::sqrt(count);
    }
    if (sum.counterNs > 0) {
        shape.frameNs = sum.counterNs / static_cast<double>(sum.frames);
    }
}

/// In periods. Taken for lost cycles, the long intervals would make the period seem shorter.
double widestJitterOf(const Moves& moves, double periodNs) {
    std::vector<double> intervals = intervalsOf(moves);
    const double excess = ranked(intervals, intervals.size() * 19 / 20) / periodNs - 1;
    return std::clamp<double>(1 + 3 * excess, 3, pausePeriods);
}

std::optional<Bursts> burstsOf(const Moves& moves, double singleNs,
                               std::optional<double> periodNs) {
    std::vector<Bursts> readings = burstReadings(moves);
    if (!periodNs) {
        return readings.empty() ? std::nullopt : std::optional(std::move(readings.front()));
    }
    if (std::optional<Bursts> dense = burstsOfPeriod(moves, *periodNs)) {
        readings.push_back(std::move(*dense));
    }
    const auto mismatch = [&](double ns) { return std::abs(std::log(ns / *periodNs)); };
    const auto best = std::ranges::min_element(
        readings, {}, [&](const Bursts& each) { return mismatch(each.cycleNs); });
    return best != readings.end() && mismatch(best->cycleNs) < mismatch(singleNs)
               ? std::optional(std::move(*best))
               : std::nullopt;
}

} // namespace

CycleShape findCycleShape(const StreamFrames& frames, const ShapeHints& hints) {
    Moves moves = sampleMoves(frames);
    const bool counted = frames.counter().has_value();
    const Nanos tick = tickOf(frames, moves);
    CycleShape shape;
    shape.intendedPeriodNs = frames.hasIntendedTimes() ? intendedPeriod(moves) : std::nullopt;
    const std::optional<double> expected = hints.periodNs ? hints.periodNs : shape.intendedPeriodNs;

    const std::optional<double> even = evenInterval(moves);
    const TypicalInterval typical =
        even ? TypicalInterval{*even, true} : typicalOf(intervalsOf(moves));
    shape.cycleNs = typical.ns;
    shape.regular = typical.regular;
    std::optional<Disturbed> disturbed =
        typical.regular ? std::nullopt : periodOfDisturbed(moves, counted, tick);
    if (std::optional<Bursts> bursts =
            even || hints.framePerCycle
                ? std::nullopt
                : burstsOf(moves, disturbed ? disturbed->periodNs : typical.ns, expected)) {
        shape.burstGap = bursts->gap;
        shape.framesPerCycle = bursts->frames;
        shape.even = bursts->even;
        shape.spacingNs = bursts->spacingNs;
        shape.burstNs = bursts->lengthNs;
        shape.cycleNs = bursts->cycleNs;
        shape.regular = true;
        moves = std::move(bursts->cycles);
    } else if (disturbed) {
        shape.disturbed = true;

        shape.cycleNs = std::max(1.0, disturbed->periodNs);
        shape.widestJitter = disturbed->onGrid ? widestJitterOf(moves, shape.cycleNs) : 0;
        moves = std::move(disturbed->sound);
    } else if (!typical.regular) {
        shape.cycleNs = std::max(1.0, expected.value_or(typical.ns));
    }
    refine(shape, moves, counted, tick);
    shape.frameNs = shape.intendedPeriodNs ? shape.intendedPeriodNs : shape.frameNs;
    return shape;
}

} // namespace takt
