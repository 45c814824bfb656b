// DDS's wire protocol. Each writer's data is a stream, and the other submessages are one more.
#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::size_t headerBytes = 20;
constexpr std::uint8_t padKind = 0x01;
constexpr std::uint8_t timestampKind = 0x09;
constexpr std::uint8_t dataKind = 0x15;

std::endian orderOf(Bytes submessage) {
    return (submessage[1] & 1) != 0 ? std::endian::little : std::endian::big;
}

/// From the first DATA submessage on; empty if there is none.
Bytes dataIn(Bytes message) {
    Bytes rest = message.subspan(headerBytes);
    while (rest.size() >= 24 && rest[0] != dataKind) {
        const std::size_t length = load<std::uint16_t>(rest, 2, orderOf(rest));
        // No length means the rest of the message, but for the two kinds that can be empty.
        if (length == 0 && rest[0] != padKind && rest[0] != timestampKind) {
            return {};
        }
        rest = rest.subspan(std::min(rest.size(), 4 + length));
    }
    return rest.size() >= 24 ? rest : Bytes();
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes message = packet.payload;
    if (!packet.isUdp() || message.size() < headerBytes ||
        std::memcmp(message.data(), "RTPS", 4) != 0) {
        return false;
    }
    reading.identity = hashOf(message.subspan(8, 12));
    if (const Bytes data = dataIn(message); !data.empty()) {
        reading.identity = hashOf(data.subspan(12, 4), reading.identity);
        const std::uint64_t high = load<std::uint32_t>(data, 16, orderOf(data));
        reading.sequence = usableTime(high << 32 | load<std::uint32_t>(data, 20, orderOf(data)));
    }
    return true;
}

std::string describe(const Packet& packet, const Reading&) {
    const Bytes data = dataIn(packet.payload);
    return data.empty() ? "RTPS control"
                        : fmt::format("RTPS writer 0x{:08x}", loadBig<std::uint32_t>(data, 12));
}

} // namespace

const Protocol rtpsProtocol{.name = "RTPS", .read = read, .describe = describe};

} // namespace takt
