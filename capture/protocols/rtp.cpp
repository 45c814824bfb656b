#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt::rtp {
namespace {

bool read(const Packet& packet, Reading& reading) {
    const Bytes header = packet.payload;
    if (!packet.isUdp() || header.size() < 12 || header[0] >> 6 != 2) {
        return false;
    }
    // RTCP may share the port; its packet types stand where RTP has marker and payload type.
    if (header[1] >= 192 && header[1] <= 223) {
        return false;
    }
    reading.identity = loadBig<std::uint32_t>(header, 8);
    reading.sequence = loadBig<std::uint16_t>(header, 2);
    return true;
}

Description describe(const Packet&, const Reading& reading) {
    return {.identity = fmt::format("SSRC 0x{:08x}", reading.identity), .role = Role::cyclic};
}

} // namespace
} // namespace takt::rtp

namespace takt {

const Protocol rtpProtocol{.id = 13,
                           .name = "RTP",
                           .carrier = Protocol::Carrier::udp,
                           .modulus = 65536,
                           .isGuess = true,
                           .read = rtp::read,
                           .describe = rtp::describe};

} // namespace takt
