#include "capture/protocols/protocol.h"
#include "core/model/tracks/track.h"

#include <wire/frame.h>

#include <fmt/core.h>

namespace takt::probe_frames {
namespace {

bool read(const Packet& packet, Reading& reading) {
    const Bytes header = packet.payload;
    if ((!packet.isUdp() && packet.addresses.etherType != TAKT_FRAME_ETHERTYPE) ||
        header.size() < TAKT_FRAME_HEADER_BYTES ||
        loadBig<std::uint32_t>(header, TAKT_FRAME_AT_MAGIC) != TAKT_FRAME_MAGIC ||
        header[TAKT_FRAME_AT_VERSION] != TAKT_FRAME_VERSION) {
        return false;
    }
    reading.identity = loadBig<std::uint64_t>(header, TAKT_FRAME_AT_STREAM);
    reading.sequence =
        static_cast<std::int64_t>(loadBig<std::uint64_t>(header, TAKT_FRAME_AT_SEQUENCE));
    reading.extra = usableTime(loadBig<std::uint64_t>(header, TAKT_FRAME_AT_INTENDED));
    if (const std::uint8_t kind = header[TAKT_FRAME_AT_KIND]; kind != TAKT_FRAME_PERIODIC) {
        reading.role = kind == TAKT_FRAME_REPLY ? Reading::Role::reply : Reading::Role::request;
        reading.conversation = reading.identity;
        reading.tag = reading.sequence;
    }
    return true;
}

Description describe(const Packet&, const Reading& reading) {
    return {.identity = fmt::format("stream {:016x}", reading.identity),
            .role = Role::cyclic,
            .framePerCycle = true};
}

} // namespace
} // namespace takt::probe_frames

namespace takt {

const Protocol probeProtocol{.id = 0,
                             .name = probeProtocolName,
                             .counting = Protocol::Counting::trusted,
                             .extra = Protocol::Extra::intended,
                             .read = probe_frames::read,
                             .describe = probe_frames::describe};

} // namespace takt
