// Generated frames and capture files. Written apart from the readers, from the formats' own
// descriptions, so that one mistake cannot pass in both.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace takt::test {

/// 2026-12-25T00:00:00Z, where a double steps by 256 ns.
inline constexpr std::int64_t today = 1'798'156'800'000'000'000;
inline constexpr std::int64_t millisecond = 1'000'000;

std::string bytesOf(std::uint64_t value, int bytes, std::endian order = std::endian::big);

/// From 02:00:00:00:00:01 to 02:00:00:00:00:02.
std::string ethernetFrame(std::uint16_t etherType, const std::string& payload,
                          std::optional<int> vlan = {});
/// From 10.0.0.1 to 10.0.0.2, with the same port at both ends.
std::string udpFrame(std::uint16_t port, const std::string& payload, std::optional<int> vlan = {});
std::string probePayload(std::uint64_t stream, std::int64_t sequence, std::int64_t intended);
std::string rtpPayload(std::uint32_t ssrc, std::int64_t sequence);
/// With preamble, start delimiter and CRC, as link type 274 has it.
std::string fullFrame(const std::string& frame);

struct Record {
    std::int64_t time = 0;
    std::string bytes;
    std::uint32_t interface = 0;
};
using Records = std::vector<Record>;

/// Frame n of our probe's stream, on port 7788 and one each millisecond from today, comes
/// `lateness(n)` after its time.
Records probeRecords(std::int64_t count, const std::function<std::int64_t(std::int64_t)>& lateness,
                     std::uint64_t stream = 1);
/// Study A's ETF result in small: deviations from -25 to 30 ns, in steps of 5 ns.
Records narrowRecords(std::int64_t count);

struct PcapForm {
    std::endian order = std::endian::little;
    bool nanoseconds = true;
    std::uint32_t linkType = 1;
};
std::string pcapFile(const Records& records, const PcapForm& form = {});

struct PcapngInterface {
    std::uint16_t linkType = 1;
    std::string name;
    /// As the option has it: 9 is nanoseconds, 0x80 + 32 is 2^-32 s.
    std::uint8_t resolution = 9;
    std::int64_t offsetSeconds = 0;
};
/// One section. Several make a file when they are joined.
std::string pcapngSection(const Records& records,
                          const std::vector<PcapngInterface>& interfaces = {{}},
                          std::endian order = std::endian::little);

} // namespace takt::test
