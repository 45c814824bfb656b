// Implicit I/O: a sequenced address item, then a connected data item.
#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt::ethernet_ip {
namespace {

bool read(const Packet& packet, Reading& reading) {
    constexpr std::size_t headBytes = 18;
    constexpr std::uint32_t sequencedAddressOf8Bytes = 0x0008'8002;
    constexpr std::uint16_t connectedData = 0x00B1;
    const Bytes data = packet.payload;
    if (!packet.isUdp() || data.size() < headBytes ||
        loadLittle<std::uint32_t>(data, 2) != sequencedAddressOf8Bytes ||
        loadLittle<std::uint16_t>(data, 0) < 2 ||
        loadLittle<std::uint16_t>(data, 14) != connectedData ||
        headBytes + loadLittle<std::uint16_t>(data, 16) > packet.payloadLength) {
        return false;
    }
    reading.identity = loadLittle<std::uint32_t>(data, 6);
    // Not the count that starts the data, which moves only when the data is new.
    reading.sequence = loadLittle<std::uint32_t>(data, 10);
    return true;
}

Description describe(const Packet&, const Reading& reading) {
    const std::string connection = fmt::format("connection 0x{:08x}", reading.identity);
    return {.title = "EtherNet/IP " + connection,
            .identity = connection,
            .role = Role::cyclic,
            .framePerCycle = true};
}

} // namespace
} // namespace takt::ethernet_ip

namespace takt {

const Protocol ethernetIpProtocol{.id = 17,
                                  .name = "EtherNet/IP",
                                  .carrier = Protocol::Carrier::udp,
                                  .modulus = std::int64_t{1} << 32,
                                  .read = ethernet_ip::read,
                                  .describe = ethernet_ip::describe};

} // namespace takt
