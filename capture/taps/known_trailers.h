#pragma once

#include "capture/frame_source.h"

namespace takt {

// Each takes its trailer off an Ethernet frame, and gives the frame that time and port. False, with
// the frame as it was, if it has none.

/// Beckhoff ET2000's, which may also come first.
bool takeOffEt2000(Frame& frame);

/// Metamako's, now Arista's. It has no mark, so the frame's own FCS must be right before it; unless
/// it says itself that the FCS is wrong, and its time is near that of a `known` trailer.
bool takeOffMetamako(Frame& frame, std::optional<Nanos> known);

/// A quick first test, by the address that starts its timestamp. True of a very short frame too.
inline bool mayHaveEt2000(Bytes frame) {
    const auto startsAt = [&](std::size_t at) {
        return (loadLittle<std::uint32_t>(frame, at) & 0xFF'FFFF) == 0x05'0101;
    };
    return frame.size() < 20 || startsAt(0) || startsAt(frame.size() - 16) ||
           startsAt(frame.size() - 20);
}

} // namespace takt
