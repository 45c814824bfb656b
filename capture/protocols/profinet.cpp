#include "capture/protocols/follower.h"

#include <fmt/core.h>

namespace takt::profinet {
namespace {

/// Also the port of RT_CLASS_UDP.
constexpr std::uint16_t etherType = 0x8892;
constexpr std::uint16_t firstIdInUdp = 0xC000;
/// The cycle counter, and two bytes of status.
constexpr std::size_t statusBytes = 4;
constexpr std::size_t securityHeadBytes = 10;
constexpr std::size_t securityChecksumBytes = 16;

bool isCyclic(std::uint64_t id) {
    return (id >= 0x0100 && id <= 0x2FFF) || (id >= 0x3800 && id <= 0x3FFF) ||
           (id >= 0x8000 && id <= 0xFBFF);
}

/// Only a length marks a secured frame, and plain process data can hold the same value.
bool maybeSecured(Bytes data) {
    constexpr std::size_t aroundBytes = securityHeadBytes + securityChecksumBytes;
    return data.size() >= aroundBytes + statusBytes &&
           loadBig<std::uint16_t>(data, 8) == data.size() - aroundBytes;
}

bool read(const Packet& packet, Reading& reading) {
    const Bytes data = packet.payload;
    const bool inUdp = packet.addresses.destinationPort == etherType && packet.isUdp();
    if ((!inUdp && !packet.is(etherType)) || data.size() < 2) {
        return false;
    }
    const auto frameId = loadBig<std::uint16_t>(data, 0);
    if (inUdp && frameId < firstIdInUdp) {
        return false;
    }
    reading.identity = frameId;
    if (isCyclic(frameId) && packet.isWhole() && data.size() >= 2 + statusBytes) {
        const std::size_t counterAt = data.size() - statusBytes;
        reading.sequence = loadBig<std::uint16_t>(data, counterAt);
        if (maybeSecured(data)) {
            reading.extra = loadBig<std::uint16_t>(data, counterAt - securityChecksumBytes);
        }
    }
    return true;
}

/// A secured frame has it elsewhere, and cannot be told for certain.
std::int64_t dataStatusOf(const Packet& packet) {
    const Bytes data = packet.payload;
    return isCyclic(loadBig<std::uint16_t>(data, 0)) && packet.isWhole() &&
                   data.size() >= 2 + statusBytes && !maybeSecured(data)
               ? data[data.size() - 2]
               : missing;
}

std::unique_ptr<Follower> follow() {
    // Valid data, a provider that runs, and no problem at the station.
    return std::make_unique<StatusFollower>(
        EventKind::dataStatus, dataStatusOf,
        [](std::int64_t status) { return (status & 0x34) == 0x34; });
}

std::string_view kindOf(std::uint64_t id) {
    if (isCyclic(id)) {
        return "RT";
    }
    if (id <= 0x00FF || (id >= 0xFF00 && id <= 0xFF43)) {
        return "PTCP";
    }
    if (id >= 0xFEFC && id <= 0xFEFF) {
        return "DCP";
    }
    // With and without security.
    return (id & ~0x40U) == 0xFC01 || (id & ~0x40U) == 0xFE01 ? "alarm" : "acyclic";
}

Description describe(const Packet&, const Reading& reading) {
    const bool cyclic = isCyclic(reading.identity);
    return {.title =
                fmt::format("PROFINET {} 0x{:04x}", kindOf(reading.identity), reading.identity),
            .identity = fmt::format("frame id 0x{:04x}", reading.identity),
            .role = cyclic ? Role::cyclic : Role::service,
            .framePerCycle = cyclic};
}

} // namespace
} // namespace takt::profinet

namespace takt {

const Protocol profinetProtocol{.id = 1,
                                .name = "PROFINET RT",
                                .modulus = 65536,
                                .counting = Protocol::Counting::learnt,
                                .extra = Protocol::Extra::otherCounter,
                                .tickNs = 31'250,
                                .read = profinet::read,
                                .describe = profinet::describe,
                                .follow = profinet::follow};

} // namespace takt
