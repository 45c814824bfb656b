// It has no counter: a datagram's index is only the master's tag.
#include "capture/protocols/protocol.h"

#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::size_t datagramHeadBytes = 10;
constexpr std::uint16_t lengthBits = 0x7FF;
constexpr std::array commands{"NOP", "APRD", "APWR", "APRW", "FPRD", "FPWR", "FPRW", "BRD",
                              "BWR", "BRW",  "LRD",  "LWR",  "LRW",  "ARMW", "FRMW"};

/// Without the position, which each slave counts up in these commands.
std::uint32_t steadyAddress(Bytes data) {
    const std::uint8_t command = data[2];
    const bool counted =
        (command >= 1 && command <= 3) || (command >= 7 && command <= 9) || command == 13;
    return loadLittle<std::uint32_t>(data, 4) & (counted ? 0xFFFF0000 : 0xFFFFFFFF);
}

/// The first slave sets a bit of the source address, but some masters' have it already.
bool hasReturned(const Packet& packet) {
    if ((packet.addresses.sourceMac[0] & 2) == 0) {
        return false;
    }
    for (Bytes rest = packet.payload.subspan(2); rest.size() >= datagramHeadBytes;) {
        const auto length = loadLittle<std::uint16_t>(rest, 6);
        const std::size_t workingCounter = datagramHeadBytes + (length & lengthBits);
        if (rest.size() < workingCounter + 2 ||
            loadLittle<std::uint16_t>(rest, workingCounter) != 0) {
            return true;
        }
        const bool more = (length & 0x8000) != 0;
        rest = rest.subspan(more ? workingCounter + 2 : rest.size());
    }
    return false;
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    if (!packet.is(0x88A4) || data.size() < 2 + datagramHeadBytes) {
        return false;
    }
    const bool returned = hasReturned(packet);
    const std::uint64_t length = loadLittle<std::uint16_t>(data, 0) & lengthBits;
    reading.conversation = length << 40 | std::uint64_t{data[2]} << 32 | steadyAddress(data);
    reading.identity = reading.conversation << 1 | (returned ? 1U : 0U);
    reading.role = returned ? Reading::Role::reply : Reading::Role::request;
    reading.tag = data[3];
    return true;
}

std::string describe(const Packet& packet, const Reading& reading) {
    const std::uint8_t command = packet.payload[2];
    return fmt::format("{} 0x{:08x}, {} bytes{}",
                       command < commands.size() ? commands.at(command) : "command",
                       steadyAddress(packet.payload), reading.conversation >> 40,
                       reading.role == Reading::Role::reply ? ", returning" : "");
}

} // namespace

const Protocol ethercatProtocol{.name = "EtherCAT", .read = read, .describe = describe};

} // namespace takt
