#include "core/analysis/reduce/histogram.h"
#include "core/analysis/reduce/slice.h"
#include "core/measure/measure.h"
#include "tests/fuzz/targets.h"

#include <cmath>
#include <numeric>

namespace takt::fuzz {
namespace {

constexpr std::int64_t mostSamplesDrawn = 100'000;

void expectPossible(const Summary& summary) {
    const Statistics& all = summary.statistics;
    for (const std::optional<double>& figure :
         {all.min, all.mean, all.max, all.range, all.stddev, all.p50, all.p99, all.p999,
          summary.periodNs, summary.of(&CycleSummary::fittedPeriodNs),
          summary.of(&CycleSummary::frequencyOffsetPpm)}) {
        expect(std::isfinite(figure.value_or(0)), "every figure is a number");
    }
    for (const std::optional<std::int64_t>& count :
         {all.count, summary.frames, summary.lost, summary.duplicates, summary.reordered,
          summary.missedDeadlines}) {
        expect(count.value_or(0) >= 0, "no count is negative");
    }
    expect(all.range.value_or(0) >= 0, "the maximum is not below the minimum");
}

void expectDrawable(const Samples& samples) {
    const Histogram bins = histogram(samples, chooseBinWidth(std::array{&samples}, 200));
    expect(std::reduce(bins.counts.begin(), bins.counts.end()) == samples.count(),
           "a histogram holds every sample");
    takt::trace(samples, Along::time, wholeSpan(samples, Along::time), 100);
    expect(!worstSamples(samples, 3, Worst::farthest).empty(), "there is a worst sample");
}

} // namespace

void expectSound(const RunData& data) {
    for (const Measurement& each : data.run.measurements) {
        expectPossible(each.summary);
        if (const std::int64_t count = each.summary.statistics.count.value_or(0);
            each.recipe && count > 0 && count <= mostSamplesDrawn) {
            expectDrawable(measure(data.tracks, each.metric, *each.recipe).samples);
        }
    }
    otherStreams(data);
    allWarnings(data.run);
}

} // namespace takt::fuzz
