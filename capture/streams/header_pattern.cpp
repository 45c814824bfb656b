#include "capture/streams/header_pattern.h"

#include <algorithm>

namespace takt {

std::optional<HeaderPattern> HeaderPattern::of(const Frame& frame, const Packet& packet) {
    const Addresses& addresses = packet.addresses;
    const bool udp = packet.isUdp() && packet.is(ether_type::ipv4);
    const std::size_t linkBytes = addresses.vlans[0] != 0 ? 18 : 14;
    const std::size_t headerBytes = linkBytes + (udp ? 28 : 0);
    if (frame.bytes.size() < blocks * sizeof(Block) || frame.bytes.size() != frame.wireLength ||
        packet.redundancy != Redundancy::none ||
        packet.payload.data() != &frame.bytes[headerBytes] ||
        (!udp && addresses.depth != Addresses::Depth::ethernet)) {
        return std::nullopt;
    }

    std::array<std::uint8_t, blocks * sizeof(Block)> mask{};
    std::fill_n(mask.begin(), headerBytes, 0xFF);
    if (udp) {
        // The datagram's id and the two checksums.
        for (const std::size_t field : {4U, 10U, 26U}) {
            mask[linkBytes + field] = mask[linkBytes + field + 1] = 0;
        }
    }
    HeaderPattern pattern;
    for (std::size_t at = 0; at < blocks; ++at) {
        pattern.values_[at] = blockAt(frame.bytes, at);
        pattern.masks_[at] = blockAt(mask, at);
    }
    pattern.first_ = frame;
    pattern.size_ = frame.bytes.size();
    pattern.payloadAt_ = headerBytes;
    pattern.priority_ = priorityOf(frame.bytes);
    pattern.packet_ = packet;
    return pattern;
}

} // namespace takt
