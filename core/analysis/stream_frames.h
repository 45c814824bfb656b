#pragma once

#include "core/model/progress.h"
#include "core/model/track.h"

namespace takt {

struct StreamFrame {
    Nanos time;
    std::int64_t sequence;
    /// The time that must explain a jump of the counter: the sender's own if the frame carries
    /// it, which no stall or queue can distort, and otherwise `time`.
    Nanos counterTime;
};

struct StreamChunk {
    std::span<const Nanos> times;
    std::span<const std::int64_t> sequences;
    std::span<const Nanos> counterTimes;

    StreamFrame operator[](std::size_t row) const {
        return {times[row], sequences[row], counterTimes[row]};
    }
};

/// A track read as a stream of frames.
class StreamFrames {
public:
    StreamFrames(const TrackReader& track, std::string_view timeColumn)
        : track_(track), time_(track.info().columnIndex(timeColumn)) {
        if (track.info().counter) {
            sequence_ = track.info().columnIndex(columns::sequence);
            intended_ = track.info().findColumn(columns::intended);
        }
    }

    const TrackReader& track() const { return track_; }
    const std::optional<Counter>& counter() const { return track_.info().counter; }

    template <typename Visit>
    void forEach(std::size_t firstChunk, std::size_t endChunk, const Progress& progress,
                 Visit visit) const {
        forEachChunk(firstChunk, endChunk, progress, [&](const StreamChunk& chunk) {
            for (std::size_t row = 0; row < chunk.times.size(); ++row) {
                visit(chunk[row]);
            }
        });
    }

    template <typename Visit>
    void forEachChunk(std::size_t firstChunk, std::size_t endChunk, const Progress& progress,
                      Visit visit) const {
        std::vector<Nanos> times;
        std::vector<std::int64_t> sequences;
        std::vector<Nanos> intended;
        for (std::size_t chunk = firstChunk; chunk < endChunk; ++chunk) {
            progress.report(chunk - firstChunk, endChunk - firstChunk);
            track_.read(chunk, time_, times);
            if (sequence_) {
                track_.read(chunk, *sequence_, sequences);
            } else {
                sequences.resize(times.size(), missing);
            }
            if (intended_) {
                track_.read(chunk, *intended_, intended);
            }
            visit(StreamChunk{times, sequences, intended_ ? intended : times});
        }
    }

private:
    const TrackReader& track_;
    std::size_t time_;
    std::optional<std::size_t> sequence_;
    std::optional<std::size_t> intended_;
};

} // namespace takt
