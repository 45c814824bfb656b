#pragma once

#include "core/model/tracks/growing_track.h"

#include <map>

namespace takt {

/// Sorts a round-trip client's replies into a track for each responder.
class Replies {
public:
    static constexpr std::size_t mostResponders = 1000;

    using TrackList = std::vector<std::shared_ptr<GrowingTrack>>;

    /// `declared` is the client's one track of all replies, and `destination` and `expect` are as
    /// in its hello. Responders that are known beforehand are added to `tracks` at once, so that
    /// one that never answers is there too. Throws InputError if a column is missing.
    Replies(const TrackInfo& declared, const std::string& destination, const std::string& expect,
            TrackList& tracks);

    /// A row of the declared track. A new responder is added to `tracks`.
    void add(std::span<const std::int64_t> row, TrackList& tracks);

    /// Replies that were passed over, for coming from more than the most responders.
    std::int64_t passedOver = 0;

private:
    GrowingTrack* trackOf(const std::string& address, TrackList& tracks);

    TrackInfo info_;
    std::vector<std::size_t> kept_;
    std::array<std::size_t, 3> sourceColumns_;
    std::int64_t port_;
    bool listed_ = false;
    std::map<std::string, GrowingTrack*> byAddress_;
    std::map<std::array<std::int64_t, 3>, GrowingTrack*> bySource_;
    std::vector<std::int64_t> row_;
};

} // namespace takt
