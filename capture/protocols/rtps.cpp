// DDS's wire protocol. A message is a list of submessages. Each writer's samples are a stream, and
// the messages without a sample are one more.
#include "capture/protocols/follower.h"
#include "capture/protocols/rtps_submessages.h"

#include <fmt/ranges.h>

namespace takt::rtps {
namespace {

constexpr std::uint32_t prefixInHeader = 8;
constexpr std::uint8_t sourceKind = 0x0C;
constexpr std::uint8_t fragmentKind = 0x16;

/// As far as we read a sample or a fragment of one; 0 for the other kinds.
std::size_t headBytesOf(std::uint8_t kind) {
    return kind == dataKind ? dataHeadBytes : kind == fragmentKind ? 36 : 0;
}

/// A writer sends a sample once for each reader, and may put those copies in one message.
bool repeats(Bytes sample, Bytes before) {
    const std::size_t bytes = headBytesOf(sample[0]) - writerAt;
    return !before.empty() && sample[0] == before[0] &&
           std::ranges::equal(sample.subspan(writerAt, bytes), before.subspan(writerAt, bytes));
}

/// Sets `nextAt` to the first sample from there on, and `context` to where its participant's GUID
/// prefix is.
[[gnu::noinline]] void seekSample(Bytes message, std::size_t from, Bytes before, Reading& reading) {
    reading.nextAt = 0;
    for (std::size_t at = from; at + dataHeadBytes <= message.size();
         at = submessageAfter(message, at)) {
        const std::size_t headBytes = headBytesOf(message[at]);
        if (message[at] == sourceKind) {
            reading.context = static_cast<std::uint32_t>(at + 12);
            before = {};
        } else if (headBytes > 0 && at + headBytes <= message.size() &&
                   !repeats(message.subspan(at), before)) {
            reading.nextAt = static_cast<std::uint32_t>(at);
            return;
        }
    }
}

std::int64_t fragmentOf(Bytes submessage) {
    const std::endian order = orderOf(submessage);
    const std::uint32_t before = load<std::uint32_t>(submessage, 24, order) - 1;
    const std::uint64_t fragments = load<std::uint16_t>(submessage, 28, order);
    const std::uint64_t end = (before + fragments) * load<std::uint16_t>(submessage, 30, order);
    return fragmentAt(before, end >= load<std::uint32_t>(submessage, 32, order));
}

[[gnu::noinline]] void readNext(const Packet& packet, Reading& reading) {
    const Bytes message = packet.payload;
    reading.at = reading.nextAt;
    const Bytes sample = message.subspan(reading.at);
    reading.identity = writerIdentity(message.subspan(reading.context), sample.subspan(writerAt));
    const std::uint64_t high = load<std::uint32_t>(sample, 16, orderOf(sample));
    reading.sequence = usableTime(high << 32 | load<std::uint32_t>(sample, 20, orderOf(sample)));
    reading.extra = sample[0] == fragmentKind ? fragmentOf(sample) : missing;
    seekSample(message, submessageAfter(message, reading.at), sample, reading);
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes message = packet.payload;
    if (!packet.isUdp() || message.size() < headerBytes ||
        std::memcmp(message.data(), "RTPS", 4) != 0) {
        return false;
    }
    reading.context = prefixInHeader;
    seekSample(message, headerBytes, {}, reading);
    if (reading.nextAt != 0) {
        readNext(packet, reading);
    } else {
        reading.identity = hashOf(message.subspan(prefixInHeader, prefixBytes));
    }
    return true;
}

Description describe(const Packet& packet, const Reading& reading) {
    const std::string participant = fmt::format(
        "participant {:02x}", fmt::join(packet.payload.subspan(prefixInHeader, prefixBytes), ""));
    if (reading.at == 0) {
        return {.title = "RTPS control",
                .identity = "control from " + participant,
                .role = Role::service};
    }
    const auto writer = loadBig<std::uint32_t>(packet.payload, reading.at + writerAt);
    // The other kinds of entity are built in, or a vendor's.
    const bool isUsers = (writer & 0xC0) == 0;
    return {.title = fmt::format("RTPS {}writer 0x{:08x}", isUsers ? "" : "built-in ", writer),
            .identity = fmt::format("writer 0x{:08x} from {}", writer, participant),
            .role = isUsers ? Role::cyclic : Role::service,
            .marksCycle = isUsers};
}

} // namespace
} // namespace takt::rtps

namespace takt {

const Protocol rtpsProtocol{.id = 8,
                            .name = "RTPS",
                            .carrier = Protocol::Carrier::udp,
                            .extra = Protocol::Extra::fragment,
                            .mayBeEventDriven = true,
                            .read = rtps::read,
                            .readNext = rtps::readNext,
                            .describe = rtps::describe,
                            .follow = followRtps};

} // namespace takt
