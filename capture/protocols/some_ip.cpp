// It has no port of its own. It is told by its messages' lengths, which add up to the datagram's.
#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt::some_ip {
namespace {

constexpr std::size_t headerBytes = 16;
/// A length counts from the end of its own field.
constexpr std::size_t uncountedBytes = 8;
constexpr std::uint8_t version = 1;
constexpr std::uint8_t segmentFlag = 0x20;
constexpr std::uint8_t notification = 0x02;
constexpr std::uint8_t response = 0x80;
constexpr std::uint8_t error = 0x81;
constexpr std::uint16_t ownService = 0xFFFF;

std::uint8_t typeOf(Bytes message) {
    return message[14] & static_cast<std::uint8_t>(~segmentFlag);
}

std::uint64_t bytesOf(Bytes message) {
    return std::uint64_t{loadBig<std::uint32_t>(message, 4)} + uncountedBytes;
}

bool isHeader(Bytes message) {
    constexpr std::uint8_t lastReturnCode = 0x5E;
    if (message[12] != version || bytesOf(message) < headerBytes) {
        return false;
    }
    const std::uint8_t type = typeOf(message);
    return type <= notification
               ? message[15] == 0
               : (type == response || type == error) && message[15] <= lastReturnCode;
}

[[gnu::noinline]] bool isFilledWithMessages(const Packet& packet) {
    std::uint64_t end = 0;
    while (end + headerBytes <= packet.payload.size()) {
        const Bytes message = packet.payload.subspan(static_cast<std::size_t>(end));
        if (!isHeader(message)) {
            return false;
        }
        end += bytesOf(message);
    }
    const bool restWasCut = !packet.isWhole() && end + headerBytes <= packet.payloadLength;
    return end > 0 && (end == packet.payloadLength || restWasCut);
}

void readNext(const Packet& packet, Reading& reading) {
    reading.at = reading.nextAt;
    const Bytes message = packet.payload.subspan(reading.at);
    // An error takes the place of a response.
    const std::uint64_t type = typeOf(message) == error ? response : typeOf(message);
    const std::uint64_t client = loadBig<std::uint16_t>(message, 8);
    reading.identity = type << 48 | client << 32 | loadBig<std::uint32_t>(message, 0);
    reading.sequence = loadBig<std::uint16_t>(message, 10);
    reading.extra = missing;
    if ((message[14] & segmentFlag) != 0 && message.size() >= headerBytes + 4) {
        const auto offsetAndMore = loadBig<std::uint32_t>(message, headerBytes);
        reading.extra = fragmentAt(offsetAndMore >> 4, (offsetAndMore & 1) == 0);
    }
    const bool more = bytesOf(message) + headerBytes <= message.size();
    reading.nextAt = more ? static_cast<std::uint32_t>(reading.at + bytesOf(message)) : 0;
}

bool read(const Packet& packet, Reading& reading) {
    if (!packet.isUdp() || packet.payload.size() < headerBytes || packet.payload[12] != version ||
        !isFilledWithMessages(packet)) {
        return false;
    }
    readNext(packet, reading);
    return true;
}

std::optional<std::uint64_t> requestsOf(std::uint64_t identity) {
    return identity >> 48 == response ? std::optional(identity << 16 >> 16) : std::nullopt;
}

Description describe(const Packet& packet, const Reading& reading) {
    const Bytes message = packet.payload.subspan(reading.at);
    const auto service = loadBig<std::uint16_t>(message, 0);
    const std::uint8_t type = typeOf(message);
    const std::string words = fmt::format("{} 0x{:04x}.0x{:04x}",
                                          type == notification  ? "event"
                                          : type < notification ? "request"
                                                                : "response",
                                          service, loadBig<std::uint16_t>(message, 2));
    Description description{
        .title = "SOME/IP " + words,
        .identity = fmt::format("{}, client 0x{:04x}", words, loadBig<std::uint16_t>(message, 8))};
    if (service == ownService) {
        description.title = "SOME/IP-SD";
        description.role = Role::service;
    } else if (type == notification) {
        description.role = Role::cyclic;
    }
    return description;
}

} // namespace
} // namespace takt::some_ip

namespace takt {

const Protocol someIpProtocol{.id = 16,
                              .name = "SOME/IP",
                              .carrier = Protocol::Carrier::udp,
                              .modulus = 65536,
                              .counting = Protocol::Counting::session,
                              .extra = Protocol::Extra::fragment,
                              .mayBeEventDriven = true,
                              .read = some_ip::read,
                              .readNext = some_ip::readNext,
                              .describe = some_ip::describe,
                              .requestsOf = some_ip::requestsOf};

} // namespace takt
