#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::array types{"", "SoC", "", "PReq", "PRes", "SoA", "ASnd"};
constexpr std::uint8_t startOfCycle = 1;

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    if (!packet.is(0x88AB) || data.size() < 3) {
        return false;
    }
    const std::uint8_t type = data[0] & 0x7F;
    reading.identity = std::uint64_t{type} << 16 | loadBig<std::uint16_t>(data, 1);
    // Where the manager keeps it, RelativeTime grows by one cycle in each.
    if (type == startOfCycle && data.size() >= 22) {
        reading.sequence = usableTime(loadLittle<std::uint64_t>(data, 14));
    }
    return true;
}

std::string describe(const Packet& packet, const Reading& reading) {
    const std::uint64_t type = reading.identity >> 16;
    const std::string name = type < types.size() ? types.at(type) : "";
    return fmt::format("{} from node {} to {}", name.empty() ? fmt::format("type {}", type) : name,
                       packet.payload[2], packet.payload[1]);
}

} // namespace

const Protocol powerlinkProtocol{.name = "POWERLINK", .read = read, .describe = describe};

} // namespace takt
