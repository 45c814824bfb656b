#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt::icmp_echo {
namespace {

bool read(const Packet& packet, Reading& reading) {
    const Addresses& addresses = packet.addresses;
    const Bytes message = packet.payload;
    const bool v6 = addresses.ipProtocol == ip_protocol::icmp6;
    if (addresses.depth != Addresses::Depth::ip ||
        (!v6 && addresses.ipProtocol != ip_protocol::icmp) || message.size() < 8) {
        return false;
    }
    const bool request = message[0] == (v6 ? 128 : 8);
    if (!request && message[0] != (v6 ? 129 : 0)) {
        return false;
    }
    const auto id = loadBig<std::uint16_t>(message, 4);
    reading.identity = std::uint64_t{message[0]} << 16 | id;
    reading.sequence = reading.tag = loadBig<std::uint16_t>(message, 6);
    reading.role = request ? Reading::Role::request : Reading::Role::reply;
    reading.conversation = hashOf(request ? addresses.sourceIp : addresses.destinationIp, id);
    return true;
}

std::optional<std::uint64_t> requestsOf(std::uint64_t identity) {
    const std::uint64_t type = identity >> 16;
    return type == 0 || type == 129
               ? std::optional((type == 0 ? 8U : 128U) << 16 | (identity & 0xFFFF))
               : std::nullopt;
}

Description describe(const Packet&, const Reading& reading) {
    const std::string kind = reading.role == Reading::Role::request ? "echo request" : "echo reply";
    return {.title = "ICMP " + kind,
            .identity = fmt::format("{} {}", kind, reading.identity & 0xFFFF),
            .role = Role::service};
}

} // namespace
} // namespace takt::icmp_echo

namespace takt {

const Protocol icmpEchoProtocol{.id = 9,
                                .name = "ICMP echo",
                                .carrier = Protocol::Carrier::other,
                                .modulus = 65536,
                                .read = icmp_echo::read,
                                .describe = icmp_echo::describe,
                                .requestsOf = icmp_echo::requestsOf};

} // namespace takt
