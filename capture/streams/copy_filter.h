#pragma once

#include "capture/decode/packet.h"

#include <deque>
#include <map>

namespace takt {

/// Tells the second copy of a frame that HSR, PRP or 802.1CB sent twice.
class CopyFilter {
public:
    /// `flow` is whatever identifies the frame's flow.
    bool isSecond(const Packet& packet, Nanos time, const void* flow);

private:
    /// By flow and number.
    std::map<std::pair<const void*, std::uint16_t>, Nanos> seen_;
    /// The same, the oldest first.
    std::deque<std::pair<const void*, std::uint16_t>> order_;
};

} // namespace takt
