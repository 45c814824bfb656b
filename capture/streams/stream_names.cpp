#include "capture/streams/stream_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <arpa/inet.h>

#include <algorithm>
#include <map>
#include <utility>

namespace takt {
namespace {

std::string macText(const Addresses::Mac& mac) {
    const bool broadcast = std::all_of(mac.begin(), mac.end(), [](auto b) { return b == 0xFF; });
    return broadcast ? "broadcast" : fmt::format("{:02x}", fmt::join(mac, ":"));
}

std::string macPair(const Addresses& addresses) {
    return macText(addresses.sourceMac) + " > " + macText(addresses.destinationMac);
}

std::string endpoint(const Addresses& addresses, const Addresses::Ip& ip, std::uint16_t port) {
    const bool v6 = addresses.etherType == ether_type::ipv6;
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(v6 ? AF_INET6 : AF_INET, ip.data(), text.data(), text.size());
    if (addresses.depth != Addresses::Depth::ports) {
        return text.data();
    }
    return v6 ? fmt::format("[{}]:{}", text.data(), port) : fmt::format("{}:{}", text.data(), port);
}

std::string etherTypeName(std::uint16_t type) {
    static const std::map<std::uint16_t, std::string_view> names{
        {ether_type::llc, "LLC"}, {ether_type::ipv4, "IPv4"}, {ether_type::ipv6, "IPv6"},
        {0x0806, "ARP"},          {0x22F0, "AVTP"},           {0x8892, "PROFINET"},
        {0x88A4, "EtherCAT"},     {0x88AB, "POWERLINK"},      {0x88B8, "GOOSE"},
        {0x88BA, "SV"},           {0x88CC, "LLDP"},           {0x88F7, "PTP"},
        {0xDEAD, "isochron"}};
    const auto found = names.find(type);
    return found != names.end() ? std::string(found->second)
                                : fmt::format("Ethernet 0x{:04x}", type);
}

std::string ipProtocolName(std::uint8_t protocol) {
    static const std::map<std::uint8_t, std::string_view> names{{1, "ICMP"},
                                                                {2, "IGMP"},
                                                                {ip_protocol::tcp, "TCP"},
                                                                {ip_protocol::udp, "UDP"},
                                                                {ip_protocol::gre, "GRE"},
                                                                {58, "ICMPv6"}};
    const auto found = names.find(protocol);
    return found != names.end() ? std::string(found->second) : fmt::format("IP/{}", protocol);
}

/// Adds each stream's suffix to its name, wherever streams of one name differ in it.
template <typename Suffix>
void tellApart(std::vector<std::string>& names, Suffix suffix) {
    std::map<std::string, std::vector<std::size_t>> namesakes;
    for (std::size_t index = 0; index < names.size(); ++index) {
        namesakes[names[index]].push_back(index);
    }
    for (const auto& entry : namesakes) {
        const std::vector<std::size_t>& group = entry.second;
        const auto differs = [&](std::size_t index) { return suffix(index) != suffix(group[0]); };
        if (std::any_of(group.begin() + 1, group.end(), differs)) {
            for (const std::size_t index : group) {
                names[index] += suffix(index);
            }
        }
    }
}

std::string vlanWords(const Addresses& addresses) {
    std::string words;
    for (const std::uint16_t vlan : addresses.vlans) {
        if (vlan != 0) {
            words += fmt::format("{}{}", words.empty() ? " VLAN " : ".", vlan - Addresses::tagged);
        }
    }
    return words;
}

std::string kindName(const Addresses& addresses) {
    return addresses.depth == Addresses::Depth::ethernet ? etherTypeName(addresses.etherType)
                                                         : ipProtocolName(addresses.ipProtocol);
}

std::string shortName(const Stream& stream) {
    const Addresses& addresses = stream.key.addresses;
    return (stream.title.empty() ? kindName(addresses) : stream.title) +
           (stream.namesSender ? "" : " " + addressPair(addresses)) + vlanWords(addresses) +
           (addresses.depth == Addresses::Depth::laterFragment ? ", later fragments" : "");
}

} // namespace

std::string addressPair(const Addresses& addresses) {
    return addresses.depth == Addresses::Depth::ethernet
               ? macPair(addresses)
               : endpoint(addresses, addresses.sourceIp, addresses.sourcePort) + " > " +
                     endpoint(addresses, addresses.destinationIp, addresses.destinationPort);
}

std::string fullName(const Stream& stream) {
    return shortName(stream) +
           (stream.title.empty() && !stream.identity.empty() ? ", " + stream.identity : "");
}

std::vector<std::string> nameStreams(const std::vector<Stream>& streams,
                                     const std::vector<Port>& ports) {
    std::vector<std::string> names;
    names.reserve(streams.size());
    for (const Stream& stream : streams) {
        names.push_back(shortName(stream));
    }
    tellApart(names, [&](std::size_t index) {
        const Port& port = ports[streams[index].key.port];
        return fmt::format(" on interface {}{}", streams[index].key.interface(port.number),
                           port.name.empty() ? "" : " (" + port.name + ")");
    });
    tellApart(names, [&](std::size_t index) {
        constexpr std::array directions{"", ", inbound", ", outbound"};
        return std::string(directions.at(static_cast<std::size_t>(streams[index].key.direction)));
    });
    tellApart(names, [&](std::size_t index) {
        return streams[index].identity.empty() ? "" : ", " + streams[index].identity;
    });
    tellApart(names,
              [&](std::size_t index) { return ", " + macPair(streams[index].key.addresses); });
    tellApart(names, [](std::size_t index) { return fmt::format(" #{}", index); });
    return names;
}

} // namespace takt
