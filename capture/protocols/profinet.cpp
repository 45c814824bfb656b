#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt {
namespace {

bool isCyclic(std::uint16_t id) {
    return (id >= 0x0100 && id <= 0x2FFF) || (id >= 0x3800 && id <= 0x3FFF) ||
           (id >= 0x8000 && id <= 0xFBFF);
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    if (!packet.is(0x8892) || data.size() < 2) {
        return false;
    }
    const auto frameId = loadBig<std::uint16_t>(data, 0);
    reading.identity = frameId;
    // It counts 31.25 µs, and stands before two bytes of status at the very end.
    if (isCyclic(frameId) && packet.isWhole() && data.size() >= 6) {
        reading.sequence = loadBig<std::uint16_t>(data, data.size() - 4);
    }
    return true;
}

std::string describe(const Packet&, const Reading& reading) {
    return fmt::format("frame id 0x{:04x}", reading.identity);
}

} // namespace

const Protocol profinetProtocol{
    .name = "PROFINET RT", .modulus = 65536, .read = read, .describe = describe};

} // namespace takt
