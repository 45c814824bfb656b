#include "capture/protocols/services.h"

#include <algorithm>
#include <map>

namespace takt {
namespace {

using Names = std::map<std::uint16_t, std::string_view>;

std::string_view nameIn(const Names& names, std::uint16_t number) {
    const auto found = names.find(number);
    return found != names.end() ? found->second : "";
}

std::string_view byEtherType(const Addresses& addresses) {
    static const Names names{{0x0806, "ARP"},
                             {0x22EA, "MSRP"},
                             {0x80E1, "DLR"},
                             {0x8808, "Pause"},
                             {0x8809, "Slow Protocols"},
                             {0x888E, "EAPOL"},
                             {0x88CC, "LLDP"},
                             {0x88E3, "MRP"},
                             {0x88F5, "MVRP"},
                             {0x88F6, "MMRP"},
                             {0x88F7, "PTP"},
                             {0x88FB, "HSR/PRP supervision"},
                             {0x8902, "CFM"},
                             {0x9000, "Loopback"}};
    static const std::map<Addresses::Mac, std::string_view> groups{
        {{0x01, 0x80, 0xC2, 0x00, 0x00, 0x00}, "STP"},
        {{0x01, 0x80, 0xC2, 0x00, 0x00, 0x08}, "STP"},
        {{0x01, 0x00, 0x0C, 0xCC, 0xCC, 0xCD}, "STP"},
        {{0x01, 0x00, 0x0C, 0xCC, 0xCC, 0xCC}, "CDP"}};
    const auto group = groups.find(addresses.destinationMac);
    return addresses.etherType == ether_type::llc && group != groups.end()
               ? group->second
               : nameIn(names, addresses.etherType);
}

std::string_view byIpProtocol(const Addresses& addresses) {
    static const Names names{{ip_protocol::icmp, "ICMP"},
                             {2, "IGMP"},
                             {ip_protocol::icmp6, "ICMPv6"},
                             {89, "OSPF"},
                             {103, "PIM"},
                             {112, "VRRP"}};
    return nameIn(names, addresses.ipProtocol);
}

std::string_view byUdpPort(const Addresses& addresses) {
    static const Names names{{53, "DNS"},
                             {67, "DHCP"},
                             {68, "DHCP"},
                             {123, "NTP"},
                             {137, "NetBIOS"},
                             {138, "NetBIOS"},
                             {161, "SNMP"},
                             {162, "SNMP"},
                             {319, "PTP"},
                             {320, "PTP"},
                             {514, "Syslog"},
                             {546, "DHCPv6"},
                             {547, "DHCPv6"},
                             {1900, "SSDP"},
                             {3702, "WS-Discovery"},
                             {5353, "mDNS"},
                             {5355, "LLMNR"},
                             {9875, "SAP"},
                             {34964, "PROFINET CM"},
                             {44818, "EtherNet/IP discovery"}};
    // Linux gives the ports from here on to any sender.
    constexpr std::uint16_t firstEphemeral = 32768;
    const std::string_view asked = nameIn(names, addresses.destinationPort);
    return !asked.empty() || addresses.sourcePort >= firstEphemeral
               ? asked
               : nameIn(names, addresses.sourcePort);
}

std::string_view serviceOf(const Addresses& addresses) {
    if (addresses.depth == Addresses::Depth::ethernet) {
        return byEtherType(addresses);
    }
    return addresses.ipProtocol == ip_protocol::udp ? byUdpPort(addresses)
                                                    : byIpProtocol(addresses);
}

/// A few controllers poll over TCP: S7, Modbus, OPC UA and EtherNet/IP. The rest of it is paced by
/// its acknowledgements, which can look as steady as any cycle.
bool isBulkTcp(const Addresses& addresses) {
    return addresses.depth != Addresses::Depth::ethernet &&
           addresses.ipProtocol == ip_protocol::tcp &&
           std::ranges::none_of(std::array{102, 502, 4840, 44818}, [&](int port) {
               return addresses.sourcePort == port || addresses.destinationPort == port;
           });
}

} // namespace

Description describeByAddresses(const Addresses& addresses) {
    if (isBulkTcp(addresses)) {
        return {.role = Role::load};
    }
    const std::string_view service = serviceOf(addresses);
    return service.empty() ? Description()
                           : Description{.title = std::string(service), .role = Role::service};
}

} // namespace takt
