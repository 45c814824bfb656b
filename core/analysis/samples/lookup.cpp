#include "core/analysis/samples/lookup.h"

#include <algorithm>
#include <utility>

namespace takt {
namespace {

constexpr std::size_t chunksInGroup = 256;

bool overlap(Extent one, Extent other) {
    return one.min <= other.max && other.min <= one.max;
}

} // namespace

Lookup::Lookup(const TrackReader& track, std::string_view column)
    : track_(track), sequence_(track.info().columnIndex(columns::sequence)),
      column_(track.info().columnIndex(column)) {
    std::vector<std::int64_t> sequences;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, sequence_, sequences);
        Extent extent;
        for (const std::int64_t sequence : sequences) {
            extent.add({sequence, sequence});
        }
        extents_.add(extent);
        groups_.resize(chunk / chunksInGroup + 1);
        groups_.back().add(extent);
    }
}

bool Lookup::seek(std::int64_t sequence) {
    const auto found = std::ranges::lower_bound(rows_, std::pair(sequence, missing));
    next_ = static_cast<std::size_t>(found - rows_.begin());
    return found != rows_.end() && found->first == sequence;
}

std::int64_t Lookup::search(std::int64_t sequence) {
    if (seek(sequence)) {
        return rows_[next_++].second;
    }
    if (!overlap(around_, {sequence, sequence})) {
        lookAround(sequence);
    }
    for (const auto& [chunk, extent] : near_) {
        if (chunk != loaded_ && overlap(extent, {sequence, sequence})) {
            load(chunk);
            if (seek(sequence)) {
                return rows_[next_++].second;
            }
        }
    }
    return missing;
}

void Lookup::lookAround(std::int64_t sequence) {
    constexpr std::int64_t lowBits = (1 << 16) - 1;
    around_ = {sequence & ~lowBits, sequence | lowBits};
    near_.clear();
    SpillList<Extent>::Reader extents(extents_);
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        const std::size_t first = group * chunksInGroup;
        const std::size_t end =
            overlap(groups_[group], around_) ? std::min(first + chunksInGroup, extents_.size()) : 0;
        for (std::size_t chunk = first; chunk < end; ++chunk) {
            if (overlap(extents[chunk], around_)) {
                near_.emplace_back(chunk, extents[chunk]);
            }
        }
    }
}

void Lookup::load(std::size_t chunk) {
    loaded_ = chunk;
    std::vector<std::int64_t> sequences;
    std::vector<std::int64_t> values;
    track_.read(chunk, sequence_, sequences);
    track_.read(chunk, column_, values);
    rows_.resize(values.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
        rows_[row] = {sequences[row], values[row]};
    }
    if (std::ranges::adjacent_find(sequences, std::greater_equal()) != sequences.end()) {
        std::ranges::sort(rows_);
        const auto repeats = std::ranges::unique(rows_, {}, &decltype(rows_)::value_type::first);
        rows_.erase(repeats.begin(), repeats.end());
    }
}

} // namespace takt
