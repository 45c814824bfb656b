#include "capture/decode/packet.h"

#include <algorithm>

namespace takt {
namespace {

constexpr std::uint16_t firstEtherType = 0x0600;
constexpr std::size_t udpHeaderBytes = 8;

/// The length that a header declares keeps Ethernet's padding out of the payload.
void setPayload(Packet& packet, Bytes bytes, std::size_t length) {
    packet.payload = bytes.first(std::min(length, bytes.size()));
    packet.payloadLength = length;
}

void dissectTransport(Packet& packet) {
    const Bytes segment = packet.payload;
    Addresses& addresses = packet.addresses;
    const bool udp = addresses.ipProtocol == ip_protocol::udp;
    if ((!udp && addresses.ipProtocol != ip_protocol::tcp) || segment.size() < 4) {
        return;
    }
    addresses.depth = Addresses::Depth::ports;
    addresses.sourcePort = loadBig<std::uint16_t>(segment, 0);
    addresses.destinationPort = loadBig<std::uint16_t>(segment, 2);
    if (udp && segment.size() >= udpHeaderBytes) {
        const std::size_t length =
            std::max<std::size_t>(loadBig<std::uint16_t>(segment, 4), udpHeaderBytes);
        setPayload(packet, segment.subspan(udpHeaderBytes), length - udpHeaderBytes);
    } else if (udp) {
        packet.payload = {};
    }
}

/// A datagram that its NIC was still to cut up declares a length of 0.
std::size_t lengthAfter(std::size_t headerBytes, std::size_t declared, Bytes datagram) {
    return (declared >= headerBytes ? declared : datagram.size()) - headerBytes;
}

/// PRP marks a frame only by its last six bytes, which also give its length.
void takeOffPrp(Packet& packet, Bytes& rest) {
    constexpr std::size_t trailerBytes = 6;
    if (rest.size() < trailerBytes || !endsLikePrp(rest)) {
        return;
    }
    const auto lanAndSize = loadBig<std::uint16_t>(rest, rest.size() - 4);
    if ((lanAndSize >> 12 & 0xE) == 0xA && (lanAndSize & 0xFFFU) == rest.size()) {
        packet.redundancy = Redundancy::prp;
        packet.copyNumber = loadBig<std::uint16_t>(rest, rest.size() - trailerBytes);
        rest = rest.first(rest.size() - trailerBytes);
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
    packet.ipId = loadBig<std::uint16_t>(datagram, 4);
    packet.moreFragments = (datagram[6] & 0x20) != 0;
    if (headerBytes < 20 || headerBytes > datagram.size()) {
        return;
    }
    setPayload(packet, datagram.subspan(headerBytes),
               lengthAfter(headerBytes, loadBig<std::uint16_t>(datagram, 2), datagram));
    if (laterFragment) {
        addresses.depth = Addresses::Depth::laterFragment;
    } else {
        dissectTransport(packet);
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
            addresses.depth = Addresses::Depth::laterFragment;
            setPayload(packet, rest, rest.size());
            return;
        }
        const std::size_t length = isFragment ? 8 : (std::size_t{rest[1]} + 1) * 8;
        rest = rest.subspan(std::min(length, rest.size()));
    }
    const std::size_t declared = loadBig<std::uint16_t>(datagram, 4) + std::size_t{40};
    setPayload(packet, rest,
               lengthAfter(datagram.size() - rest.size(), declared > 40 ? declared : 0, datagram));
    dissectTransport(packet);
}

} // namespace

Packet dissect(const Frame& frame) {
    constexpr std::uint16_t hsrTag = 0x892F;
    constexpr std::uint16_t redundancyTag = 0xF1C1;
    Packet packet;
    Addresses& addresses = packet.addresses;
    std::memcpy(addresses.destinationMac.data(), frame.bytes.data(), 6);
    std::memcpy(addresses.sourceMac.data(), &frame.bytes[6], 6);
    auto type = loadBig<std::uint16_t>(frame.bytes, 12);
    Bytes rest = frame.bytes.subspan(14);
    for (std::size_t tags = 0;;) {
        std::size_t length = 4;
        if (isVlanTag(type) && rest.size() >= length) {
            if (tags < addresses.vlans.size()) {
                addresses.vlans[tags++] =
                    (loadBig<std::uint16_t>(rest, 0) & 0x0FFF) | Addresses::tagged;
            }
        } else if (length = 6; (type == hsrTag || type == redundancyTag) && rest.size() >= length) {
            packet.redundancy = type == hsrTag ? Redundancy::hsr : Redundancy::frer;
            packet.copyNumber = loadBig<std::uint16_t>(rest, 2);
        } else {
            break;
        }
        type = loadBig<std::uint16_t>(rest, length - 2);
        rest = rest.subspan(length);
    }
    if (!frame.sliced()) {
        takeOffPrp(packet, rest);
    }
    addresses.etherType = type < firstEtherType ? ether_type::llc : type;
    if (type == ether_type::ipv4) {
        dissectIpv4(rest, packet);
    } else if (type == ether_type::ipv6) {
        dissectIpv6(rest, packet);
    } else {
        setPayload(packet, rest,
                   rest.size() + (frame.sliced() ? frame.wireLength - frame.bytes.size() : 0));
    }
    return packet;
}

} // namespace takt
