#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::uint8_t firstControlSubtype = 0x80;
constexpr std::uint8_t ntscf = 0x82;
constexpr std::uint16_t udpPort = 17220;

Bytes messageIn(const Packet& packet) {
    if (packet.is(0x22F0)) {
        return packet.payload;
    }
    // Nothing but the port tells it there. A count of all the flow's datagrams comes first.
    const bool inUdp =
        packet.isUdp() && packet.addresses.destinationPort == udpPort && packet.payload.size() > 4;
    return inUdp ? packet.payload.subspan(4) : Bytes();
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes message = messageIn(packet);
    if (message.size() < 12) {
        return false;
    }
    reading.identity = hashOf(message.subspan(4, 8), message[0]);
    if (message[0] < firstControlSubtype || message[0] == ntscf) {
        reading.sequence = message[message[0] == ntscf ? 3 : 2];
    }
    return true;
}

std::string describe(const Packet& packet, const Reading&) {
    const Bytes message = messageIn(packet);
    return fmt::format("subtype 0x{:02x}, stream {:016x}", message[0],
                       loadBig<std::uint64_t>(message, 4));
}

} // namespace

const Protocol avtpProtocol{
    .name = "IEEE 1722", .modulus = 256, .read = read, .describe = describe};

} // namespace takt
