#include "capture/protocols/protocol.h"

#include <utility>

namespace takt {
namespace {

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    // Seconds, and microseconds.
    if (!packet.isUdp() || data.size() < 12 || loadBig<std::uint32_t>(data, 0) == 0 ||
        loadBig<std::uint32_t>(data, 4) >= 1'000'000) {
        return false;
    }
    reading.sequence = loadBig<std::uint32_t>(data, 8);
    if (data.size() >= 16) {
        // It counts from 1, so until it passes 2^32 a zero is the upper half of a count of 64 bits.
        reading.otherSequence = loadBig<std::uint32_t>(data, 12);
        if (reading.sequence == 0) {
            std::swap(reading.sequence, reading.otherSequence);
        }
    }
    return true;
}

std::string describe(const Packet&, const Reading&) {
    return "iperf3";
}

} // namespace

const Protocol iperfProtocol{.name = "iperf3",
                             .modulus = std::int64_t{1} << 32,
                             .isGuess = true,
                             .read = read,
                             .describe = describe};

} // namespace takt
