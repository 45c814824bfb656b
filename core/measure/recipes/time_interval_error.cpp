#include "core/measure/recipes/time_interval_error.h"

#include "core/analysis/cycles/grid_fit.h"
#include "core/analysis/samples/statistics.h"
#include "core/measure/recipes/period_deviation.h"

#include <cmath>
#include <utility>

namespace takt {
namespace {

/// `visit(time, mark, segment, ns)`, where `ns` is against a grid through the segment's first.
template <typename Visit>
void forEachResidual(const Samples& grid, double periodNs, const Progress& progress, Visit visit) {
    std::size_t segments = 0;
    Nanos start = 0;
    std::int64_t cycle = 0;
    forEachSample(grid, progress, [&](Nanos time, std::int64_t packed, std::int64_t cycles) {
        const GridFit::Mark mark = GridFit::Mark::of(packed);
        if (mark.use == GridFit::Use::afresh) {
            ++segments;
            start = time;
            cycle = 0;
        }
        cycle += cycles;
        visit(time, mark, segments - 1,
              static_cast<double>(time - start) - static_cast<double>(cycle) * periodNs);
    });
}

} // namespace

Measured measureTimeIntervalError(const TrackReader& track, const Recipe& recipe,
                                  const Progress& progress) {
    Samples grid;
    const Measured deviation = measurePeriodDeviation(track, recipe, progress.part(0, 0.6), &grid);
    Measured measured{deviation.summary};
    measured.samples.start = deviation.samples.start;
    if (const std::optional<double> period = deviation.summary.cycles->fittedPeriodNs) {
        struct Mean {
            double ns = 0;
            double count = 0;
        };
        SpillList<double> means;
        Mean mean;
        forEachResidual(grid, *period, progress.part(0.6, 0.8),
                        [&](Nanos, GridFit::Mark mark, std::size_t segment, double ns) {
                            if (segment > means.size()) {
                                means.add(std::exchange(mean, {}).ns);
                            }
                            if (mark.use != GridFit::Use::leftOut) {
                                mean.ns += (ns - mean.ns) / ++mean.count;
                            }
                        });
        means.add(mean.ns);
        SpillList<double>::Reader intercepts(means);
        SampleWriter writer(measured.samples);
        forEachResidual(grid, *period, progress.part(0.8, 1),
                        [&](Nanos time, GridFit::Mark mark, std::size_t segment, double ns) {
                            writer.add(time, mark.frame, std::llround(ns - intercepts[segment]));
                        });
        writer.finish();
    }
    measured.summary.statistics = statistics(measured.samples, progress);
    return measured;
}

} // namespace takt
