#include "capture/protocols/protocol.h"

namespace takt {

std::span<const Protocol* const> protocols() {
    static constexpr std::array all{
        &probeProtocol,         &profinetProtocol, &ethercatProtocol, &powerlinkProtocol,
        &sampledValuesProtocol, &gooseProtocol,    &ptpProtocol,      &avtpProtocol,
        &rtpsProtocol,          &icmpEchoProtocol, &udpTaiProtocol,   &isochronProtocol,
        &frerProtocol,          &rtpProtocol,      &iperfProtocol,    &avtpInUdpProtocol};
    return all;
}

std::optional<std::size_t> readProtocol(const Packet& packet, Reading& reading) {
    const auto known = protocols();
    for (std::size_t index = 0; index < known.size(); ++index) {
        if (known[index]->read(packet, reading)) {
            return index;
        }
    }
    return std::nullopt;
}

std::uint64_t hashOf(Bytes bytes, std::uint64_t seed) {
    const std::uint64_t own =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return (seed ^ seed >> 29) * 0x9E3779B97F4A7C15 + own;
}

} // namespace takt
