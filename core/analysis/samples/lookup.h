#pragma once

#include "core/model/tracks/track.h"

namespace takt {

/// Finds a column's value by sequence number, holding one chunk at a time. That is quick because
/// both sides of a join are nearly in order.
class Lookup {
public:
    Lookup(const TrackReader& track, std::string_view column);

    /// `missing` if no row has that number.
    std::int64_t find(std::int64_t sequence);

private:
    void load(std::size_t chunk);

    const TrackReader& track_;
    std::size_t sequence_;
    std::size_t column_;
    std::vector<Extent> extents_;
    std::optional<std::size_t> loaded_;
    std::vector<std::pair<std::int64_t, std::int64_t>> rows_;
};

} // namespace takt
