#include "core/measure/streams/stream_tracks.h"

#include "core/model/error.h"

#include <algorithm>
#include <map>

namespace takt {

std::vector<StreamTracks> probeStreams(const Tracks& tracks) {
    static const std::map<std::string, std::optional<std::size_t> StreamTracks::*> roles{
        {"sends", &StreamTracks::sends},       {"queued", &StreamTracks::queued},
        {"stamps", &StreamTracks::timestamps}, {"hardware", &StreamTracks::hardware},
        {"drops", &StreamTracks::drops},       {"wakeups", &StreamTracks::wakeups}};
    std::vector<StreamTracks> streams;
    for (std::size_t position = 0; position < tracks.size(); ++position) {
        const TrackInfo& info = tracks[position]->info();
        if (const auto role = roles.find(info.name); info.sender && role != roles.end()) {
            auto found = std::ranges::find(streams, info.sender->id,
                                           [](const auto& each) { return each.stream.id; });
            StreamTracks& own =
                found != streams.end() ? *found : streams.emplace_back(StreamTracks{*info.sender});
            own.*role->second = position;
        }
    }
    for (StreamTracks& own : streams) {
        for (std::size_t position = 0; position < tracks.size(); ++position) {
            const TrackInfo& info = tracks[position]->info();
            if (info.observer && info.stream && info.stream->identity == own.stream.id) {
                own.observations.push_back(position);
            } else if (info.responder && info.sender && info.sender->id == own.stream.id) {
                own.replies.push_back(position);
            }
        }
        std::ranges::stable_sort(own.observations, std::greater(), [&](std::size_t position) {
            const TrackReader& track = *tracks[position];
            const std::string& timestamps = track.info().observer->timestamps;
            return std::tuple(track.rowCount() > 0, timestamps == timestamp_sources::tap,
                              timestamps == timestamp_sources::nic, track.rowCount(),
                              track.info().observer->name);
        });
    }
    return streams;
}

StreamTracks probeStream(const Tracks& tracks, std::uint64_t id) {
    for (StreamTracks& own : probeStreams(tracks)) {
        if (own.stream.id == id) {
            return std::move(own);
        }
    }
    throw InputError("The run has lost the tracks of one of its streams.");
}

std::int64_t StreamTracks::unheardResponders() const {
    const std::int64_t expected = stream.exchange ? stream.exchange->expected.value_or(0) : 0;
    return std::max<std::int64_t>(0, expected - std::ssize(replies));
}

} // namespace takt
