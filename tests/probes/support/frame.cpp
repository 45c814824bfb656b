#include "tests/probes/support/frame.h"

#include "wire/frame.h"

#include <stdexcept>

namespace takt::test {

std::uint64_t bigEndian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (const char byte : bytes) {
        value = value << 8 | static_cast<std::uint8_t>(byte);
    }
    return value;
}

std::uint64_t littleEndian(std::string_view bytes) {
    return bigEndian(std::string(bytes.rbegin(), bytes.rend()));
}

std::string hex(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const char byte : bytes) {
        text += digits[static_cast<std::uint8_t>(byte) / 16];
        text += digits[static_cast<std::uint8_t>(byte) % 16];
    }
    return text;
}

ProbeHeader parseProbePayload(std::string_view payload) {
    const auto field = [&](std::size_t at, std::size_t bytes) {
        return static_cast<std::int64_t>(bigEndian(payload.substr(at, bytes)));
    };
    if (payload.size() < TAKT_FRAME_HEADER_BYTES ||
        field(TAKT_FRAME_AT_MAGIC, 4) != TAKT_FRAME_MAGIC ||
        field(TAKT_FRAME_AT_VERSION, 1) != TAKT_FRAME_VERSION ||
        payload.find_first_not_of('\0', TAKT_FRAME_HEADER_BYTES) != std::string_view::npos) {
        throw std::runtime_error("not a probe's payload: " + hex(payload));
    }
    return {.kind = static_cast<int>(field(TAKT_FRAME_AT_KIND, 1)),
            .flags = static_cast<int>(field(TAKT_FRAME_AT_FLAGS, 1)),
            .taiOffsetS = static_cast<int>(field(TAKT_FRAME_AT_TAI_OFFSET, 1) ^ 0x80) - 0x80,
            .stream = hex(payload.substr(TAKT_FRAME_AT_STREAM, 8)),
            .sequence = field(TAKT_FRAME_AT_SEQUENCE, 8),
            .intended = field(TAKT_FRAME_AT_INTENDED, 8)};
}

} // namespace takt::test
