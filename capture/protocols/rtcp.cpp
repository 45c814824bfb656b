#include "capture/protocols/protocol.h"

namespace takt::rtcp {
namespace {

constexpr std::uint8_t senderReport = 200;
constexpr std::uint8_t receiverReport = 201;

/// A datagram starts with a report, whose length follows from its count of blocks.
bool read(const Packet& packet, Reading&) {
    const Bytes data = packet.payload;
    if (!packet.isUdp() || data.size() < 8 ||
        (data[1] != senderReport && data[1] != receiverReport) || (data[0] & 0xE0) != 0x80) {
        return false;
    }
    const int blocks = data[0] & 0x1F;
    return loadBig<std::uint16_t>(data, 2) == (data[1] == senderReport ? 6 : 1) + 6 * blocks;
}

Description describe(const Packet&, const Reading&) {
    return {.title = "RTCP", .role = Role::service};
}

} // namespace
} // namespace takt::rtcp

namespace takt {

const Protocol rtcpProtocol{.id = 19,
                            .name = "RTCP",
                            .carrier = Protocol::Carrier::udp,
                            .read = rtcp::read,
                            .describe = rtcp::describe};

} // namespace takt
