#include "capture/packet.h"

#include <algorithm>

namespace takt {
namespace {

constexpr std::uint16_t firstEtherType = 0x0600;
constexpr std::size_t udpHeaderBytes = 8;

bool isVlanTag(std::uint16_t type) {
    return type == 0x8100 || type == 0x88A8 || type == 0x9100;
}

void dissectTransport(Bytes segment, Packet& packet) {
    Addresses& addresses = packet.addresses;
    const bool udp = addresses.ipProtocol == ip_protocol::udp;
    if ((!udp && addresses.ipProtocol != ip_protocol::tcp) || segment.size() < 4) {
        return;
    }
    addresses.depth = Addresses::Depth::ports;
    addresses.sourcePort = loadBig<std::uint16_t>(segment, 0);
    addresses.destinationPort = loadBig<std::uint16_t>(segment, 2);
    if (udp && segment.size() >= udpHeaderBytes) {
        // The length keeps Ethernet's padding and FCS out of the payload.
        const std::size_t length =
            std::clamp<std::size_t>(loadBig<std::uint16_t>(segment, 4), 8, segment.size());
        packet.payload = segment.first(length).subspan(udpHeaderBytes);
    }
}

void dissectIpv4(Bytes datagram, Packet& packet) {
    if (datagram.size() < 20) {
        return;
    }
    Addresses& addresses = packet.addresses;
    addresses.depth = Addresses::Depth::ip;
    addresses.ipProtocol = datagram[9];
    std::memcpy(addresses.sourceIp.data(), &datagram[12], 4);
    std::memcpy(addresses.destinationIp.data(), &datagram[16], 4);
    const std::size_t headerBytes = std::size_t{datagram[0] & 0x0FU} * 4;
    const bool laterFragment = (loadBig<std::uint16_t>(datagram, 6) & 0x1FFF) != 0;
    if (!laterFragment && headerBytes >= 20 && headerBytes <= datagram.size()) {
        dissectTransport(datagram.subspan(headerBytes), packet);
    }
}

void dissectIpv6(Bytes datagram, Packet& packet) {
    constexpr std::uint8_t hopByHop = 0;
    constexpr std::uint8_t routing = 43;
    constexpr std::uint8_t fragment = 44;
    constexpr std::uint8_t destinationOptions = 60;
    if (datagram.size() < 40) {
        return;
    }
    Addresses& addresses = packet.addresses;
    addresses.depth = Addresses::Depth::ip;
    std::memcpy(addresses.sourceIp.data(), &datagram[8], 16);
    std::memcpy(addresses.destinationIp.data(), &datagram[24], 16);
    std::uint8_t& next = addresses.ipProtocol = datagram[6];
    Bytes rest = datagram.subspan(40);
    while (rest.size() >= 8 && (next == hopByHop || next == routing || next == fragment ||
                                next == destinationOptions)) {
        const bool isFragment = next == fragment;
        next = rest[0];
        if (isFragment && (loadBig<std::uint16_t>(rest, 2) >> 3) != 0) {
            return;
        }
        const std::size_t length = isFragment ? 8 : (std::size_t{rest[1]} + 1) * 8;
        rest = rest.subspan(std::min(length, rest.size()));
    }
    dissectTransport(rest, packet);
}

} // namespace

Packet dissect(Bytes frame) {
    Packet packet;
    Addresses& addresses = packet.addresses;
    std::memcpy(addresses.destinationMac.data(), frame.data(), 6);
    std::memcpy(addresses.sourceMac.data(), &frame[6], 6);
    auto type = loadBig<std::uint16_t>(frame, 12);
    Bytes rest = frame.subspan(14);
    for (std::size_t tag = 0; isVlanTag(type) && rest.size() >= 4; ++tag) {
        if (tag < addresses.vlans.size()) {
            addresses.vlans[tag] = (loadBig<std::uint16_t>(rest, 0) & 0x0FFF) | Addresses::tagged;
        }
        type = loadBig<std::uint16_t>(rest, 2);
        rest = rest.subspan(4);
    }
    addresses.etherType = type < firstEtherType ? ether_type::llc : type;
    if (type == ether_type::ipv4) {
        dissectIpv4(rest, packet);
    } else if (type == ether_type::ipv6) {
        dissectIpv6(rest, packet);
    } else {
        packet.payload = rest;
    }
    return packet;
}

} // namespace takt
