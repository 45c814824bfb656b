// PTP version 2, and gPTP.
#include "capture/protocols/follower.h"

#include <fmt/core.h>

namespace takt::ptp {
namespace {

constexpr std::size_t headerBytes = 34;
constexpr std::size_t portIdentityBytes = 10;
constexpr std::size_t requesterAt = 44;
constexpr std::array<std::string_view, 16> types{"Sync",
                                                 "Delay_Req",
                                                 "Pdelay_Req",
                                                 "Pdelay_Resp",
                                                 "",
                                                 "",
                                                 "",
                                                 "",
                                                 "Follow_Up",
                                                 "Delay_Resp",
                                                 "Pdelay_Resp_Follow_Up",
                                                 "Announce",
                                                 "Signaling",
                                                 "Management",
                                                 "",
                                                 ""};

PtpMessage::Type typeOf(Bytes message) {
    return static_cast<PtpMessage::Type>(message[0] & 0xF);
}

bool isAnswer(PtpMessage::Type type) {
    using enum PtpMessage::Type;
    return type == peerResponse || type == peerFollowUp || type == delayResponse;
}

/// An answer repeats its request's number, so each requester's are a stream.
Bytes requesterOf(Bytes message) {
    return isAnswer(typeOf(message)) && message.size() >= requesterAt + portIdentityBytes
               ? message.subspan(requesterAt, portIdentityBytes)
               : Bytes();
}

/// In Delay_Resp the field is a bound for requests that are sent at random.
std::int64_t logPeriodOf(Bytes message) {
    using enum PtpMessage::Type;
    constexpr std::int64_t farthest = 24;
    const PtpMessage::Type type = typeOf(message);
    const std::int64_t logPeriod = message[33] < 0x80 ? message[33] : message[33] - 0x100;
    const bool declares =
        type == sync || type == followUp || type == announce || type == peerRequest;
    return declares && std::abs(logPeriod) <= farthest ? logPeriod : missing;
}

/// On other ports, any payload that starts with a count passes the version and length now and then.
bool hasPortOrLooks(const Packet& packet) {
    constexpr std::uint8_t lastControl = 5;
    const std::uint16_t port = packet.addresses.destinationPort;
    const Bytes message = packet.payload;
    // The minor SDO id and the reserved word are zero, and the clock's identity is not.
    return port == 319 || port == 320 ||
           (message[5] == 0 && loadBig<std::uint32_t>(message, 16) == 0 &&
            loadBig<std::uint64_t>(message, 20) != 0 && message[32] <= lastControl);
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes message = packet.payload;
    if (message.size() < headerBytes || (packet.isUdp() && !hasPortOrLooks(packet)) ||
        (message[1] & 0xF) != 2 || types.at(message[0] & 0xFU).empty()) {
        return false;
    }
    // Over IPv6, two more bytes follow the message.
    const std::size_t length = loadBig<std::uint16_t>(message, 2);
    // RTP's first byte, with a sequence number that happens to be the length, must not pass.
    const bool inUdp = packet.isUdp() && message[0] >> 4 <= 2 &&
                       (packet.payloadLength == length || packet.payloadLength == length + 2);
    if (!inUdp && !packet.is(0x88F7)) {
        return false;
    }
    const std::uint64_t typeAndDomain = std::uint64_t{message[0]} << 8 | message[4];
    reading.identity =
        hashOf(requesterOf(message), hashOf(message.subspan(20, portIdentityBytes), typeAndDomain));
    reading.sequence = loadBig<std::uint16_t>(message, 30);
    reading.extra = logPeriodOf(message);
    return true;
}

PtpPort portAt(Bytes message, std::size_t at) {
    return {loadBig<std::uint64_t>(message, at), loadBig<std::uint16_t>(message, at + 8)};
}

/// Only keeps the messages. What they mean is known once they are in time order.
class MessageKeeper final : public Follower {
public:
    void add(const SeenMessage& found, Findings& findings) override {
        using enum PtpMessage::Type;
        constexpr std::size_t grandmasterAt = 53;
        const Bytes bytes = found.packet.payload;
        const PtpMessage::Type type = typeOf(bytes);
        const std::size_t otherAt = type == announce ? grandmasterAt
                                    : isAnswer(type) ? requesterAt
                                                     : 0;
        if (type > announce || found.frame.time == missing ||
            bytes.size() < std::max(requesterAt, otherAt + portIdentityBytes)) {
            return;
        }
        const Int128 seconds = loadBig<std::uint64_t>(bytes, 32) & 0xFFFF'FFFF'FFFF;
        const Nanos timestamp =
            usableTime(seconds * nanosPerSecond + loadBig<std::uint32_t>(bytes, 40));
        const Addresses& addresses = found.packet.addresses;
        findings.ptp.add(
            {.time = found.frame.time,
             .packet = found.frame.packet,
             .track = found.flow,
             .source = portAt(bytes, 20),
             .other = otherAt != 0 ? portAt(bytes, otherAt) : PtpPort(),
             .timestamp = timestamp != 0 ? timestamp : missing,
             .correction = static_cast<std::int64_t>(loadBig<std::uint64_t>(bytes, 8)),
             .destination = hashOf(addresses.destinationIp, hashOf(addresses.destinationMac)),
             .sequence = loadBig<std::uint16_t>(bytes, 30),
             .domain = bytes[4],
             .type = type,
             .gptp = bytes[0] >> 4 == 1,
             .twoStep = (bytes[6] & 2) != 0});
    }
};

std::unique_ptr<Follower> follow() {
    return std::make_unique<MessageKeeper>();
}

Description describe(const Packet& packet, const Reading&) {
    const Bytes message = packet.payload;
    const Bytes requester = requesterOf(message);
    const std::string words =
        fmt::format("{} from {}{}{}", types.at(message[0] & 0xFU), portAt(message, 20).text(),
                    requester.empty() ? "" : " to " + portAt(requester, 0).text(),
                    message[4] == 0 ? "" : fmt::format(", domain {}", message[4]));
    // Over UDP, a port may send to each of its peers by itself.
    return {.title = "PTP " + words,
            .namesSender = !packet.isUdp(),
            .identity = words,
            .role = Role::service};
}

} // namespace
} // namespace takt::ptp

namespace takt {

const Protocol ptpProtocol{.id = 6,
                           .name = ptpProtocolName,
                           .modulus = 65536,
                           .extra = Protocol::Extra::logPeriod,
                           .read = ptp::read,
                           .describe = ptp::describe,
                           .follow = ptp::follow};

} // namespace takt
