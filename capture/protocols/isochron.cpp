#include "capture/protocols/protocol.h"

namespace takt::isochron {
namespace {

constexpr std::uint16_t usualPort = 6000;
constexpr std::uint64_t mostAdvance = 10 * nanosPerSecond;
// The year 2001. Two such times side by side are no other protocol's.
constexpr std::uint64_t recentTime = 1'000'000'000 * std::uint64_t{nanosPerSecond};

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    if (data.size() < 20) {
        return false;
    }
    const auto scheduled = loadBig<std::uint64_t>(data, 0);
    const auto woke = loadBig<std::uint64_t>(data, 8);
    // Two that are the same are a fill pattern.
    const bool timesFit = scheduled > 0 && scheduled != woke &&
                          scheduled - woke + mostAdvance < 2 * mostAdvance &&
                          scheduled < 4 * recentTime &&
                          (scheduled > recentTime || packet.addresses.destinationPort == usualPort);
    if (!packet.is(0xDEAD) && !(packet.isUdp() && timesFit)) {
        return false;
    }
    reading.sequence = loadBig<std::uint32_t>(data, 16);
    return true;
}

Description describe(const Packet&, const Reading&) {
    return {
        .title = "isochron", .identity = "isochron", .role = Role::cyclic, .framePerCycle = true};
}

} // namespace
} // namespace takt::isochron

namespace takt {

const Protocol isochronProtocol{.id = 11,
                                .name = "isochron",
                                .modulus = std::int64_t{1} << 32,
                                .read = isochron::read,
                                .describe = isochron::describe};

} // namespace takt
