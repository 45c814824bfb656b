#include "capture/protocols/protocol.h"

namespace takt {
namespace {

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    // Seconds, and microseconds.
    if (!packet.isUdp() || data.size() < 12 || loadBig<std::uint32_t>(data, 0) == 0 ||
        loadBig<std::uint32_t>(data, 4) >= 1'000'000) {
        return false;
    }
    // It counts from 1, so a zero is the upper half of a count of 64 bits.
    const auto count = loadBig<std::uint32_t>(data, 8);
    reading.sequence = count == 0 && data.size() >= 16 ? loadBig<std::uint32_t>(data, 12) : count;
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
