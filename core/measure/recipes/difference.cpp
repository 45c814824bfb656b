#include "core/measure/recipes/difference.h"

#include "core/analysis/samples/lookup.h"
#include "core/analysis/samples/resolution_finder.h"
#include "core/analysis/samples/statistics.h"

#include <utility>

namespace takt {

Measured measureDifference(const Tracks& tracks, const Recipe& recipe, const Progress& progress) {
    const TrackReader& track = *tracks.at(recipe.track);
    const auto& difference = std::get<DifferenceRecipe>(recipe.kind);
    std::optional<Lookup> other;
    if (difference.referenceTrack) {
        other.emplace(*tracks.at(*difference.referenceTrack), difference.referenceColumn);
    }
    const std::size_t timeColumn = track.info().columnIndex(recipe.timeColumn);
    const std::size_t referenceColumn =
        track.info().columnIndex(other ? columns::sequence : difference.referenceColumn);
    std::int64_t lastSequence = missing;

    Measured measured;
    SampleWriter writer(measured.samples);
    ResolutionFinder resolution;
    std::int64_t frame = 0;
    Nanos previous = missing;
    std::vector<Nanos> times;
    std::vector<Nanos> references;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        progress.report(chunk, track.chunkCount());
        track.read(chunk, timeColumn, times);
        track.read(chunk, referenceColumn, references);
        if (other) {
            // Through a VLAN device, a frame is timestamped twice on its way to the qdisc.
            for (std::int64_t& value : references) {
                value = std::exchange(lastSequence, value) == value ? missing : other->find(value);
            }
        }
        for (std::size_t row = 0; row < times.size(); ++row) {
            ++frame;
            const Nanos time = times[row];
            if (time == missing || references[row] == missing) {
                continue;
            }
            if (previous == missing) {
                measured.samples.start = time;
            } else {
                resolution.add(time - previous);
            }
            previous = time;
            writer.add(time, frame,
                       wrappingDifference(time - references[row], -difference.referenceLead));
        }
    }
    writer.finish();
    measured.summary.frames = frame;
    measured.summary.resolution = resolution.step();
    measured.summary.statistics = statistics(measured.samples, progress);
    return measured;
}

} // namespace takt
