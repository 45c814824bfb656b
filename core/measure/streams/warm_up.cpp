#include "core/measure/streams/warm_up.h"

#include "core/model/tracks/growing_track.h"
#include "core/model/tracks/track_view.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace takt {
namespace {

std::shared_ptr<const TrackReader> from(const std::shared_ptr<const TrackReader>& track,
                                        std::string_view name, std::int64_t first) {
    const TrackInfo& info = track->info();
    const std::size_t key = info.columnIndex(name);
    const auto head = std::make_shared<GrowingTrack>(info);
    std::vector<std::vector<std::int64_t>> values(info.columns.size());
    std::vector<std::int64_t> row(values.size());
    std::size_t chunk = 0;
    for (; chunk < track->chunkCount(); ++chunk) {
        track->read(chunk, key, values[key]);
        if (std::ranges::min(values[key]) >= first) {
            break;
        }
        for (std::size_t column = 0; column < values.size(); ++column) {
            track->read(chunk, column, values[column]);
        }
        for (std::size_t at = 0; at < values[key].size(); ++at) {
            if (values[key][at] >= first) {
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
            track = from(track, columns::sequence, found->second);
        }
    }
    return counted;
}

std::shared_ptr<const TrackReader> withoutEnd(const std::shared_ptr<const TrackReader>& track,
                                              std::string_view timeColumn, Nanos stretch) {
    TrackInfo info = track->info();
    const std::size_t key = info.columnIndex(timeColumn);
    std::optional<Int128> end;
    if (info.stream && info.stream->captureStart) {
        end = Int128{*info.stream->captureStart} + stretch;
        info.stream->captureEnd = static_cast<Nanos>(
            std::min<Int128>(*end, info.stream->captureEnd.value_or(*info.stream->captureStart)));
    }
    const auto head = std::make_shared<GrowingTrack>(info);
    std::vector<std::vector<std::int64_t>> values(info.columns.size());
    std::vector<std::int64_t> row(values.size());
    for (std::size_t chunk = 0; chunk < track->chunkCount(); ++chunk) {
        for (std::size_t column = 0; column < values.size(); ++column) {
            track->read(chunk, column, values[column]);
        }
        for (std::size_t at = 0; at < values[key].size(); ++at) {
            if (const Nanos time = values[key][at]; time != missing) {
                end = end.value_or(Int128{time} + stretch);
                if (time > *end) {
                    return head;
                }
            }
            std::ranges::transform(values, row.begin(),
                                   [&](const auto& column) { return column[at]; });
            head->append(row);
        }
    }
    return head;
}

Tracks withoutStart(const Tracks& tracks, const Recipe& recipe, Nanos start, Nanos stretch) {
    Tracks counted = tracks;
    if (!recipe.stream) {
        counted.at(recipe.track) =
            from(tracks[recipe.track], recipe.timeColumn, usableTime(Int128{start} + stretch));
        return counted;
    }
    for (auto& track : counted) {
        if (TrackInfo info = track->info(); info.sender && info.sender->id == recipe.stream) {
            ProbeStream& stream = *info.sender;
            const double cycles = std::ceil(static_cast<double>(stretch) / stream.periodNs);
            stream.warmUp =
                std::min<std::int64_t>(stream.count, stream.warmUp + std::llround(cycles));
            const auto longer = std::make_shared<TrackView>(std::move(info));
            longer->add(track);
            track = longer;
        }
    }
    return withoutWarmUp(counted);
}

} // namespace takt
