#pragma once

#include "capture/bytes.h"

#include <array>

namespace takt {

namespace ether_type {
/// Stands for every 802.3 length, which would otherwise split a stream by size.
inline constexpr std::uint16_t llc = 0;
inline constexpr std::uint16_t ipv4 = 0x0800;
inline constexpr std::uint16_t ipv6 = 0x86DD;
} // namespace ether_type

namespace ip_protocol {
inline constexpr std::uint8_t tcp = 6;
inline constexpr std::uint8_t udp = 17;
} // namespace ip_protocol

/// Who talks to whom, as far as the headers were captured. What is absent is zero.
struct Addresses {
    using Mac = std::array<std::uint8_t, 6>;
    using Ip = std::array<std::uint8_t, 16>;
    enum class Depth : std::uint8_t { ethernet, ip, ports };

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

struct Packet {
    Addresses addresses;
    /// What follows the UDP header or, if the frame is not IP, the EtherType. Else empty.
    Bytes payload;

    bool isUdp() const {
        return addresses.depth == Addresses::Depth::ports &&
               addresses.ipProtocol == ip_protocol::udp;
    }
};

/// `frame` holds at least an Ethernet header.
Packet dissect(Bytes frame);

} // namespace takt
