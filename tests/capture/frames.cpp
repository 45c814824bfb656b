#include "tests/capture/frames.h"

#include <zlib.h>

namespace takt::test {
namespace {

std::string aligned(const std::string& bytes) {
    return bytes + zeros((4 - bytes.size() % 4) % 4);
}

} // namespace

std::string big(std::int64_t value, int bytes) {
    return bytesOf(static_cast<std::uint64_t>(value), bytes);
}

std::string little(std::int64_t value, int bytes) {
    return bytesOf(static_cast<std::uint64_t>(value), bytes, std::endian::little);
}

std::string zeros(std::size_t count) {
    return std::string(count, '\0');
}

std::string padded(std::string frame) {
    frame.resize(std::max<std::size_t>(frame.size(), 60));
    return frame;
}

std::string fcsOf(const std::string& frame) {
    return bytesOf(crc32_z(0, reinterpret_cast<const Bytef*>(frame.data()), frame.size()), 4,
                   std::endian::little);
}

std::string withFcs(const std::string& frame) {
    return frame + fcsOf(frame);
}

std::string ipv4(const std::string& payload, const Ipv4& header) {
    return big(0x4500, 2) + big(std::ssize(payload) + 20, 2) + zeros(2) +
           big(header.flagsAndOffset, 2) + big(header.ttl, 1) + big(header.protocol, 1) + zeros(2) +
           big(0x0A000000 + header.from, 4) + big(0x0A000000 + header.to, 4) + payload;
}

std::string ipv6(int nextHeader, const std::string& payload) {
    const std::string prefix = "\xFD" + zeros(14);
    return big(0x60000000, 4) + big(std::ssize(payload), 2) + big(nextHeader, 1) + big(64, 1) +
           prefix + '\1' + prefix + '\2' + payload;
}

std::string udp(int port, const std::string& payload) {
    return big(port, 2) + big(port, 2) + big(std::ssize(payload) + 8, 2) + zeros(2) + payload;
}

std::string echoFrame(bool reply, std::int64_t sequence) {
    return ethernetFrame(0x0800,
                         ipv4(big(reply ? 0 : 8, 1) + zeros(3) + big(77, 2) + big(sequence, 2),
                              {.protocol = 1, .from = reply ? 2 : 1, .to = reply ? 1 : 2}));
}

std::string profinetFrame(std::int64_t cycleCounter) {
    return ethernetFrame(0x8892,
                         big(0x8001, 2) + zeros(40) + big(cycleCounter, 2) + big(0x3500, 2));
}

std::string ethercatFrame(std::int64_t index, int workingCounter) {
    const std::string datagram = big(12, 1) + big(index, 1) + little(0x10000, 4) + little(4, 2) +
                                 zeros(2) + "data" + little(workingCounter, 2);
    return padded(big(0xFFFFFFFFFFFF, 6) + big(workingCounter > 0 ? 3 : 1, 1) + "\1\1\1\1\1" +
                  big(0x88A4, 2) + little(0x1000 + std::ssize(datagram), 2) + datagram);
}

Records eachMillisecond(std::int64_t count, const std::function<std::string(std::int64_t)>& frame) {
    Records records;
    for (std::int64_t n = 0; n < count; ++n) {
        records.push_back({today + n * millisecond, frame(n)});
    }
    return records;
}

Records changed(Records records, const std::function<std::string(const Record&)>& bytes) {
    for (Record& record : records) {
        record.bytes = bytes(record);
    }
    return records;
}

std::string pcapngOption(int code, const std::string& value) {
    return little(code, 2) + little(std::ssize(value), 2) + aligned(value);
}

std::string pcapngBlock(int type, const std::string& body) {
    const std::string length = little(std::ssize(body) + 12, 4);
    return little(type, 4) + length + body + length;
}

std::string packetBlock(const Record& record, const std::string& options, std::size_t slice) {
    const std::string kept = record.bytes.substr(0, slice);
    return pcapngBlock(6, little(record.interface, 4) + little(record.time >> 32, 4) +
                              little(record.time, 4) + little(std::ssize(kept), 4) +
                              little(std::ssize(record.bytes), 4) + aligned(kept) + options);
}

} // namespace takt::test
