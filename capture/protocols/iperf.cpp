// Many payloads start with a few rising numbers, so the time among these must prove itself too.
#include "capture/protocols/protocol.h"

#include <utility>

namespace takt::iperf {
namespace {

/// From seconds and microseconds; `missing` if they cannot be that.
Nanos timeAt(Bytes data, std::size_t at) {
    const Nanos seconds = loadBig<std::uint32_t>(data, at);
    const Nanos micros = loadBig<std::uint32_t>(data, at + 4);
    return seconds != 0 && micros < 1'000'000 ? seconds * nanosPerSecond + micros * 1000 : missing;
}

bool read3(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    if (!packet.isUdp() || data.size() < 12 || timeAt(data, 0) == missing) {
        return false;
    }
    reading.extra = timeAt(data, 0);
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

bool read2(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    // A negative count asks the server for its report.
    if (!packet.isUdp() || data.size() < 12 || data[0] >= 0x80 || timeAt(data, 4) == missing) {
        return false;
    }
    reading.extra = timeAt(data, 4);
    reading.sequence = loadBig<std::uint32_t>(data, 0);
    return true;
}

Description describe3(const Packet&, const Reading&) {
    return {.identity = "iperf3", .role = Role::load};
}

Description describe2(const Packet&, const Reading&) {
    return {.identity = "iperf2", .role = Role::load};
}

} // namespace
} // namespace takt::iperf

namespace takt {

const Protocol iperf3Protocol{.id = 14,
                              .name = "iperf3",
                              .carrier = Protocol::Carrier::udp,
                              .modulus = std::int64_t{1} << 32,
                              .extra = Protocol::Extra::senderClock,
                              .isGuess = true,
                              .read = iperf::read3,
                              .describe = iperf::describe3};
const Protocol iperf2Protocol{.id = 18,
                              .name = "iperf2",
                              .carrier = Protocol::Carrier::udp,
                              .modulus = std::int64_t{1} << 32,
                              .extra = Protocol::Extra::senderClock,
                              .isGuess = true,
                              .read = iperf::read2,
                              .describe = iperf::describe2};

} // namespace takt
