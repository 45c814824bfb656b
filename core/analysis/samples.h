#pragma once

#include "core/model/memory_track.h"
#include "core/model/track_writer.h"

namespace takt {

/// A measurement's samples, in the order of its track. Values stay integers: a sample is its
/// value minus `zero`, which is how a deviation keeps the fraction of a fractional period.
struct Samples {
    enum Column : std::size_t { time, frame, value };

    Samples();

    /// When each was taken, the number of its frame (from 1), and its value.
    MemoryTrack track;
    double zero = 0;
    /// The time of the first frame, from which plots count.
    Nanos start = 0;
    /// Every value is a whole number of these from every other.
    Nanos step = 1;

    std::int64_t count() const { return track.rowCount(); }
    double sample(std::int64_t rawValue) const { return static_cast<double>(rawValue) - zero; }
};

class SampleWriter {
public:
    explicit SampleWriter(Samples& samples) : writer_(samples.track, 3) {}

    void add(Nanos time, std::int64_t frame, std::int64_t value) {
        writer_.append({time, frame, value});
    }
    void finish() { writer_.flush(); }

private:
    TrackWriter writer_;
};

} // namespace takt
