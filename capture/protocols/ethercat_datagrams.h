// The datagrams of an EtherCAT frame, each known by its offset in the payload.
#pragma once

#include "capture/bytes.h"

#include <optional>

namespace takt::ethercat {

inline constexpr std::uint32_t firstDatagramAt = 2;
inline constexpr std::size_t datagramHeadBytes = 10;
inline constexpr std::size_t workingCounterBytes = 2;

inline bool isLogical(std::uint8_t command) {
    return command >= 10 && command <= 12;
}

/// Each slave counts up the position in these commands.
inline bool countsPositions(std::uint8_t command) {
    return (command >= 1 && command <= 3) || (command >= 7 && command <= 9) || command == 13;
}

inline std::size_t workingCounterAt(Bytes data, std::uint32_t datagram) {
    return datagram + datagramHeadBytes + (loadLittle<std::uint16_t>(data, datagram + 6) & 0x7FFU);
}

/// Empty if it was not captured.
inline std::optional<std::uint16_t> workingCounterOf(Bytes data, std::uint32_t datagram) {
    const std::size_t at = workingCounterAt(data, datagram);
    return at + workingCounterBytes <= data.size()
               ? std::optional(loadLittle<std::uint16_t>(data, at))
               : std::nullopt;
}

/// 0 after the last whose head was captured.
inline std::uint32_t datagramAfter(Bytes data, std::uint32_t datagram) {
    const bool more = (data[datagram + 7] & 0x80) != 0;
    const std::size_t next = workingCounterAt(data, datagram) + workingCounterBytes;
    return more && next + datagramHeadBytes <= data.size() ? static_cast<std::uint32_t>(next) : 0;
}

} // namespace takt::ethercat
