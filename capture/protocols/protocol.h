// To add a protocol: write one file like rtp.cpp, declare it here, and list it in protocol.cpp.
#pragma once

#include "capture/decode/packet.h"
#include "core/model/role.h"
#include "core/model/time.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace takt {

class Follower;

/// What a protocol finds in one message. Most frames hold one.
struct Reading {
    enum class Role : std::uint8_t { none, request, reply };

    /// Tells apart streams that share their addresses. At most 32 bits if the protocol `isGuess`.
    std::uint64_t identity = 0;
    std::int64_t sequence = missing;
    /// Of a guess in which either of two 32-bit fields may count: used if it follows on better.
    std::int64_t otherSequence = missing;
    /// One more value, whose meaning is the protocol's `Extra`.
    std::int64_t extra = missing;

    /// A request and its reply share their conversation and their tag.
    std::uint64_t conversation = 0;
    std::int64_t tag = 0;
    Role role = Role::none;

    /// Offsets into the payload: of this message, and of the next that has a stream, or else 0.
    std::uint32_t at = 0;
    std::uint32_t nextAt = 0;
    /// What `readNext` must know of the messages before that one.
    std::uint32_t context = 0;
};

/// What a protocol says of a stream, from its first frame.
struct Description {
    /// Starts the stream's name: "POWERLINK PRes from node 4". Empty to name it by its addresses.
    std::string title;
    /// The title says who sends it, so the name needs no addresses.
    bool namesSender = false;
    /// Added to the names of streams that would otherwise share one.
    std::string identity;
    /// These three are as in StreamInfo.
    std::optional<Role> role;
    bool marksCycle = false;
    bool framePerCycle = false;
    /// How far a sample count advances in each frame.
    std::optional<std::int64_t> samplesPerFrame;
    /// It has no counter, and each of its frames answers one of the stream with this identity.
    std::optional<std::uint64_t> answers;
    /// Another stream should answer it in that way.
    bool asks = false;
};

struct Protocol {
    /// But for `trusted`, a counter is used only if it advances steadily.
    enum class Counting {
        /// It advances by one.
        byOne,
        /// Its step is the sender's choice, and it may turn out to be the sender's clock.
        learnt,
        /// It counts samples, and wraps at their rate.
        samples,
        /// By one. It may leave out zero, and a sender may use one count for all its streams.
        session,
        /// It advances by one, whatever became of the frames.
        trusted
    };

    /// What `Reading::extra` is.
    enum class Extra {
        none,
        /// As in `columns::intended`.
        intended,
        /// The sender's time, which must keep pace with the capture's for a guess to be right.
        senderClock,
        /// The counter, if `sequence` turns out to be none.
        otherCounter,
        /// The base 2 logarithm of the period in seconds.
        logPeriod,
        /// From `fragmentAt`, in a message that is a part of the one that `sequence` counts.
        fragment,
        /// The frame's place in its burst, from 0, where `sequence` counts the cycles.
        placeInCycle,
        /// `Reading::tag`, by which each answer names its request.
        tag
    };

    /// Spares asking a protocol about packets that cannot be its own.
    enum class Carrier { udp, other, any };

    /// Saved drafts hold it, so it never changes, and is never used again.
    std::uint16_t id = 0;
    /// Stored with each stream. No two certain protocols share one.
    std::string_view name;
    Carrier carrier = Carrier::any;
    /// Where its counter wraps, if it does.
    std::optional<std::int64_t> modulus;
    Counting counting = Counting::byOne;
    Extra extra = Extra::none;
    /// If its counter counts time: the unit. One step is then the period that it declares.
    std::optional<double> tickNs;
    /// Other payloads can look like this one, so it is believed only if its counter is.
    bool isGuess = false;
    /// It is never called periodic, however evenly it idles.
    bool eventDriven = false;
    /// A sound stream of it may be driven by events, or be periodic.
    bool mayBeEventDriven = false;
    /// False, with `reading` as it was, if the packet is not of this protocol.
    bool (*read)(const Packet& packet, Reading& reading) = nullptr;
    /// Replaces a reading with that of the message at its `nextAt`, which is not 0.
    void (*readNext)(const Packet& packet, Reading& reading) = nullptr;
    /// If it `isGuess`, only the reading's identity is given.
    Description (*describe)(const Packet& packet, const Reading& reading) = nullptr;
    /// Not for a guess.
    std::unique_ptr<Follower> (*follow)() = nullptr;
    /// For a stream of replies that carry their requests' counter: the identity of those.
    std::optional<std::uint64_t> (*requestsOf)(std::uint64_t identity) = nullptr;
};

extern const Protocol probeProtocol;
extern const Protocol rtcTestbenchProtocol;
extern const Protocol opcUaProtocol;
extern const Protocol profinetProtocol;
extern const Protocol ethercatProtocol;
extern const Protocol powerlinkProtocol;
extern const Protocol sampledValuesProtocol;
extern const Protocol gooseProtocol;
extern const Protocol ptpProtocol;
extern const Protocol avtpProtocol;
extern const Protocol avtpInUdpProtocol;
extern const Protocol rtpsProtocol;
extern const Protocol someIpProtocol;
extern const Protocol ethernetIpProtocol;
extern const Protocol icmpEchoProtocol;
extern const Protocol udpTaiProtocol;
extern const Protocol isochronProtocol;
extern const Protocol frerProtocol;
extern const Protocol rtcpProtocol;
extern const Protocol rtpProtocol;
extern const Protocol iperf2Protocol;
extern const Protocol iperf3Protocol;

/// In the order in which they are tried: the certain ones first.
std::span<const Protocol* const> protocols();

/// The first among `protocols()` that reads the packet, or null.
const Protocol* readProtocol(const Packet& packet, Reading& reading, bool withGuesses = true);

/// Null if none among `protocols()` has that id.
const Protocol* protocolWithId(std::int64_t id);

/// `place` rises through a message's fragments, from 0.
constexpr std::int64_t fragmentAt(std::uint32_t place, bool isLast) {
    return std::int64_t{place} * 2 + (isLast ? 1 : 0);
}

/// For an identity that does not fit in 64 bits.
std::uint64_t hashOf(Bytes bytes, std::uint64_t seed = 0);

} // namespace takt
