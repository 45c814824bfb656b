#include "core/analysis/warm_up.h"

#include "core/model/growing_track.h"

#include <algorithm>
#include <map>

namespace takt {
namespace {

std::shared_ptr<const TrackReader> from(const std::shared_ptr<const TrackReader>& track,
                                        std::int64_t firstCycle) {
    const TrackInfo& info = track->info();
    const std::size_t sequence = info.columnIndex(columns::sequence);
    const auto head = std::make_shared<GrowingTrack>(info);
    std::vector<std::vector<std::int64_t>> values(info.columns.size());
    std::vector<std::int64_t> row(values.size());
    std::size_t chunk = 0;
    for (; chunk < track->chunkCount(); ++chunk) {
        track->read(chunk, sequence, values[sequence]);
        if (std::ranges::min(values[sequence]) >= firstCycle) {
            break;
        }
        for (std::size_t column = 0; column < values.size(); ++column) {
            track->read(chunk, column, values[column]);
        }
        for (std::size_t at = 0; at < values[sequence].size(); ++at) {
            if (values[sequence][at] >= firstCycle) {
                std::ranges::transform(values, row.begin(),
                                       [&](const auto& column) { return column[at]; });
                head->append(row);
            }
        }
    }
    if (chunk == 0) {
        return track;
    }
    const auto rest = std::make_shared<TrackView>(info);
    rest->add(head);
    rest->add(track, chunk);
    return rest;
}

} // namespace

Tracks withoutWarmUp(const Tracks& tracks) {
    std::map<std::optional<std::uint64_t>, std::int64_t> warmUps;
    for (const auto& track : tracks) {
        if (const auto& sender = track->info().sender; sender && sender->warmUp > 0) {
            warmUps[sender->id] = sender->warmUp;
        }
    }
    Tracks counted = tracks;
    for (auto& track : counted) {
        const TrackInfo& info = track->info();
        const auto found = info.sender   ? warmUps.find(info.sender->id)
                           : info.stream ? warmUps.find(info.stream->identity)
                                         : warmUps.end();
        if (found != warmUps.end() && info.findColumn(columns::sequence)) {
            track = from(track, found->second);
        }
    }
    return counted;
}

} // namespace takt
