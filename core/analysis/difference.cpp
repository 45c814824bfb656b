#include "core/analysis/difference.h"

#include "core/analysis/stamp_step.h"
#include "core/analysis/statistics.h"

namespace takt {

Measured measureDifference(const TrackReader& track, const Recipe& recipe,
                           const Progress& progress) {
    const std::size_t timeColumn = track.info().columnIndex(recipe.timeColumn);
    const std::size_t referenceColumn = track.info().columnIndex(recipe.referenceColumn.value());
    Measured measured;
    SampleWriter writer(measured.samples);
    StampStep stampStep;
    std::int64_t frame = 0;
    Nanos previous = missing;
    std::vector<Nanos> times;
    std::vector<Nanos> references;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        progress.report(chunk, track.chunkCount());
        track.read(chunk, timeColumn, times);
        track.read(chunk, referenceColumn, references);
        for (std::size_t row = 0; row < times.size(); ++row) {
            ++frame;
            const Nanos time = times[row];
            if (time == missing || references[row] == missing) {
                continue;
            }
            if (previous == missing) {
                measured.samples.start = time;
            } else {
                stampStep.add(time - previous);
            }
            previous = time;
            writer.add(time, frame,
                       wrappingDifference(time - references[row], -recipe.referenceLead));
        }
    }
    writer.finish();
    measured.summary.frames = frame;
    measured.summary.resolution = stampStep.step();
    measured.summary.statistics = statistics(measured.samples, progress);
    return measured;
}

} // namespace takt
