#pragma once

#include "core/model/progress.h"
#include "core/model/tracks/track.h"

#include <array>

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
    /// What a jump of the counter was is told by the frames after it.
    const StreamChunk* next = nullptr;

    StreamFrame operator[](std::size_t row) const {
        return {times[row], sequences[row], counterTimes[row]};
    }
    /// A row may lie in the next chunk. Empty past the end of that.
    std::optional<StreamFrame> reach(std::size_t row) const {
        if (row < times.size()) {
            return (*this)[row];
        }
        row -= times.size();
        return next != nullptr && row < next->times.size() ? std::optional((*next)[row])
                                                           : std::nullopt;
    }
};

/// A track read as a stream of frames.
class StreamFrames {
public:
    enum class Use { counter, timesAlone };

    StreamFrames(const TrackReader& track, std::string_view timeColumn, Use use = Use::counter)
        : track_(track), time_(track.info().columnIndex(timeColumn)),
          counter_(use == Use::counter ? track.info().counter : std::nullopt) {
        if (counter_) {
            sequence_ = track.info().columnIndex(columns::sequence);
            intended_ = track.info().findColumn(columns::intended);
        }
    }

    const TrackReader& track() const { return track_; }
    const std::optional<Counter>& counter() const { return counter_; }
    bool hasIntendedTimes() const { return intended_.has_value(); }

    template <typename Visit>
    void forEachChunk(std::size_t firstChunk, std::size_t endChunk, const Progress& progress,
                      Visit visit) const {
        std::array<Buffer, 2> buffers;
        const auto load = [&](std::size_t chunk) {
            return chunk < endChunk ? read(chunk, buffers.at(chunk % 2)) : StreamChunk();
        };
        StreamChunk following = load(firstChunk);
        for (std::size_t chunk = firstChunk; chunk < endChunk; ++chunk) {
            progress.report(chunk - firstChunk, endChunk - firstChunk);
            StreamChunk current = following;
            following = load(chunk + 1);
            current.next = &following;
            visit(current);
        }
    }

private:
    struct Buffer {
        std::vector<Nanos> times;
        std::vector<std::int64_t> sequences;
        std::vector<Nanos> intended;
    };

    StreamChunk read(std::size_t chunk, Buffer& into) const {
        track_.read(chunk, time_, into.times);
        if (sequence_) {
            track_.read(chunk, *sequence_, into.sequences);
        } else {
            into.sequences.resize(into.times.size(), missing);
        }
        if (intended_) {
            track_.read(chunk, *intended_, into.intended);
        }
        return {into.times, into.sequences, intended_ ? into.intended : into.times};
    }

    const TrackReader& track_;
    std::size_t time_;
    std::optional<Counter> counter_;
    std::optional<std::size_t> sequence_;
    std::optional<std::size_t> intended_;
};

} // namespace takt
