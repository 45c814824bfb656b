// Study A's sender. It has no counter, but its launch time, here of a little-endian host, grows by
// one period in each frame.
#include "capture/protocols/protocol.h"

namespace takt::udp_tai {
namespace {

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    if (!packet.isUdp() || data.size() < 16 || std::memcmp(&data[8], "aaaaaaaa", 8) != 0 ||
        std::memcmp(data.data(), "aaaaaaaa", 8) == 0) {
        return false;
    }
    reading.sequence = usableTime(loadLittle<std::uint64_t>(data, 0));
    return true;
}

Description describe(const Packet&, const Reading&) {
    return {.title = "udp_tai", .identity = "udp_tai", .role = Role::cyclic, .framePerCycle = true};
}

} // namespace
} // namespace takt::udp_tai

namespace takt {

const Protocol udpTaiProtocol{.id = 10,
                              .name = "udp_tai",
                              .carrier = Protocol::Carrier::udp,
                              .counting = Protocol::Counting::learnt,
                              .tickNs = 1,
                              .read = udp_tai::read,
                              .describe = udp_tai::describe};

} // namespace takt
