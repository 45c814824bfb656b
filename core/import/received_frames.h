#pragma once

#include "capture/frame_source.h"
#include "core/model/tracks/growing_track.h"

#include <map>

namespace takt {

/// Our probe's frames as one observer sees them come: a track for each stream and tap port.
class ReceivedFrames {
public:
    /// Frames of streams past this many are passed over.
    static constexpr std::size_t mostTracks = 1024;

    /// `clock` is as in TrackInfo.
    explicit ReceivedFrames(std::string clock = "capture") : clock_(std::move(clock)) {}

    void add(std::uint64_t stream, int interface, Nanos time, std::int64_t sequence,
             Nanos intended);
    /// As it was captured. Frames that are not the probe's are passed over.
    void add(Frame& frame);

    /// The track of a stream on a port, which is made if there is none.
    std::shared_ptr<GrowingTrack> trackOf(std::uint64_t stream, int interface);
    /// In the order of their making.
    const std::vector<std::shared_ptr<GrowingTrack>>& tracks() const { return tracks_; }

private:
    std::string clock_;
    std::vector<std::shared_ptr<GrowingTrack>> tracks_;
    std::map<std::pair<std::uint64_t, int>, std::shared_ptr<GrowingTrack>> index_;
};

} // namespace takt
