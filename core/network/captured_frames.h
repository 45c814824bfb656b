// Single frames of a captured stream, whose track is in time order.
#pragma once

#include "core/model/tracks/track.h"

namespace takt {

struct CapturedFrame {
    Nanos time = 0;
    std::optional<std::int64_t> packet;
    std::optional<std::int64_t> priority;
};

/// These are empty if no such frame has a time.
std::optional<CapturedFrame> firstFrameFrom(const TrackReader& track, Nanos time);
std::optional<CapturedFrame> lastFrameOf(const TrackReader& track);

/// Keeps the chunk that it read last.
class PacketFinder {
public:
    /// Of the frame with that number, from 1. Empty unless it also has that time.
    std::optional<std::int64_t> of(const TrackReader& track, std::int64_t frame, Nanos time);

private:
    std::pair<const TrackReader*, std::size_t> place_;
    std::vector<Nanos> times_;
    std::vector<std::int64_t> packets_;
};

/// With its FCS, padding, preamble and the gap after it. `length` is as in `columns::length`.
constexpr std::int64_t bytesOnWire(std::int64_t length) {
    return length > 0 ? std::clamp<std::int64_t>(length, 60, UINT32_MAX) + 24 : 0;
}

} // namespace takt
