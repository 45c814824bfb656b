#include "capture/taps/known_trailers.h"

#include "capture/decode/link_layer.h"

#include <array>
#include <cstdlib>

namespace takt {
namespace {

constexpr std::size_t et2000Bytes = 16;
constexpr std::size_t metamakoBytes = 12;
constexpr Nanos mostTimeBetween = 86'400 * nanosPerSecond;

bool isEt2000At(Bytes bytes, std::size_t at) {
    return bytes[at] == 1 && bytes[at + 1] == 1 && bytes[at + 2] == 5 &&
           (bytes[at + 3] & 0xFE) == 0x10 && loadBig<std::uint16_t>(bytes, at + 4) == 0;
}

void readEt2000(Bytes timestamp, Frame& frame) {
    constexpr std::array<std::uint16_t, 12> portMasks{0x80, 0x40, 0x20,   0x10,   0x08,  0x04,
                                                      0x02, 0x01, 0x8000, 0x4000, 0x400, 0x200};
    constexpr std::uint16_t errors = 0x1800;
    constexpr std::uint16_t timed = 0x2000;
    const auto flags = loadLittle<std::uint16_t>(timestamp, 6);
    const auto* port =
        std::ranges::find_if(portMasks, [&](std::uint16_t mask) { return (flags & mask) != 0; });
    if (port != portMasks.end()) {
        frame.tapPort = static_cast<std::uint16_t>(port - portMasks.begin() + 1);
    }
    frame.damaged = frame.damaged || (flags & errors) != 0;
    if ((flags & timed) != 0) {
        frame.time = usableTime(loadLittle<std::uint64_t>(timestamp, 8));
        frame.timestamp = Timestamp::et2000;
    }
}

/// Where the extensions that end at `end` begin; 0 if they run out of the frame.
std::size_t startOfExtensions(Bytes bytes, std::size_t end) {
    constexpr std::uint32_t longTag = 31;
    constexpr std::uint32_t last = 0x20;
    while (end >= ethernetHeaderBytes + 4) {
        const auto word = loadBig<std::uint32_t>(bytes, end - 4);
        const std::size_t more =
            (word & 0x1F) == longTag ? (word >> 6 & 0x3FFU) + 1 : word >> 6 & 3U;
        end -= std::min(end, 4 * (1 + more));
        if ((word & last) != 0) {
            return end;
        }
    }
    return 0;
}

} // namespace

bool takeOffEt2000(Frame& frame) {
    const Bytes bytes = frame.bytes;
    if (bytes.size() < et2000Bytes + ethernetHeaderBytes) {
        return false;
    }
    if (isEt2000At(bytes, 0)) {
        readEt2000(bytes, frame);
        frame.trim(et2000Bytes, 0);
        return true;
    }
    // The host may have kept the FCS that the tap put after it.
    for (const std::size_t length : {et2000Bytes, et2000Bytes + fcsBytes}) {
        if (!frame.sliced() && bytes.size() >= ethernetHeaderBytes + length &&
            isEt2000At(bytes, bytes.size() - length)) {
            readEt2000(bytes.last(length), frame);
            frame.trim(0, length);
            return true;
        }
    }
    return false;
}

bool takeOffMetamako(Frame& frame, std::optional<Nanos> known) {
    constexpr std::uint8_t fcsGood = 1;
    constexpr std::uint8_t extended = 2;
    constexpr std::uint8_t degraded = 0x10;
    constexpr std::uint8_t reserved = 0xC8;
    const Bytes bytes = frame.bytes;
    if (frame.sliced() || bytes.size() < ethernetHeaderBytes + metamakoBytes + 2 * fcsBytes) {
        return false;
    }
    const std::size_t at = bytes.size() - metamakoBytes - (endsInFcs(bytes) ? fcsBytes : 0);
    const auto nanos = loadBig<std::uint32_t>(bytes, at + 4);
    const std::uint8_t flags = bytes[at + 8];
    const std::size_t end = (flags & extended) != 0 ? startOfExtensions(bytes, at) : at;
    const bool saysDamaged = (flags & fcsGood) == 0;
    const Nanos time = Nanos{loadBig<std::uint32_t>(bytes, at)} * nanosPerSecond + nanos;
    // Without a right FCS to prove it, padding would pass for a trailer of zeros.
    const bool isNear = known && time != 0 && std::abs(time - *known) < mostTimeBetween;
    if (nanos >= nanosPerSecond || (flags & reserved) != 0 ||
        end < ethernetHeaderBytes + fcsBytes ||
        !(saysDamaged ? isNear : endsInFcs(bytes.first(end)))) {
        return false;
    }
    frame.time = time;
    frame.tapPort = static_cast<std::uint16_t>(bytes[at + 11] + 1);
    frame.damaged = frame.damaged || saysDamaged;
    frame.timestamp = Timestamp::metamako;
    frame.degraded = (flags & degraded) != 0;
    frame.trim(0, bytes.size() - end);
    return true;
}

} // namespace takt
