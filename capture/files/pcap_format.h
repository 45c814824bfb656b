// Classic pcap, for the two readers that cannot leave it to libpcap.
#pragma once

#include "capture/frame_source.h"

namespace takt::pcap_format {

inline constexpr std::uint32_t microsecondMagic = 0xA1B2C3D4;
inline constexpr std::uint32_t nanosecondMagic = 0xA1B23C4D;
inline constexpr std::size_t fileHeadBytes = 24;
inline constexpr std::size_t recordHeadBytes = 16;
inline constexpr std::uint32_t mostFrameBytes = 262'144;

inline void refuseIfImpossible(std::uint32_t capturedBytes) {
    if (capturedBytes > mostFrameBytes) {
        throw BrokenFile("is damaged (a record has the impossible length of " +
                         std::to_string(capturedBytes) + " bytes)");
    }
}

inline Nanos timeOf(Nanos seconds, Nanos fraction) {
    return fraction >= 0 && fraction < nanosPerSecond ? seconds * nanosPerSecond + fraction
                                                      : missing;
}

} // namespace takt::pcap_format
