#pragma once

#include "capture/frame_source.h"

#include <array>

namespace takt {

namespace ether_type {
/// Stands for every 802.3 length, which would otherwise split a stream by size.
inline constexpr std::uint16_t llc = 0;
inline constexpr std::uint16_t ipv4 = 0x0800;
inline constexpr std::uint16_t ipv6 = 0x86DD;
} // namespace ether_type

namespace ip_protocol {
inline constexpr std::uint8_t icmp = 1;
inline constexpr std::uint8_t tcp = 6;
inline constexpr std::uint8_t udp = 17;
inline constexpr std::uint8_t gre = 47;
inline constexpr std::uint8_t icmp6 = 58;
} // namespace ip_protocol

/// Who talks to whom, as far as the headers were captured. What is absent is zero.
struct Addresses {
    using Mac = std::array<std::uint8_t, 6>;
    using Ip = std::array<std::uint8_t, 16>;
    enum class Depth : std::uint8_t { ethernet, ip, ports, laterFragment };

    Mac destinationMac{};
    Mac sourceMac{};
    /// Outer tag first. Each is its id plus `tagged`, as a tag with id 0 is still a tag.
    std::array<std::uint16_t, 2> vlans{};
    Ip sourceIp{};
    Ip destinationIp{};
    std::uint16_t sourcePort = 0;
    std::uint16_t destinationPort = 0;
    std::uint16_t etherType = 0;
    std::uint8_t ipProtocol = 0;
    Depth depth = Depth::ethernet;

    static constexpr std::uint16_t tagged = 0x1000;
};

enum class Redundancy : std::uint8_t { none, hsr, prp, frer };

inline bool isVlanTag(std::uint16_t type) {
    return type == 0x8100 || type == 0x88A8 || type == 0x9100;
}

/// The PCP of an Ethernet frame's outer VLAN tag, or `missing`.
inline std::int64_t priorityOf(Bytes frame) {
    return frame.size() > 14 && isVlanTag(loadBig<std::uint16_t>(frame, 12)) ? frame[14] >> 5
                                                                             : missing;
}

inline bool endsLikePrp(Bytes bytes) {
    return loadBig<std::uint16_t>(bytes, bytes.size() - 2) == 0x88FB;
}

struct Packet {
    Addresses addresses;
    /// What follows the UDP header; or else the IP header, or else the EtherType. As captured.
    Bytes payload;
    /// How long that was on the wire.
    std::size_t payloadLength = 0;
    std::uint16_t ipId = 0;
    bool moreFragments = false;
    Redundancy redundancy = Redundancy::none;
    /// The same in both copies of a frame.
    std::uint16_t copyNumber = 0;

    bool isWhole() const { return payload.size() == payloadLength; }
    bool is(std::uint16_t etherType) const { return addresses.etherType == etherType; }

    bool isUdp() const {
        return addresses.depth == Addresses::Depth::ports &&
               addresses.ipProtocol == ip_protocol::udp;
    }
};

/// `frame` holds at least an Ethernet header, and no FCS.
Packet dissect(const Frame& frame);

} // namespace takt
