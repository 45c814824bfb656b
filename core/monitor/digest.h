// What a monitor keeps of a run for good, whatever becomes of its samples.
#pragma once

#include "core/analysis/reduce/slice.h"
#include "core/measure/counters.h"
#include "core/measure/recipes/readings.h"

namespace takt {

/// Five minutes by the workbench's clock, or as much of them as was measured.
struct TimeWindow {
    static constexpr Nanos length = 300 * nanosPerSecond;

    Nanos start = 0;
    std::int64_t samples = 0;
    /// Of a metric with a sign, the largest magnitude.
    Nanos max = 0;
    /// Frames in a second on the sender's interface, or `missing`.
    std::int64_t ownRate = missing;
    std::int64_t otherRate = missing;
};

struct Digest {
    /// The names of its tracks.
    static constexpr std::string_view windowsTrack = "windows";
    static constexpr std::string_view binsTrack = "bins";
    static constexpr std::string_view worstTrack = "worst";

    std::vector<TimeWindow> windows;
    /// Values are cut towards zero to three significant digits.
    Bins bins;
    std::vector<Sample> worst;

    /// In the order of those names.
    Tracks tracks() const;
};

/// `began` is the time of the first frame, by the workbench's clock.
Digest digestOf(const Samples& samples, bool bothSigns, Nanos began,
                std::span<const CounterCurve> senderCounters, const Progress& progress = {});

// Each from the track of that name.
std::vector<TimeWindow> windowsIn(const TrackReader& track);
std::vector<Sample> worstIn(const TrackReader& track);

} // namespace takt
