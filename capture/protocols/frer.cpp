// An R-TAG's number belongs to the stream, unlike HSR's and PRP's, which are the node's.
#include "capture/protocols/protocol.h"

namespace takt {
namespace {

bool read(const Packet& packet, Reading& reading) {
    if (packet.redundancy != Redundancy::frer) {
        return false;
    }
    reading.sequence = packet.copyNumber;
    return true;
}

std::string describe(const Packet&, const Reading&) {
    return "802.1CB";
}

} // namespace

const Protocol frerProtocol{
    .name = "802.1CB", .modulus = 65536, .read = read, .describe = describe};

} // namespace takt
