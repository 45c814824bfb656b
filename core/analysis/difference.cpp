#include "core/analysis/difference.h"

#include "core/analysis/stamp_step.h"
#include "core/analysis/statistics.h"

#include <algorithm>
#include <utility>

namespace takt {

namespace {

/// Finds a column's value by sequence number, holding one chunk at a time. That is quick because
/// both sides of a join are nearly in order.
class Lookup {
public:
    Lookup(const TrackReader& track, const std::string& column)
        : track_(track), sequence_(track.info().columnIndex(columns::sequence)),
          column_(track.info().columnIndex(column)) {
        std::vector<std::int64_t> sequences;
        for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
            track.read(chunk, sequence_, sequences);
            const auto [lowest, highest] = std::ranges::minmax(sequences);
            extents_.push_back({lowest, highest});
        }
    }

    std::int64_t find(std::int64_t sequence) {
        for (std::size_t tried = 0, chunk = loaded_.value_or(0); tried < extents_.size();
             ++tried, chunk = (chunk + 1) % extents_.size()) {
            if (sequence >= extents_[chunk].min && sequence <= extents_[chunk].max) {
                load(chunk);
                const auto found = std::ranges::lower_bound(rows_, std::pair(sequence, missing));
                if (found != rows_.end() && found->first == sequence) {
                    return found->second;
                }
            }
        }
        return missing;
    }

private:
    void load(std::size_t chunk) {
        if (std::exchange(loaded_, chunk) == chunk) {
            return;
        }
        std::vector<std::int64_t> sequences;
        std::vector<std::int64_t> values;
        track_.read(chunk, sequence_, sequences);
        track_.read(chunk, column_, values);
        rows_.clear();
        for (std::size_t row = 0; row < values.size(); ++row) {
            rows_.emplace_back(sequences[row], values[row]);
        }
        std::ranges::sort(rows_);
    }

    const TrackReader& track_;
    std::size_t sequence_;
    std::size_t column_;
    std::vector<Extent> extents_;
    std::optional<std::size_t> loaded_;
    std::vector<std::pair<std::int64_t, std::int64_t>> rows_;
};

} // namespace

Measured measureDifference(const Tracks& tracks, const Recipe& recipe, const Progress& progress) {
    const TrackReader& track = *tracks.at(recipe.track);
    std::optional<Lookup> other;
    if (recipe.referenceTrack) {
        other.emplace(*tracks.at(*recipe.referenceTrack), recipe.referenceColumn.value());
    }
    const std::size_t timeColumn = track.info().columnIndex(recipe.timeColumn);
    const std::size_t referenceColumn =
        track.info().columnIndex(other ? columns::sequence : recipe.referenceColumn.value());
    std::int64_t lastSequence = missing;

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
        if (other) {
            // Through a VLAN device, a frame is stamped twice on its way to the qdisc.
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
