#include "capture/protocols/protocol.h"

#include <utility>

namespace takt {

namespace {

// RTC-Testbench's frames look like those of several protocols, so it comes before them.
constexpr std::array inOrder{
    &probeProtocol,     &rtcTestbenchProtocol,  &profinetProtocol, &ethercatProtocol,
    &powerlinkProtocol, &sampledValuesProtocol, &gooseProtocol,    &ptpProtocol,
    &avtpProtocol,      &rtpsProtocol,          &someIpProtocol,   &ethernetIpProtocol,
    &opcUaProtocol,     &icmpEchoProtocol,      &udpTaiProtocol,   &isochronProtocol,
    &frerProtocol,      &rtcpProtocol,          &rtpProtocol,      &iperf3Protocol,
    &avtpInUdpProtocol, &iperf2Protocol};

template <const Protocol* protocol>
const Protocol* ifItReads(const Packet& packet, Reading& reading, bool withGuesses) {
    const auto unfit = packet.isUdp() ? Protocol::Carrier::other : Protocol::Carrier::udp;
    if (protocol->carrier != unfit && (withGuesses || !protocol->isGuess) &&
        protocol->read(packet, reading)) [[unlikely]] {
        return protocol;
    }
    return nullptr;
}

/// Written out, and not a loop. Where the folder is compiled as one file, most protocols then turn
/// a packet down in a comparison or two, without a call.
template <std::size_t... place>
const Protocol* firstToRead(const Packet& packet, Reading& reading, bool withGuesses,
                            std::index_sequence<place...> /*places*/) {
    const Protocol* found = nullptr;
    static_cast<void>(
        (((found = ifItReads<inOrder[place]>(packet, reading, withGuesses)) != nullptr) || ...));
    return found;
}

[[gnu::flatten, gnu::noinline]] const Protocol*
firstToReadOther(const Packet& packet, Reading& reading, bool withGuesses) {
    return firstToRead(packet, reading, withGuesses, std::make_index_sequence<inOrder.size()>());
}

} // namespace

std::span<const Protocol* const> protocols() {
    return inOrder;
}

[[gnu::flatten]] const Protocol* readProtocol(const Packet& packet, Reading& reading,
                                              bool withGuesses) {
    constexpr auto places = std::make_index_sequence<inOrder.size()>();
    // Twice, so that each copy is compiled without the protocols that cannot be in its packets.
    if (packet.isUdp() && packet.is(ether_type::ipv4)) {
        return firstToRead(packet, reading, withGuesses, places);
    }
    return firstToReadOther(packet, reading, withGuesses);
}

const Protocol* protocolWithId(std::int64_t id) {
    const auto found = std::ranges::find(protocols(), id, &Protocol::id);
    return found != protocols().end() ? *found : nullptr;
}

std::uint64_t hashOf(Bytes bytes, std::uint64_t seed) {
    const std::uint64_t own =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return (seed ^ seed >> 29) * 0x9E3779B97F4A7C15 + own;
}

} // namespace takt
