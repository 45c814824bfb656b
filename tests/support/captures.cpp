#include "tests/support/captures.h"

#include <algorithm>
#include <array>

namespace takt::test {
namespace {

constexpr std::int64_t second = 1'000'000'000;

std::string padded(std::string bytes) {
    bytes.resize((bytes.size() + 3) / 4 * 4);
    return bytes;
}

std::string block(std::uint32_t type, const std::string& body, std::endian order) {
    const std::string length = bytesOf(padded(body).size() + 12, 4, order);
    return bytesOf(type, 4, order) + length + padded(body) + length;
}

std::string option(std::uint16_t code, const std::string& value, std::endian order) {
    return bytesOf(code, 2, order) + bytesOf(value.size(), 2, order) + padded(value);
}

/// Rounded up, so that a reader that truncates gets the same nanosecond back.
std::uint64_t ticks(std::int64_t time, const PcapngInterface& interface) {
    __extension__ __int128 scaled = time - interface.offsetSeconds * second;
    for (int digit = 0; digit < (interface.resolution & 0x7F); ++digit) {
        scaled *= (interface.resolution & 0x80) != 0 ? 2 : 10;
    }
    return static_cast<std::uint64_t>((scaled + second - 1) / second);
}

} // namespace

std::string bytesOf(std::uint64_t value, int bytes, std::endian order) {
    std::string text;
    for (int at = 0; at < bytes; ++at) {
        text += static_cast<char>(value >> (8 * at));
    }
    if (order == std::endian::big) {
        std::reverse(text.begin(), text.end());
    }
    return text;
}

std::string ethernetFrame(std::uint16_t etherType, const std::string& payload,
                          std::optional<int> vlan) {
    const std::string tag =
        vlan ? bytesOf(0x8100, 2) + bytesOf(static_cast<std::uint64_t>(*vlan), 2) : "";
    return bytesOf(0x020000000002, 6) + bytesOf(0x020000000001, 6) + tag + bytesOf(etherType, 2) +
           payload;
}

std::string udpFrame(std::uint16_t port, const std::string& payload, std::optional<int> vlan) {
    const std::string ip = bytesOf(0x4500, 2) + bytesOf(payload.size() + 28, 2) + bytesOf(0, 4) +
                           bytesOf(0x40110000, 4) + bytesOf(0x0A000001, 4) + bytesOf(0x0A000002, 4);
    const std::string udp =
        bytesOf(port, 2) + bytesOf(port, 2) + bytesOf(payload.size() + 8, 2) + bytesOf(0, 2);
    return ethernetFrame(0x0800, ip + udp + payload, vlan);
}

std::string probePayload(std::uint64_t stream, std::int64_t sequence, std::int64_t intended) {
    return "TAKT" + bytesOf(0x01010000, 4) + bytesOf(stream, 8) +
           bytesOf(static_cast<std::uint64_t>(sequence), 8) +
           bytesOf(static_cast<std::uint64_t>(intended), 8);
}

std::string rtpPayload(std::uint32_t ssrc, std::int64_t sequence) {
    const auto count = static_cast<std::uint64_t>(sequence);
    return bytesOf(0x8060, 2) + bytesOf(count, 2) + bytesOf(count * 48, 4) + bytesOf(ssrc, 4);
}

std::string fullFrame(const std::string& frame) {
    return std::string(7, '\x55') + '\xD5' + frame + "CRC!";
}

Records probeRecords(std::int64_t count, const std::function<std::int64_t(std::int64_t)>& lateness,
                     std::uint64_t stream) {
    Records records;
    for (std::int64_t sequence = 0; sequence < count; ++sequence) {
        const std::int64_t intended = today + sequence * millisecond;
        records.push_back({intended + lateness(sequence),
                           udpFrame(7788, probePayload(stream, sequence, intended))});
    }
    return records;
}

Records narrowRecords(std::int64_t count) {
    // Successive differences: 30, -25, 5, -10.
    constexpr std::array<std::int64_t, 4> lateness{0, 30, 5, 10};
    return probeRecords(
        count, [&](std::int64_t n) { return lateness.at(static_cast<std::size_t>(n % 4)); });
}

std::string pcapFile(const Records& records, const PcapForm& form) {
    const auto word = [&](auto value) {
        return bytesOf(static_cast<std::uint64_t>(value), 4, form.order);
    };
    std::string file = word(form.nanoseconds ? 0xA1B23C4D : 0xA1B2C3D4) +
                       bytesOf(2, 2, form.order) + bytesOf(4, 2, form.order) + word(0) + word(0) +
                       word(65535) + word(form.linkType);
    for (const Record& record : records) {
        file += word(record.time / second) +
                word(record.time % second / (form.nanoseconds ? 1 : 1000)) +
                word(record.bytes.size()) + word(record.bytes.size()) + record.bytes;
    }
    return file;
}

std::string pcapngSection(const Records& records, const std::vector<PcapngInterface>& interfaces,
                          std::endian order) {
    std::string file = block(0x0A0D0D0A,
                             bytesOf(0x1A2B3C4D, 4, order) + bytesOf(1, 2, order) +
                                 bytesOf(0, 2, order) + std::string(8, '\xFF'),
                             order);
    for (const PcapngInterface& interface : interfaces) {
        const auto offset = static_cast<std::uint64_t>(interface.offsetSeconds);
        file +=
            block(1,
                  bytesOf(interface.linkType, 2, order) + bytesOf(0, 2) + bytesOf(65535, 4, order) +
                      (interface.name.empty() ? "" : option(2, interface.name, order)) +
                      option(9, bytesOf(interface.resolution, 1), order) +
                      option(14, bytesOf(offset, 8, order), order) + option(0, "", order),
                  order);
    }
    for (const Record& record : records) {
        const std::uint64_t time = ticks(record.time, interfaces.at(record.interface));
        const std::string length = bytesOf(record.bytes.size(), 4, order);
        std::string body = bytesOf(record.interface, 4, order) + bytesOf(time >> 32, 4, order);
        body.append(bytesOf(time, 4, order)).append(length).append(length).append(record.bytes);
        file += block(6, body, order);
    }
    return file;
}

} // namespace takt::test
