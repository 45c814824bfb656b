// To add a protocol: write one file like rtp.cpp, and declare and list it here.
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
    enum class Role : std::uint8_t { none, request, reply };

    /// Tells apart streams that share their addresses. At most 32 bits if the protocol `isGuess`.
    std::uint64_t identity = 0;
    std::int64_t sequence = missing;
    /// Where either of two 32-bit fields may be the counter: used if it follows on better.
    std::int64_t otherSequence = missing;
    Nanos intended = missing;

    /// A request and its reply share their conversation and their tag.
    Role role = Role::none;
    std::uint64_t conversation = 0;
    std::int64_t tag = 0;
};

struct Protocol {
    enum class Counting {
        /// The counter is used only if it advances steadily, and its step is learnt.
        learnt,
        /// So is the value at which it wraps.
        learntWrap,
        /// It advances by one, whatever became of the frames.
        trusted
    };

    std::string_view name;
    /// Where its counter wraps, if it does.
    std::optional<std::int64_t> modulus;
    Counting counting = Counting::learnt;
    /// Other payloads can look like this one, so it is believed only if its counter is.
    bool isGuess = false;
    /// It is never called periodic, however evenly it idles.
    bool eventDriven = false;
    /// False, with `reading` as it was, if the packet is not of this protocol.
    bool (*read)(const Packet& packet, Reading& reading) = nullptr;
    /// What tells this stream from others. If it `isGuess`, only the reading's identity is given.
    std::string (*describe)(const Packet& packet, const Reading& reading) = nullptr;
};

extern const Protocol probeProtocol;
extern const Protocol profinetProtocol;
extern const Protocol ethercatProtocol;
extern const Protocol powerlinkProtocol;
extern const Protocol sampledValuesProtocol;
extern const Protocol gooseProtocol;
extern const Protocol ptpProtocol;
extern const Protocol avtpProtocol;
extern const Protocol avtpInUdpProtocol;
extern const Protocol rtpsProtocol;
extern const Protocol icmpEchoProtocol;
extern const Protocol udpTaiProtocol;
extern const Protocol isochronProtocol;
extern const Protocol frerProtocol;
extern const Protocol rtpProtocol;
extern const Protocol iperfProtocol;

/// In the order in which they are tried: the certain ones first.
inline std::span<const Protocol* const> protocols() {
    static constexpr std::array all{
        &probeProtocol,         &profinetProtocol, &ethercatProtocol, &powerlinkProtocol,
        &sampledValuesProtocol, &gooseProtocol,    &ptpProtocol,      &avtpProtocol,
        &rtpsProtocol,          &icmpEchoProtocol, &udpTaiProtocol,   &isochronProtocol,
        &frerProtocol,          &rtpProtocol,      &iperfProtocol,    &avtpInUdpProtocol};
    return all;
}

/// The position among `protocols()` of the first that reads the packet.
inline std::optional<std::size_t> readProtocol(const Packet& packet, Reading& reading) {
    const auto known = protocols();
    for (std::size_t index = 0; index < known.size(); ++index) {
        if (known[index]->read(packet, reading)) {
            return index;
        }
    }
    return std::nullopt;
}

/// For an identity that does not fit in 64 bits.
std::uint64_t hashOf(Bytes bytes, std::uint64_t seed = 0);

} // namespace takt
