#include "capture/decode/switch_tags.h"

#include <pcap/dlt.h>

#include <array>
#include <bit>

namespace takt {
namespace {

constexpr std::size_t addressBytes = 12;
constexpr std::size_t switchTagBytes = 4;

void replaceTag(Frame& frame, std::size_t at, std::size_t count, Bytes with) {
    thread_local std::vector<std::uint8_t> made;
    const Bytes before = frame.bytes.first(at);
    const Bytes after = frame.bytes.subspan(at + count);
    made.clear();
    for (const Bytes part : {before, with, after}) {
        made.insert(made.end(), part.begin(), part.end());
    }
    frame.wireLength = static_cast<std::uint32_t>(
        std::max<std::size_t>(frame.wireLength, frame.bytes.size()) - count + with.size());
    frame.bytes = made;
}

} // namespace

bool takeOffMarvellTag(Frame& frame) {
    constexpr unsigned fromCpu = 1;
    // The longer form starts with an EtherType and two spare bytes.
    const std::size_t length =
        frame.linkType == DLT_DSA_TAG_EDSA ? 2 * switchTagBytes : switchTagBytes;
    if (frame.bytes.size() < addressBytes + length + 2) {
        return false;
    }
    const auto tag = loadBig<std::uint32_t>(frame.bytes, addressBytes + length - switchTagBytes);
    // Five bits each of the chip and its port.
    frame.tapPort = static_cast<std::uint16_t>((tag >> 19 & 0x3FFU) + 1);
    frame.direction = tag >> 30 == fromCpu ? Direction::out : Direction::in;
    // It stands in for a frame's outer VLAN tag, with the DEI bit moved.
    const std::array<std::uint8_t, 4> vlan{
        0x81, 0x00, static_cast<std::uint8_t>((tag >> 8 & 0xEFU) | (tag >> 12 & 0x10U)),
        static_cast<std::uint8_t>(tag)};
    replaceTag(frame, addressBytes, length, (tag >> 29 & 1U) != 0 ? Bytes(vlan) : Bytes());
    return true;
}

bool takeOffBroadcomTag(Frame& frame) {
    if (frame.bytes.size() < addressBytes + switchTagBytes + 2) {
        return false;
    }
    const std::size_t at = frame.linkType == DLT_DSA_TAG_BRCM_PREPEND ? 0 : addressBytes;
    const auto tag = loadBig<std::uint32_t>(frame.bytes, at);
    const bool fromCpu = tag >> 29 == 1;
    // From the CPU it has a bit for each port, of which Linux sets one.
    const int port =
        fromCpu ? std::countr_zero((tag & 0x1FFU) | 0x200U) : static_cast<int>(tag & 0x1FU);
    frame.tapPort = static_cast<std::uint16_t>(port + 1);
    frame.direction = fromCpu ? Direction::out : Direction::in;
    replaceTag(frame, at, switchTagBytes, {});
    return true;
}

} // namespace takt
