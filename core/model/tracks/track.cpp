#include "core/model/tracks/track.h"

#include "core/model/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {

std::optional<std::size_t> TrackInfo::findColumn(std::string_view column) const {
    const auto found = std::find(columns.begin(), columns.end(), column);
    if (found == columns.end()) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(found - columns.begin());
}

std::size_t TrackInfo::columnIndex(std::string_view column) const {
    if (const auto index = findColumn(column)) {
        return *index;
    }
    throw InputError(fmt::format("The track '{}' has no column '{}'.", name, column));
}

PackedColumn TrackReader::packed(std::size_t chunk, std::size_t column) const {
    std::vector<std::int64_t> values;
    read(chunk, column, values);
    return pack(values);
}

std::vector<std::int64_t> wholeColumn(const TrackReader& track, std::string_view column) {
    std::vector<std::int64_t> all;
    std::vector<std::int64_t> values;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, track.info().columnIndex(column), values);
        all.insert(all.end(), values.begin(), values.end());
    }
    return all;
}

} // namespace takt
