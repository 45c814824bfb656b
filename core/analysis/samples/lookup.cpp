#include "core/analysis/samples/lookup.h"

#include <algorithm>
#include <utility>

namespace takt {

Lookup::Lookup(const TrackReader& track, std::string_view column)
    : track_(track), sequence_(track.info().columnIndex(columns::sequence)),
      column_(track.info().columnIndex(column)) {
    std::vector<std::int64_t> sequences;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, sequence_, sequences);
        const auto [lowest, highest] = std::ranges::minmax(sequences);
        extents_.push_back({lowest, highest});
    }
}

std::int64_t Lookup::find(std::int64_t sequence) {
    for (std::size_t tried = 0, chunk = loaded_.value_or(0); tried < extents_.size();
         ++tried, chunk = (chunk + 1) % extents_.size()) {
        if (sequence >= extents_[chunk].min && sequence <= extents_[chunk].max) {
            load(chunk);
            const auto found = std::ranges::lower_bound(rows_, std::pair(sequence, missing));
            if (found != rows_.end() && found->first == sequence) {
                return found->second;
            }
        }
    }
    return missing;
}

void Lookup::load(std::size_t chunk) {
    if (std::exchange(loaded_, chunk) == chunk) {
        return;
    }
    std::vector<std::int64_t> sequences;
    std::vector<std::int64_t> values;
    track_.read(chunk, sequence_, sequences);
    track_.read(chunk, column_, values);
    rows_.clear();
    for (std::size_t row = 0; row < values.size(); ++row) {
        rows_.emplace_back(sequences[row], values[row]);
    }
    if (!std::ranges::is_sorted(rows_)) {
        std::ranges::sort(rows_);
    }
}

} // namespace takt
