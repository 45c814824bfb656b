#include "core/measure/recipes/pooling.h"

#include "core/measure/recipes/readings.h"
#include "core/model/tracks/growing_track.h"

#include <map>
#include <queue>

namespace takt {
namespace {

/// A place in a track of rows, with one chunk unpacked.
class Cursor {
public:
    Cursor(const TrackReader& track, std::string_view orderColumn)
        : track_(&track), orderColumn_(track.info().columnIndex(orderColumn)),
          valueColumn_(track.info().columnIndex(columns::value)) {}

    /// False past the last row. Call it before the first.
    bool next() {
        if (++row_ < orders_.size()) {
            return true;
        }
        if (chunk_ == track_->chunkCount()) {
            return false;
        }
        track_->read(chunk_, orderColumn_, orders_);
        track_->read(chunk_++, valueColumn_, values_);
        row_ = 0;
        return true;
    }
    std::int64_t order() const { return orders_[row_]; }
    Nanos value() const { return values_[row_]; }

private:
    const TrackReader* track_;
    std::size_t orderColumn_;
    std::size_t valueColumn_;
    std::size_t chunk_ = 0;
    std::size_t row_ = 0;
    std::vector<std::int64_t> orders_;
    std::vector<Nanos> values_;
};

std::shared_ptr<GrowingTrack> trackOf(const std::vector<std::string_view>& names) {
    return std::make_shared<GrowingTrack>(TrackInfo{.columns = {names.begin(), names.end()}});
}

std::shared_ptr<const TrackReader> pooledBins(const Tracks& parts) {
    std::map<Nanos, std::int64_t> bins;
    for (const auto& part : parts) {
        for (const auto& [value, count] : binsIn(*part)) {
            bins[value] += count;
        }
    }
    const auto track = trackOf({columns::value, columns::count});
    for (const auto& [value, count] : bins) {
        track->append({value, count});
    }
    return track;
}

std::shared_ptr<const TrackReader> pooledRows(const Tracks& parts, bool timed) {
    std::vector<Cursor> cursors;
    using Entry = std::pair<std::int64_t, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> earliest;
    for (const auto& part : parts) {
        if (Cursor cursor(*part, timed ? columns::time : columns::frame); cursor.next()) {
            earliest.emplace(cursor.order(), cursors.size());
            cursors.push_back(std::move(cursor));
        }
    }
    const auto track = trackOf({columns::frame, columns::value, columns::time});
    for (std::int64_t frame = 1; !earliest.empty(); ++frame) {
        const std::size_t index = earliest.top().second;
        earliest.pop();
        Cursor& cursor = cursors[index];
        track->append({frame, cursor.value(), timed ? cursor.order() : missing});
        if (cursor.next()) {
            earliest.emplace(cursor.order(), index);
        }
    }
    return track;
}

} // namespace

std::shared_ptr<const TrackReader> pooledTrack(const Tracks& tracks, const Recipe& recipe) {
    const auto& readings = std::get<Readings>(recipe.kind);
    Tracks parts{tracks.at(recipe.track)};
    for (const std::size_t position : readings.pooled) {
        parts.push_back(tracks.at(position));
    }
    return readings.binned ? pooledBins(parts) : pooledRows(parts, !recipe.timeColumn.empty());
}

} // namespace takt
