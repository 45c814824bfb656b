#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt {
namespace {

bool read(const Packet& packet, Reading& reading) {
    if (!packet.is(0x88B8) || packet.payload.size() < 2) {
        return false;
    }
    reading.identity = loadBig<std::uint16_t>(packet.payload, 0);
    return true;
}

std::string describe(const Packet&, const Reading& reading) {
    return fmt::format("APPID 0x{:04x}", reading.identity);
}

} // namespace

const Protocol gooseProtocol{
    .name = "GOOSE", .eventDriven = true, .read = read, .describe = describe};

} // namespace takt
