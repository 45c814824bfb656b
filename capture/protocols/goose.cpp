#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt::goose {
namespace {

bool read(const Packet& packet, Reading& reading) {
    if (!packet.is(0x88B8) || packet.payload.size() < 2) {
        return false;
    }
    reading.identity = loadBig<std::uint16_t>(packet.payload, 0);
    return true;
}

Description describe(const Packet&, const Reading& reading) {
    const std::string application = fmt::format("APPID 0x{:04x}", reading.identity);
    return {.title = "GOOSE " + application, .identity = application, .role = Role::cyclic};
}

} // namespace
} // namespace takt::goose

namespace takt {

const Protocol gooseProtocol{.id = 5,
                             .name = "GOOSE",
                             .carrier = Protocol::Carrier::other,
                             .eventDriven = true,
                             .read = goose::read,
                             .describe = goose::describe};

} // namespace takt
