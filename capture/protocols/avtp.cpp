#include "capture/protocols/protocol.h"

#include <fmt/core.h>

#include <map>

namespace takt::avtp {
namespace {

constexpr std::uint8_t firstControlSubtype = 0x80;
constexpr std::uint8_t ntscf = 0x82;
constexpr std::uint8_t lastStreamSubtype = 0x07;
constexpr std::size_t headBytes = 12;

std::int64_t sequenceIn(Bytes message) {
    if (message[0] == ntscf) {
        return message[3];
    }
    return message[0] < firstControlSubtype ? message[2] : missing;
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes message = packet.payload;
    if (!packet.is(0x22F0) || message.size() < headBytes) {
        return false;
    }
    reading.identity = hashOf(message.subspan(4, 8), message[0]);
    reading.sequence = sequenceIn(message);
    return true;
}

std::string subtypeName(std::uint8_t subtype) {
    static const std::map<std::uint8_t, std::string_view> names{
        {0x00, "IEC 61883"}, {0x02, "AAF"},  {0x03, "CVF"},    {0x04, "CRF"},
        {0x05, "TSCF"},      {0x07, "RVF"},  {ntscf, "NTSCF"}, {0xFA, "ADP"},
        {0xFB, "AECP"},      {0xFC, "ACMP"}, {0xFE, "MAAP"}};
    const auto found = names.find(subtype);
    return found != names.end() ? std::string(found->second)
                                : fmt::format("subtype 0x{:02x}", subtype);
}

Description describe(const Packet& packet, const Reading& reading) {
    const bool isStream = reading.sequence != missing;
    const std::string words =
        fmt::format("{} {} {:016x}", subtypeName(packet.payload[0]), isStream ? "stream" : "id",
                    loadBig<std::uint64_t>(packet.payload, 4));
    return {.title = "IEEE 1722 " + words,
            .namesSender = isStream,
            .identity = words,
            .role = isStream ? Role::cyclic : Role::service};
}

/// A count of all the flow's datagrams comes first.
bool readInUdp(const Packet& packet, Reading& reading) {
    constexpr std::uint8_t hasStreamIdInVersion0 = 0x8;
    if (!packet.isUdp() || packet.payload.size() < 4 + headBytes) {
        return false;
    }
    const Bytes message = packet.payload.subspan(4);
    if ((message[0] > lastStreamSubtype && message[0] != ntscf) ||
        message[1] >> 4 != hasStreamIdInVersion0) {
        return false;
    }
    reading.identity =
        std::uint32_t{message[0]} << 24 | (loadBig<std::uint32_t>(message, 8) & 0xFFFFFF);
    reading.sequence = sequenceIn(message);
    return true;
}

Description describeInUdp(const Packet&, const Reading& reading) {
    const std::string subtype = subtypeName(static_cast<std::uint8_t>(reading.identity >> 24));
    return {.title = "IEEE 1722 " + subtype,
            .identity =
                fmt::format("{} stream ending {:06x}", subtype, reading.identity & 0xFFFFFF),
            .role = Role::cyclic};
}

} // namespace
} // namespace takt::avtp

namespace takt {

const Protocol avtpProtocol{.id = 7,
                            .name = "IEEE 1722",
                            .carrier = Protocol::Carrier::other,
                            .modulus = 256,
                            .read = avtp::read,
                            .describe = avtp::describe};
const Protocol avtpInUdpProtocol{.id = 15,
                                 .name = "IEEE 1722",
                                 .carrier = Protocol::Carrier::udp,
                                 .modulus = 256,
                                 .isGuess = true,
                                 .read = avtp::readInUdp,
                                 .describe = avtp::describeInUdp};

} // namespace takt
