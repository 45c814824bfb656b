// A flow's frames as rows, until its streams are known. Drafts are stored in this form.
#pragma once

#include "core/model/tracks/packed_track.h"
#include "core/model/tracks/track_writer.h"

#include <array>

namespace takt::flow_rows {

/// `extraColumn` holds `Reading::extra`, and `guessColumn` a guessed protocol's id and identity.
enum Column : std::size_t {
    timeColumn,
    sequenceColumn,
    extraColumn,
    guessColumn,
    packetColumn,
    lengthColumn,
    priorityColumn,
    columnCount
};
using Row = std::array<std::int64_t, columnCount>;

/// The extra is named for the only one that a finished stream keeps.
inline std::vector<std::string> names() {
    return {std::string(columns::time),     std::string(columns::sequence),
            std::string(columns::intended), "guess",
            std::string(columns::packet),   std::string(columns::length),
            std::string(columns::priority)};
}

inline std::shared_ptr<PackedTrack> newTrack() {
    return std::make_shared<PackedTrack>(TrackInfo{.columns = names()});
}

/// Of the `Wanted` columns, as one argument each.
template <Column... Wanted, typename Visit>
void forEach(const TrackReader& track, Visit visit) {
    std::array<std::vector<std::int64_t>, columnCount> values;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        (track.read(chunk, Wanted, values[Wanted]), ...);
        const std::size_t rows = std::max({values[Wanted].size()...});
        for (std::size_t row = 0; row < rows; ++row) {
            visit(values[Wanted][row]...);
        }
    }
}

template <typename Visit>
void forEachRow(const TrackReader& track, Visit visit) {
    forEach<timeColumn, sequenceColumn, extraColumn, guessColumn, packetColumn, lengthColumn,
            priorityColumn>(track, [&](auto... values) { visit(Row{values...}); });
}

/// The same rows, each with the number that `sequenceOf` gives for it.
template <typename SequenceOf>
std::shared_ptr<PackedTrack> renumbered(const TrackReader& track, SequenceOf sequenceOf) {
    auto result = newTrack();
    TrackWriter writer(*result);
    forEachRow(track, [&](Row row) {
        row[sequenceColumn] = sequenceOf(row);
        writer.append(row);
    });
    writer.flush();
    return result;
}

} // namespace takt::flow_rows
