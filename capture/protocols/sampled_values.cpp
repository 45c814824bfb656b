// IEC 61850-9-2. The first ASDU counts for its frame, and the count wraps at the sample rate.
#include "capture/protocols/follower.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt::sampled_values {
namespace {

/// The content of the first BER element with that tag, as far as it was captured.
Bytes element(Bytes list, std::uint8_t tag) {
    while (list.size() >= 2) {
        const std::size_t lengthBytes = list[1] < 0x80 ? 0 : list[1] & 0x7FU;
        if (lengthBytes > 2 || list.size() < 2 + lengthBytes) {
            break;
        }
        const std::size_t length =
            lengthBytes == 2 ? loadBig<std::uint16_t>(list, 2) : list[1 + lengthBytes];
        const Bytes rest = list.subspan(2 + lengthBytes);
        const Bytes content = rest.first(std::min(length, rest.size()));
        if (list[0] == tag) {
            return content;
        }
        list = rest.subspan(content.size());
    }
    return {};
}

Bytes pduOf(const Packet& packet) {
    return element(packet.payload.subspan(8), 0x60);
}

Bytes firstAsdu(const Packet& packet) {
    return element(element(pduOf(packet), 0xA2), 0x30);
}

bool read(const Packet& packet, Reading& reading) {
    if (!packet.is(0x88BA) || packet.payload.size() < 8) {
        return false;
    }
    const Bytes asdu = firstAsdu(packet);
    reading.identity = hashOf(element(asdu, 0x80), loadBig<std::uint16_t>(packet.payload, 0));
    if (const Bytes count = element(asdu, 0x82); count.size() == 2) {
        reading.sequence = loadBig<std::uint16_t>(count, 0);
    }
    return true;
}

std::int64_t sampleSyncOf(const Packet& packet) {
    const Bytes synchronised = element(firstAsdu(packet), 0x85);
    return synchronised.size() == 1 ? synchronised[0] : missing;
}

std::unique_ptr<Follower> follow() {
    return std::make_unique<StatusFollower>(EventKind::sampleSync, sampleSyncOf,
                                            [](std::int64_t source) { return source != 0; });
}

Description describe(const Packet& packet, const Reading&) {
    const Bytes id = element(firstAsdu(packet), 0x80);
    const std::string words =
        fmt::format("APPID 0x{:04x} {}", loadBig<std::uint16_t>(packet.payload, 0),
                    singleLine(std::string(id.begin(), id.end())));
    Description description{.title = "Sampled Values " + words,
                            .namesSender = true,
                            .identity = words,
                            .role = Role::cyclic,
                            .framePerCycle = true};
    if (const Bytes asdus = element(pduOf(packet), 0x80); !asdus.empty() && asdus.back() > 0) {
        description.samplesPerFrame = asdus.back();
    }
    return description;
}

} // namespace
} // namespace takt::sampled_values

namespace takt {

const Protocol sampledValuesProtocol{.id = 4,
                                     .name = "Sampled Values",
                                     .carrier = Protocol::Carrier::other,
                                     .modulus = 65536,
                                     .counting = Protocol::Counting::samples,
                                     .read = sampled_values::read,
                                     .describe = sampled_values::describe,
                                     .follow = sampled_values::follow};

} // namespace takt
