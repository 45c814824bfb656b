#include "capture/link_layer.h"

#include <fmt/core.h>
#include <pcap/pcap.h>

#include <algorithm>

namespace takt {
namespace {

constexpr std::size_t ethernetHeaderBytes = 14;
constexpr std::size_t crcBytes = 4;
constexpr std::uint8_t preambleByte = 0x55;
constexpr std::uint8_t halfPreambleByte = 0x50;
constexpr std::uint8_t expressDelimiter = 0xD5;

bool unwrapFullFrame(Frame& frame) {
    // A PHY may eat part of the preamble, down to half a byte.
    std::size_t start = !frame.bytes.empty() && frame.bytes[0] == halfPreambleByte ? 1 : 0;
    while (start < frame.bytes.size() && frame.bytes[start] == preambleByte) {
        ++start;
    }
    if (start == frame.bytes.size() || frame.bytes[start] != expressDelimiter) {
        return false;
    }
    ++start;
    const std::size_t onWire = std::max<std::size_t>(frame.wireLength, frame.bytes.size());
    if (onWire < start + ethernetHeaderBytes + crcBytes ||
        frame.bytes.size() < start + ethernetHeaderBytes) {
        return false;
    }
    const std::size_t end = onWire - crcBytes;
    frame.bytes = frame.bytes.first(std::min(end, frame.bytes.size())).subspan(start);
    frame.wireLength = static_cast<std::uint32_t>(end - start);
    return true;
}

/// ProfiShark in live mode puts what looks like the head of a pcapng packet block before each
/// frame. That is undocumented, so it is believed only where its type and lengths all agree, and
/// its time, whose unit is not known, is not used.
void takeOffLivePrefix(Frame& frame) {
    constexpr std::size_t prefixBytes = 28;
    constexpr std::uint32_t packetBlock = 6;
    constexpr std::size_t mostTrailingBytes = 64;
    if (frame.bytes.size() < prefixBytes + ethernetHeaderBytes ||
        loadLittle<std::uint32_t>(frame.bytes, 0) != packetBlock) {
        return;
    }
    const auto port = loadLittle<std::uint32_t>(frame.bytes, 8);
    const std::size_t captured = loadLittle<std::uint32_t>(frame.bytes, 20);
    const auto onWire = loadLittle<std::uint32_t>(frame.bytes, 24);
    const auto fits = [end = prefixBytes + captured](std::size_t length) {
        return length >= end && length <= end + mostTrailingBytes;
    };
    if (port < 256 && captured >= ethernetHeaderBytes && captured <= onWire &&
        fits(loadLittle<std::uint32_t>(frame.bytes, 4)) && fits(frame.wireLength)) {
        frame.bytes =
            frame.bytes.subspan(prefixBytes, std::min(captured, frame.bytes.size() - prefixBytes));
        frame.wireLength = onWire;
        frame.tapPort = static_cast<std::uint16_t>(port + 1);
    }
}

} // namespace

bool unwrapEthernet(Frame& frame) {
    switch (frame.linkType) {
    case ethernetLink:
        takeOffLivePrefix(frame);
        return frame.bytes.size() >= ethernetHeaderBytes;
    case fullFrameLink:
        return unwrapFullFrame(frame);
    default:
        return false;
    }
}

std::string linkTypeName(std::uint16_t linkType) {
    const char* name = pcap_datalink_val_to_name(linkType);
    return name != nullptr ? fmt::format("link type {} ({})", linkType, name)
                           : fmt::format("link type {}", linkType);
}

} // namespace takt
