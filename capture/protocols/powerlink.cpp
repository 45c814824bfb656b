#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt::powerlink {
namespace {

constexpr std::uint8_t startOfCycle = 1;
constexpr std::uint8_t pollRequest = 3;
constexpr std::uint8_t pollResponse = 4;
constexpr std::uint8_t startOfAsynchronous = 5;
constexpr std::uint8_t asynchronousSend = 6;
constexpr std::uint8_t manager = 240;

std::uint64_t identityOf(std::uint8_t type, std::uint8_t to, std::uint8_t from) {
    return std::uint64_t{type} << 16 | std::uint64_t{to} << 8 | from;
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    if (!packet.is(0x88AB) || data.size() < 3) {
        return false;
    }
    const std::uint8_t type = data[0] & 0x7F;
    reading.identity = identityOf(type, data[1], data[2]);
    // Where the manager keeps it, RelativeTime grows by one cycle in each.
    if (type == startOfCycle && data.size() >= 22) {
        reading.sequence = usableTime(loadLittle<std::uint64_t>(data, 14));
    }
    return true;
}

std::string wordsFor(std::uint64_t type, std::uint8_t from, std::uint8_t to) {
    switch (type) {
    case startOfCycle:
        return fmt::format("SoC from node {}", from);
    case pollRequest:
        return fmt::format("PReq to node {}", to);
    case pollResponse:
        return fmt::format("PRes from node {}", from);
    case startOfAsynchronous:
        return fmt::format("SoA from node {}", from);
    case asynchronousSend:
        return fmt::format("ASnd from node {} to {}", from, to);
    default:
        return fmt::format("type {} from node {} to {}", type, from, to);
    }
}

Description describe(const Packet& packet, const Reading& reading) {
    const std::uint64_t type = reading.identity >> 16;
    const bool cyclic =
        type == startOfCycle || (type >= pollRequest && type <= startOfAsynchronous);
    const std::string words = wordsFor(type, packet.payload[2], packet.payload[1]);
    return {.title = "POWERLINK " + words,
            .namesSender = true,
            .identity = words,
            .role = cyclic ? Role::cyclic : Role::service,
            .marksCycle = type == startOfCycle,
            .framePerCycle = cyclic,
            .answers = type == pollResponse
                           ? std::optional(identityOf(pollRequest, packet.payload[2], manager))
                           : std::nullopt,
            .asks = type == pollRequest};
}

} // namespace
} // namespace takt::powerlink

namespace takt {

const Protocol powerlinkProtocol{.id = 3,
                                 .name = "POWERLINK",
                                 .carrier = Protocol::Carrier::other,
                                 .counting = Protocol::Counting::learnt,
                                 .tickNs = 1000,
                                 .read = powerlink::read,
                                 .describe = powerlink::describe};

} // namespace takt
