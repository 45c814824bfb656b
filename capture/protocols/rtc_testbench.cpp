// Its frames borrow other protocols' EtherTypes and frame ids, and have none of their headers.
#include "capture/protocols/protocol.h"

#include <algorithm>

namespace takt::rtc_testbench {
namespace {

constexpr std::size_t ownBytes = 16;
constexpr std::uint32_t mostInCycle = 4096;
constexpr std::uint64_t year2020 = 1'577'836'800 * std::uint64_t{nanosPerSecond};
constexpr std::uint64_t year2100 = 4'102'444'800 * std::uint64_t{nanosPerSecond};

struct TrafficClass {
    std::uint16_t etherType;
    /// For PROFINET's EtherType.
    std::uint16_t frameId;
    const char* name;
    Role role = Role::cyclic;
};

constexpr std::uint16_t profinetType = 0x8892;
constexpr std::array<TrafficClass, 10> classes{{{0, 0, "UDP"},
                                                {profinetType, 0x0100, "TsnHigh"},
                                                {profinetType, 0x0200, "TsnLow"},
                                                {profinetType, 0x8000, "Rtc"},
                                                {profinetType, 0xFC01, "Rta", Role::service},
                                                {profinetType, 0xFEFE, "Dcp", Role::service},
                                                {0x88CC, 0, "Lldp", Role::service},
                                                {0xB62C, 0, "GenericL2"},
                                                {0x22F0, 0, "GenericL2"},
                                                {0x22F1, 0, "GenericL2"}}};

bool isTextThenZeros(Bytes rest) {
    const auto end =
        std::ranges::find_if(rest, [](std::uint8_t byte) { return byte < ' ' || byte > '~'; });
    return std::all_of(end, rest.end(), [](std::uint8_t byte) { return byte == 0; });
}

bool read(const Packet& packet, Reading& reading) {
    const std::size_t at = packet.is(profinetType) ? 2 : 0;
    const Bytes data = packet.payload;
    if (data.size() < at + ownBytes || loadBig<std::uint32_t>(data, at) >= mostInCycle ||
        loadBig<std::uint64_t>(data, at + 8) - year2020 > year2100 - year2020) {
        return false;
    }
    const auto* const own = std::ranges::find_if(classes, [&](const TrafficClass& each) {
        return each.etherType == 0
                   ? packet.isUdp()
                   : packet.is(each.etherType) &&
                         (at == 0 || each.frameId == loadBig<std::uint16_t>(data, 0));
    });
    if (own == classes.end() || !isTextThenZeros(data.subspan(at + ownBytes))) {
        return false;
    }
    reading.identity = static_cast<std::uint64_t>(own - classes.begin());
    reading.extra = loadBig<std::uint32_t>(data, at);
    reading.sequence = loadBig<std::uint32_t>(data, at + 4);
    return true;
}

Description describe(const Packet&, const Reading& reading) {
    const TrafficClass& own = classes.at(reading.identity);
    return {
        .title = std::string("RTC-Testbench ") + own.name, .identity = own.name, .role = own.role};
}

} // namespace
} // namespace takt::rtc_testbench

namespace takt {

const Protocol rtcTestbenchProtocol{.id = 20,
                                    .name = "RTC-Testbench",
                                    .modulus = std::int64_t{1} << 32,
                                    .counting = Protocol::Counting::trusted,
                                    .extra = Protocol::Extra::placeInCycle,
                                    .read = rtc_testbench::read,
                                    .describe = rtc_testbench::describe};

} // namespace takt
