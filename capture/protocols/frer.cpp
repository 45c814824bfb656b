// An R-TAG's number belongs to the stream, unlike HSR's and PRP's, which are the node's.
#include "capture/protocols/protocol.h"

namespace takt::frer {
namespace {

bool read(const Packet& packet, Reading& reading) {
    if (packet.redundancy != Redundancy::frer) {
        return false;
    }
    reading.sequence = packet.copyNumber;
    return true;
}

Description describe(const Packet&, const Reading&) {
    return {.identity = "802.1CB", .role = Role::cyclic};
}

} // namespace
} // namespace takt::frer

namespace takt {

const Protocol frerProtocol{
    .id = 12, .name = "802.1CB", .modulus = 65536, .read = frer::read, .describe = frer::describe};

} // namespace takt
