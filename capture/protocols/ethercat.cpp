// A master fills a frame with whatever datagrams are queued, so a stream is not a form of frame but
// one logical datagram: the process data. There is no counter, as an index is the master's tag.
#include "capture/protocols/ethercat_datagrams.h"
#include "capture/protocols/follower.h"

#include <fmt/core.h>

namespace takt::ethercat {
namespace {

constexpr std::array commands{"NOP", "APRD", "APWR", "APRW", "FPRD", "FPWR", "FPRW", "BRD",
                              "BWR", "BRW",  "LRD",  "LWR",  "LRW",  "ARMW", "FRMW"};

std::uint32_t logicalFrom(Bytes data, std::uint32_t datagram) {
    while (datagram != 0 && !isLogical(data[datagram])) {
        datagram = datagramAfter(data, datagram);
    }
    return datagram;
}

/// Without the position, if slaves count that up.
std::uint32_t steadyAddress(Bytes data, std::uint32_t datagram) {
    return loadLittle<std::uint32_t>(data, datagram + 2) &
           (countsPositions(data[datagram]) ? 0xFFFF0000 : 0xFFFFFFFF);
}

/// The first slave sets a bit of the source address, but some masters' have it already.
bool hasReturned(const Packet& packet) {
    if ((packet.addresses.sourceMac[0] & 2) == 0) {
        return false;
    }
    const Bytes data = packet.payload;
    for (std::uint32_t at = firstDatagramAt; at != 0; at = datagramAfter(data, at)) {
        if (workingCounterOf(data, at) != 0) {
            return true;
        }
    }
    return false;
}

void readDatagram(Bytes data, std::uint32_t at, Reading& reading) {
    reading.conversation = std::uint64_t{data[at]} << 32 | steadyAddress(data, at);
    reading.identity = reading.conversation << 1 | (reading.role == Reading::Role::reply ? 1U : 0U);
    reading.extra = reading.tag = data[at + 1];
    reading.at = at;
    reading.nextAt = logicalFrom(data, datagramAfter(data, at));
}

bool read(const Packet& packet, Reading& reading) {
    constexpr std::uint8_t holdsDatagrams = 1;
    const Bytes data = packet.payload;
    if (!packet.is(0x88A4) || data.size() < firstDatagramAt + datagramHeadBytes ||
        data[1] >> 4 != holdsDatagrams) {
        return false;
    }
    reading.role = hasReturned(packet) ? Reading::Role::reply : Reading::Role::request;
    readDatagram(data, std::max(logicalFrom(data, firstDatagramAt), firstDatagramAt), reading);
    return true;
}

void readNext(const Packet& packet, Reading& reading) {
    readDatagram(packet.payload, reading.nextAt, reading);
}

Description describe(const Packet& packet, const Reading& reading) {
    const std::uint8_t command = packet.payload[reading.at];
    const std::uint32_t address = steadyAddress(packet.payload, reading.at);
    const bool returning = reading.role == Reading::Role::reply;
    const bool logical = isLogical(command);
    const std::string words =
        (command < commands.size() ? commands.at(command) : fmt::format("command {}", command)) +
        (logical
             ? fmt::format(" 0x{:08x}", address)
             : fmt::format(" slave 0x{:04x} register 0x{:04x}", address & 0xFFFF, address >> 16)) +
        (returning ? ", returning" : "");
    return {.title = (logical ? "EtherCAT process data " : "EtherCAT ") + words,
            .namesSender = true,
            .identity = words,
            .role = logical ? Role::cyclic : Role::service,
            .marksCycle = logical && !returning,
            .framePerCycle = logical,
            .answers =
                logical && returning ? std::optional(reading.conversation << 1) : std::nullopt,
            .asks = logical && !returning};
}

} // namespace
} // namespace takt::ethercat

namespace takt {

const Protocol ethercatProtocol{.id = 2,
                                .name = "EtherCAT",
                                .carrier = Protocol::Carrier::other,
                                .extra = Protocol::Extra::tag,
                                .read = ethercat::read,
                                .readNext = ethercat::readNext,
                                .describe = ethercat::describe,
                                .follow = followEthercat};

} // namespace takt
