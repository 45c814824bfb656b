#include "capture/protocols/protocol.h"

#include <wire/frame.h>

#include <fmt/core.h>

namespace takt {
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
    reading.intended = usableTime(loadBig<std::uint64_t>(header, TAKT_FRAME_AT_INTENDED));
    return true;
}

std::string describe(std::uint64_t identity) {
    return fmt::format("stream {:016x}", identity);
}

} // namespace

const Protocol probeProtocol{.name = "takt-probe", .read = read, .describe = describe};

} // namespace takt
