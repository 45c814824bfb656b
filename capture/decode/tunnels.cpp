#include "capture/decode/tunnels.h"

#include "capture/decode/link_layer.h"
#include "capture/streams/stream_names.h"

#include <fmt/ranges.h>

#include <utility>

namespace takt {
namespace {

constexpr std::uint16_t erspanOneOrTwo = 0x88BE;
constexpr std::uint16_t erspanThree = 0x22EB;
constexpr std::uint16_t bridgedEthernet = 0x6558;
constexpr std::size_t mostTunnels = 4096;
/// Past those of ERSPAN's sessions.
constexpr std::uint16_t firstSpareNumber = 1024;
constexpr std::size_t mostNamed = 8;

/// What GRE's and ERSPAN's headers say.
struct Headers {
    std::size_t bytes = 0;
    bool isErspan = false;
    std::optional<std::uint32_t> id;
    /// No Ethernet header follows.
    bool holdsIp = false;
    bool truncated = false;
    bool damaged = false;
    Direction direction = Direction::unknown;
};

/// Types II and III.
bool readErspan(Bytes data, Headers& headers) {
    constexpr std::size_t platformBytes = 8;
    constexpr unsigned ipFrameType = 2;
    if (data.size() < headers.bytes + 12) {
        return false;
    }
    const Bytes header = data.subspan(headers.bytes);
    const auto word = loadBig<std::uint32_t>(header, 0);
    const std::uint32_t version = word >> 28;
    headers.id = word & 0x3FF;
    headers.truncated = (word & 0x400) != 0;
    headers.bytes += 8;
    if (version != 2) {
        return version == 1;
    }
    const auto flags = loadBig<std::uint16_t>(header, 10);
    const unsigned frameType = flags >> 10 & 0x1FU;
    headers.bytes += 4 + ((flags & 1) != 0 ? platformBytes : 0);
    headers.damaged = (word >> 11 & 3) == 3;
    headers.direction = (flags & 8) != 0 ? Direction::out : Direction::in;
    headers.holdsIp = frameType == ipFrameType;
    return frameType == 0 || headers.holdsIp;
}

std::optional<Headers> headersOf(Bytes data) {
    constexpr std::uint16_t checksummed = 0x8000;
    constexpr std::uint16_t keyed = 0x2000;
    constexpr std::uint16_t numbered = 0x1000;
    constexpr std::uint16_t routingOrVersion = 0x4007;
    if (data.size() < 16) {
        return std::nullopt;
    }
    const auto flags = loadBig<std::uint16_t>(data, 0);
    const auto type = loadBig<std::uint16_t>(data, 2);
    Headers headers{.bytes = (flags & checksummed) != 0 ? 8U : 4U,
                    .isErspan = type == erspanOneOrTwo || type == erspanThree,
                    .holdsIp = type == ether_type::ipv4 || type == ether_type::ipv6};
    if ((flags & keyed) != 0) {
        headers.id = loadBig<std::uint32_t>(data, std::exchange(headers.bytes, headers.bytes + 4));
    }
    headers.bytes += (flags & numbered) != 0 ? 4 : 0;
    // Type I has no header of its own, and is told by GRE's lack of a sequence number.
    const bool hasErspanHeader =
        type == erspanThree || (headers.isErspan && (flags & numbered) != 0);
    const bool known = hasErspanHeader
                           ? readErspan(data, headers)
                           : headers.isErspan || headers.holdsIp || type == bridgedEthernet;
    return known && (flags & routingOrVersion) == 0 &&
                   data.size() >= headers.bytes + ethernetHeaderBytes
               ? std::optional(headers)
               : std::nullopt;
}

} // namespace

Tunnels::Tunnel* Tunnels::tunnelFor(const Key& key, const Addresses& outer) {
    if (const auto found = tunnels_.find(key); found != tunnels_.end()) {
        return &found->second;
    }
    if (tunnels_.size() == mostTunnels) {
        return nullptr;
    }
    // 0 is the capture's own first interface.
    const bool bySession = key.isErspan && key.id > 0U && key.id < firstSpareNumber &&
                           !numbers_.contains(static_cast<std::uint16_t>(*key.id));
    const int spare =
        std::max<int>(firstSpareNumber, numbers_.empty() ? 0 : *numbers_.rbegin() + 1);
    const auto number = static_cast<std::uint16_t>(bySession ? static_cast<int>(*key.id) : spare);
    numbers_.insert(number);
    const std::string id =
        key.id ? fmt::format(" {} {}", key.isErspan ? "session" : "key", *key.id) : "";
    Tunnel& tunnel = tunnels_[key];
    tunnel.number = number;
    tunnel.name = fmt::format("{}{} {}", key.isErspan ? "ERSPAN" : "GRE", id, addressPair(outer));
    return &tunnel;
}

bool Tunnels::takeOffGre(Frame& frame) {
    const Packet outer = dissect(frame);
    const Addresses& addresses = outer.addresses;
    const std::optional<Headers> headers =
        addresses.depth == Addresses::Depth::ip && addresses.ipProtocol == ip_protocol::gre
            ? headersOf(outer.payload)
            : std::nullopt;
    Tunnel* tunnel = headers ? tunnelFor({addresses.sourceIp, addresses.destinationIp,
                                          frame.tapPort, headers->isErspan, headers->id},
                                         addresses)
                             : nullptr;
    if (tunnel == nullptr) {
        return false;
    }
    const Bytes inner = outer.payload.subspan(headers->bytes);
    frame.bytes = inner;
    if (headers->holdsIp) {
        const std::uint16_t type = inner[0] >> 4 == 6 ? ether_type::ipv6 : ether_type::ipv4;
        madeUp_.assign(ethernetHeaderBytes - 2, 0);
        madeUp_.push_back(static_cast<std::uint8_t>(type >> 8));
        madeUp_.push_back(static_cast<std::uint8_t>(type));
        madeUp_.insert(madeUp_.end(), inner.begin(), inner.end());
        frame.bytes = madeUp_;
    }
    // How much a switch or a router cut off is not said, but the frame's end must not be read.
    const std::size_t absent = outer.payloadLength - outer.payload.size() +
                               (headers->truncated || outer.moreFragments ? 1 : 0);
    frame.wireLength = static_cast<std::uint32_t>(frame.bytes.size() + absent);
    frame.tapPort = static_cast<std::uint16_t>(tunnel->number + 1);
    frame.direction =
        headers->direction != Direction::unknown ? headers->direction : frame.direction;
    frame.damaged = frame.damaged || headers->damaged;
    frame.declaresFcs = false;
    // A tap that always keeps the outer frame's FCS says nothing of the inner one's.
    const Timestamp timestamp = std::exchange(frame.timestamp, Timestamp::record);
    tunnel->fcs.takeOff(frame);
    frame.timestamp = timestamp;
    return true;
}

std::optional<Notice> Tunnels::notice() const {
    std::vector<std::string> named;
    for (const auto& [key, tunnel] : tunnels_) {
        if (named.size() < mostNamed) {
            named.push_back(fmt::format("interface {} is {}", tunnel.number, tunnel.name));
        }
    }
    if (named.empty()) {
        return std::nullopt;
    }
    return note("tunnel",
                fmt::format("Measured the frames inside GRE: {}{}. Their times and losses include "
                            "the tunnel's path.",
                            fmt::join(named, "; "),
                            tunnels_.size() > mostNamed ? "; and more" : ""));
}

} // namespace takt
