#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace takt::test {

/// The header of wire/frame.h.
struct ProbeHeader {
    int kind = 0;
    int flags = 0;
    int taiOffsetS = 0;
    std::string stream; ///< 16 hex digits, as in a recording
    std::int64_t sequence = 0;
    std::int64_t intended = 0;
};

/// Throws unless the magic and version are right, and only zeros follow the header.
ProbeHeader parseProbePayload(std::string_view payload);

std::uint64_t bigEndian(std::string_view bytes);
std::uint64_t littleEndian(std::string_view bytes);
std::string hex(std::string_view bytes);

} // namespace takt::test
