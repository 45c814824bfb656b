// The submessages of an RTPS message, each known by its offset in the payload.
#pragma once

#include "capture/protocols/protocol.h"

namespace takt::rtps {

inline constexpr std::uint32_t headerBytes = 20;
inline constexpr std::size_t prefixBytes = 12;
inline constexpr std::uint8_t dataKind = 0x15;
inline constexpr std::size_t dataHeadBytes = 24;
inline constexpr std::size_t writerAt = 12;

inline std::endian orderOf(Bytes submessage) {
    return (submessage[1] & 1) != 0 ? std::endian::little : std::endian::big;
}

/// The message's end after the last.
inline std::size_t submessageAfter(Bytes message, std::size_t at) {
    constexpr std::uint8_t padKind = 0x01;
    constexpr std::uint8_t timestampKind = 0x09;
    const std::size_t length = load<std::uint16_t>(message, at + 2, orderOf(message.subspan(at)));
    // No length means the rest of the message, but for the two kinds that can be empty.
    return length == 0 && message[at] != padKind && message[at] != timestampKind ? message.size()
                                                                                 : at + 4 + length;
}

/// From the bytes that start with its GUID's prefix, and those that start with its entity id.
inline std::uint64_t writerIdentity(Bytes prefix, Bytes entity) {
    return hashOf(entity.first(4), hashOf(prefix.first(prefixBytes)));
}

} // namespace takt::rtps
