#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace takt {

using Bytes = std::span<const std::uint8_t>;

/// The caller has checked that the bytes are there.
template <typename Unsigned>
Unsigned load(Bytes bytes, std::size_t offset, std::endian order) {
    Unsigned value = 0;
    std::memcpy(&value, bytes.subspan(offset, sizeof value).data(), sizeof value);
    if (order == std::endian::native) {
        return value;
    }
    if constexpr (sizeof value == 2) {
        return __builtin_bswap16(value);
    } else if constexpr (sizeof value == 4) {
        return __builtin_bswap32(value);
    } else {
        return __builtin_bswap64(value);
    }
}

template <typename Unsigned>
Unsigned loadBig(Bytes bytes, std::size_t offset) {
    return load<Unsigned>(bytes, offset, std::endian::big);
}

template <typename Unsigned>
Unsigned loadLittle(Bytes bytes, std::size_t offset) {
    return load<Unsigned>(bytes, offset, std::endian::little);
}

} // namespace takt
