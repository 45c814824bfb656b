#include "capture/decode/link_layer.h"

#include "capture/decode/packet.h"
#include "capture/decode/switch_tags.h"

#include <fmt/core.h>
#include <pcap/pcap.h>
#include <zlib.h>

#include <algorithm>
#include <array>

namespace takt {
namespace {

constexpr std::uint8_t preambleByte = 0x55;
constexpr std::uint8_t halfPreambleByte = 0x50;
constexpr std::uint8_t expressDelimiter = 0xD5;
constexpr std::size_t livePrefixBytes = 28;
constexpr std::size_t netAnalyzerBytes = 4;
constexpr std::uint32_t gpioEvent = 0x100;

bool unwrapFullFrame(Frame& frame) {
    const std::size_t delimiter = delimiterOf(frame.bytes);
    if (frame.bytes.size() <= delimiter + ethernetHeaderBytes ||
        frame.bytes[delimiter] != expressDelimiter) {
        return false;
    }
    frame.trim(delimiter + 1, 0);
    frame.timestamp = Timestamp::fullFrame;
    return true;
}

bool unwrapPlain(Frame& frame) {
    if (livePrefixTicks(frame)) {
        const Bytes prefix = frame.bytes;
        const std::size_t captured = loadLittle<std::uint32_t>(prefix, 20);
        frame.bytes =
            prefix.subspan(livePrefixBytes, std::min(captured, prefix.size() - livePrefixBytes));
        frame.wireLength = loadLittle<std::uint32_t>(prefix, 24);
        frame.tapPort = static_cast<std::uint16_t>(prefix[8] + 1);
        frame.timestamp = Timestamp::liveHost;
        frame.declaresFcs = false;
    }
    return frame.bytes.size() >= ethernetHeaderBytes;
}

/// 0 is Ethernet, which is all that the first version of the prefix has.
std::uint32_t netAnalyzerTypeOf(std::uint32_t prefix) {
    return (prefix >> 10 & 0xFU) == 2 ? prefix >> 28 : 0;
}

bool unwrapNetAnalyzer(Frame& frame) {
    // Receive, alignment and FCS errors. A short preamble harms no frame.
    constexpr std::uint32_t damage = 0x07;
    if (frame.bytes.size() < netAnalyzerBytes + ethernetHeaderBytes) {
        return false;
    }
    const auto prefix = loadLittle<std::uint32_t>(frame.bytes, 0);
    Frame inner = frame;
    inner.trim(netAnalyzerBytes, 0);
    if ((prefix & gpioEvent) != 0 || netAnalyzerTypeOf(prefix) != 0 ||
        (frame.linkType == DLT_NETANALYZER_TRANSPARENT && !unwrapFullFrame(inner))) {
        return false;
    }
    inner.tapPort = static_cast<std::uint16_t>((prefix >> 14 & 3U) + 1);
    inner.damaged = inner.damaged || (prefix & damage) != 0;
    inner.timestamp = Timestamp::netAnalyzer;
    frame = inner;
    return true;
}

/// So that filters and protocols see the same, whatever the capture.
bool makeUpHeader(Frame& frame, std::size_t ownBytes, std::uint16_t etherType,
                  Bytes sourceMac = {}) {
    thread_local std::vector<std::uint8_t> made;
    made.assign(ethernetHeaderBytes, 0);
    std::ranges::copy(sourceMac, made.begin() + 6);
    made[12] = static_cast<std::uint8_t>(etherType >> 8);
    made[13] = static_cast<std::uint8_t>(etherType);
    frame.trim(ownBytes, 0);
    made.insert(made.end(), frame.bytes.begin(), frame.bytes.end());
    frame.bytes = made;
    frame.wireLength += ethernetHeaderBytes;
    return true;
}

template <std::size_t OwnBytes>
bool unwrapIp(Frame& frame) {
    // By the IP version, as each system has its own number for IPv6 in a loopback header.
    const int version = frame.bytes.size() > OwnBytes ? frame.bytes[OwnBytes] >> 4 : 0;
    return (version == 4 || version == 6) &&
           makeUpHeader(frame, OwnBytes, version == 4 ? ether_type::ipv4 : ether_type::ipv6);
}

bool unwrapCooked(Frame& frame) {
    constexpr std::uint8_t outgoing = 4;
    const bool second = frame.linkType == DLT_LINUX_SLL2;
    const std::size_t ownBytes = second ? 20 : 16;
    const Bytes head = frame.bytes;
    if (head.size() < ownBytes) {
        return false;
    }
    frame.direction = head[second ? 10 : 1] == outgoing ? Direction::out : Direction::in;
    if (second) {
        frame.tapPort = static_cast<std::uint16_t>(loadBig<std::uint32_t>(head, 4) % 0xFFFF + 1);
    }
    const bool hasMac = head[second ? 11 : 5] == 6;
    return makeUpHeader(frame, ownBytes, loadBig<std::uint16_t>(head, second ? 0 : 14),
                        head.subspan(second ? 12 : 6, hasMac ? 6 : 0));
}

using Unwrap = bool (*)(Frame&);

Unwrap unwrapperOf(std::uint16_t linkType) {
    // Files number raw IP 101, and libpcap reports it as DLT_RAW.
    constexpr std::uint16_t rawInFiles = 101;
    switch (linkType) {
    case ethernetLink:
        return unwrapPlain;
    case fullFrameLink:
        return unwrapFullFrame;
    case DLT_NETANALYZER:
    case DLT_NETANALYZER_TRANSPARENT:
        return unwrapNetAnalyzer;
    case DLT_LINUX_SLL:
    case DLT_LINUX_SLL2:
        return unwrapCooked;
    case DLT_DSA_TAG_DSA:
    case DLT_DSA_TAG_EDSA:
        return takeOffMarvellTag;
    case DLT_DSA_TAG_BRCM:
    case DLT_DSA_TAG_BRCM_PREPEND:
        return takeOffBroadcomTag;
    case DLT_NULL:
    case DLT_LOOP:
        return unwrapIp<4>;
    case DLT_RAW:
    case rawInFiles:
    case DLT_IPV4:
    case DLT_IPV6:
        return unwrapIp<0>;
    default:
        return nullptr;
    }
}

} // namespace

bool unwrapEthernet(Frame& frame) {
    const Unwrap unwrap = unwrapperOf(frame.linkType);
    return unwrap != nullptr && unwrap(frame);
}

TapReport tapReportIn(const Frame& record) {
    constexpr std::uint32_t bufferState = 2;
    constexpr std::uint32_t timeTick = 3;
    constexpr std::uint32_t recovered = 1;
    if ((record.linkType != DLT_NETANALYZER && record.linkType != DLT_NETANALYZER_TRANSPARENT) ||
        record.bytes.size() < netAnalyzerBytes) {
        return TapReport::none;
    }
    const auto prefix = loadLittle<std::uint32_t>(record.bytes, 0);
    const std::uint32_t type = (prefix & gpioEvent) == 0 ? netAnalyzerTypeOf(prefix) : 0;
    if (type == bufferState && (prefix & recovered) == 0) {
        return TapReport::overflow;
    }
    return type == bufferState || type == timeTick ? TapReport::other : TapReport::none;
}

std::size_t delimiterOf(Bytes fullFrame) {
    // A PHY may eat part of the preamble, down to half a byte.
    std::size_t at = !fullFrame.empty() && fullFrame[0] == halfPreambleByte ? 1 : 0;
    while (at < fullFrame.size() && fullFrame[at] == preambleByte) {
        ++at;
    }
    return at;
}

/// The prefix looks like the head of a pcapng packet block. That is undocumented, so it is believed
/// only where its type and lengths all agree.
std::optional<std::uint64_t> livePrefixTicks(const Frame& record) {
    constexpr std::uint32_t packetBlock = 6;
    constexpr std::size_t mostTrailingBytes = 64;
    const auto word = [&](std::size_t offset) {
        return loadLittle<std::uint32_t>(record.bytes, offset);
    };
    if (record.linkType != ethernetLink ||
        record.bytes.size() < livePrefixBytes + ethernetHeaderBytes || word(0) != packetBlock) {
        return std::nullopt;
    }
    const std::size_t captured = word(20);
    const auto fits = [end = livePrefixBytes + captured](std::size_t length) {
        return length >= end && length <= end + mostTrailingBytes;
    };
    const bool agrees = word(8) < 256 && captured >= ethernetHeaderBytes && captured <= word(24) &&
                        fits(word(4)) && fits(record.wireLength);
    return agrees ? std::optional(std::uint64_t{word(12)} << 32 | word(16)) : std::nullopt;
}

std::uint32_t crcOf(Bytes bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, bytes.data(), bytes.size()));
}

bool endsInFcs(Bytes bytes) {
    return bytes.size() >= ethernetHeaderBytes + fcsBytes &&
           crcOf(bytes.first(bytes.size() - fcsBytes)) ==
               loadLittle<std::uint32_t>(bytes, bytes.size() - fcsBytes);
}

std::string linkTypeName(std::uint16_t linkType) {
    const char* name = pcap_datalink_val_to_name(linkType);
    return name != nullptr ? fmt::format("link type {} ({})", linkType, name)
                           : fmt::format("link type {}", linkType);
}

std::string_view whyUndecoded(std::uint16_t linkType) {
    return unwrapperOf(linkType) != nullptr ? "they hold no whole Ethernet frame or IP packet"
                                            : "that link type is not read";
}

} // namespace takt
