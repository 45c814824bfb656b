#pragma once

#include "capture/protocols/protocol.h"
#include "core/model/tracks/packed_track.h"

namespace takt {

/// What frames of one flow have in common.
struct FlowKey {
    Addresses addresses;
    /// Set only for a protocol that is certain; a guess must not split a flow.
    const Protocol* protocol = nullptr;
    std::uint64_t identity = 0;
    std::uint32_t port = 0;
    std::uint16_t tapPort = 0;
    Direction direction = Direction::unknown;
    bool tapTimestamped = false;

    /// As users know it: the tap's own number for the port, or else the file's.
    int interface(int numberInFile) const { return tapPort != 0 ? tapPort - 1 : numberInFile; }
};

/// Frames of one stream in time order, in the form of flow_rows.h.
struct Stream : Description {
    FlowKey key;
    std::shared_ptr<PackedTrack> track;
    std::optional<Counter> counter;
    std::optional<double> declaredPeriodNs;
    /// Second copies by HSR, PRP or 802.1CB, which are not in the track.
    std::optional<std::int64_t> copies;
    /// Frames that came after a later one.
    std::int64_t sorted = 0;
    /// Its counter leaves out values although no time is left for their frames.
    bool skipsOnTime = false;
    bool preempted = false;
};

} // namespace takt
