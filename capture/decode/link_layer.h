#pragma once

#include "capture/frame_source.h"

namespace takt {

inline constexpr std::uint16_t ethernetLink = 1;
/// Preamble, start delimiter, frame and CRC: ProfiShark's "full frames".
inline constexpr std::uint16_t fullFrameLink = 274;
inline constexpr std::size_t ethernetHeaderBytes = 14;
inline constexpr std::size_t fcsBytes = 4;

/// Makes the record an Ethernet frame: takes off what a tap put before it, or makes up the header
/// that a cooked or raw capture lacks. Its FCS stays. False, with `frame` as it was, if it holds
/// none that we can find. A made-up frame is valid until this thread's next call.
bool unwrapEthernet(Frame& frame);

/// What a netANALYZER's record says of the tap itself, in place of a frame.
enum class TapReport { none, overflow, other };
TapReport tapReportIn(const Frame& record);

/// Where the byte after a full frame's preamble is.
std::size_t delimiterOf(Bytes fullFrame);
/// The count in the prefix of ProfiShark's live mode, if the record has one.
std::optional<std::uint64_t> livePrefixTicks(const Frame& record);

/// A quick first test, of at least four bytes.
inline bool mayHaveLivePrefix(Bytes record) {
    return loadLittle<std::uint32_t>(record, 0) == 6;
}

/// Whether the last four bytes are the CRC of the rest.
bool endsInFcs(Bytes bytes);
std::uint32_t crcOf(Bytes bytes);

/// "link type 113 (LINUX_SLL)"
std::string linkTypeName(std::uint16_t linkType);
/// Why records of that type may hold no frame.
std::string_view whyUndecoded(std::uint16_t linkType);

} // namespace takt
