#pragma once

#include "capture/frame_source.h"

namespace takt {

inline constexpr std::uint16_t ethernetLink = 1;
/// Preamble, start delimiter, frame and CRC: ProfiShark's "full frames".
inline constexpr std::uint16_t fullFrameLink = 274;

/// Takes off what the tap put around the Ethernet frame. False, with `frame` as it was, if the
/// record holds no whole Ethernet header that we can find.
bool unwrapEthernet(Frame& frame);

/// "link type 113 (LINUX_SLL)"
std::string linkTypeName(std::uint16_t linkType);

} // namespace takt
