#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::uint8_t firstControlSubtype = 0x80;
constexpr std::uint8_t ntscf = 0x82;
constexpr std::uint8_t lastStreamSubtype = 0x07;
constexpr std::size_t headBytes = 12;

std::int64_t sequenceIn(Bytes message) {
    if (message[0] == ntscf) {
        return message[3];
    }
    return message[0] < firstControlSubtype ? message[2] : missing;
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes message = packet.payload;
    if (!packet.is(0x22F0) || message.size() < headBytes) {
        return false;
    }
    reading.identity = hashOf(message.subspan(4, 8), message[0]);
    reading.sequence = sequenceIn(message);
    return true;
}

std::string describe(const Packet& packet, const Reading&) {
    return fmt::format("subtype 0x{:02x}, stream {:016x}", packet.payload[0],
                       loadBig<std::uint64_t>(packet.payload, 4));
}

/// A count of all the flow's datagrams comes first.
bool readInUdp(const Packet& packet, Reading& reading) {
    constexpr std::uint8_t hasStreamIdInVersion0 = 0x8;
    if (!packet.isUdp() || packet.payload.size() < 4 + headBytes) {
        return false;
    }
    const Bytes message = packet.payload.subspan(4);
    if ((message[0] > lastStreamSubtype && message[0] != ntscf) ||
        message[1] >> 4 != hasStreamIdInVersion0) {
        return false;
    }
    reading.identity =
        std::uint32_t{message[0]} << 24 | (loadBig<std::uint32_t>(message, 8) & 0xFFFFFF);
    reading.sequence = sequenceIn(message);
    return true;
}

std::string describeInUdp(const Packet&, const Reading& reading) {
    return fmt::format("subtype 0x{:02x}, stream ending {:06x}", reading.identity >> 24,
                       reading.identity & 0xFFFFFF);
}

} // namespace

const Protocol avtpProtocol{
    .name = "IEEE 1722", .modulus = 256, .read = read, .describe = describe};
const Protocol avtpInUdpProtocol{.name = "IEEE 1722",
                                 .modulus = 256,
                                 .isGuess = true,
                                 .read = readInUdp,
                                 .describe = describeInUdp};

} // namespace takt
