// To add a protocol: write one file like rtp.cpp, declare it here and list it in protocol.cpp.
#pragma once

#include "capture/packet.h"
#include "core/model/time.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace takt {

/// What a protocol finds in one frame.
struct Reading {
    /// Tells apart streams that share their addresses. At most 32 bits if the protocol `isGuess`.
    std::uint64_t identity = 0;
    std::int64_t sequence = missing;
    Nanos intended = missing;
};

struct Protocol {
    std::string_view name;
    /// Where its counter wraps, if it does.
    std::optional<std::int64_t> modulus;
    /// Other payloads can look like this one, so believe it only where the counter advances
    /// steadily, and learn the step from that. Otherwise the step is 1.
    bool isGuess = false;
    /// False if the packet is not of this protocol.
    bool (*read)(const Packet& packet, Reading& reading) = nullptr;
    std::string (*describe)(std::uint64_t identity) = nullptr;
};

extern const Protocol probeProtocol;
extern const Protocol rtpProtocol;

/// In the order in which they are tried: the certain ones first.
std::span<const Protocol* const> protocols();

} // namespace takt
