// Each protocol's frames and payloads, from its own description.
#pragma once

#include "tests/capture/frames.h"

namespace takt::test {

std::string ber(int tag, const std::string& content);
std::string iec61850(std::uint16_t etherType, const std::string& pdu);
std::string sampledValues(std::int64_t count, int asdus = 1, const std::string& id = "MU01");
std::string startOfCycle(std::int64_t relativeTime);
std::string ethernetIp(std::int64_t connection, std::int64_t sequence);
std::string iperf2(std::int64_t sent, std::int64_t count);
std::string iperf3(std::int64_t sent, const std::string& count);
/// One sample after a timestamp.
std::string rtps(std::int64_t sequence, bool littleEndian, int writer = 0x102);
std::string rtpsFrame(const std::string& submessages);

// These are payloads, or parts of one.
std::string ptp(int sdoAndType, std::int64_t sequence, int domain = 0, int logInterval = 0);
std::string aaf(std::int64_t sequence, int stream = 1);
std::string isochron(std::int64_t sequence);
std::string rtpsData(std::int64_t sequence, int writer, bool littleEndian = true);

struct SomeIp {
    std::int64_t serviceAndMethod = 0x1234'8001;
    std::int64_t session = 1;
    int type = 2;
    std::string payload = "data";
};
std::string someIp(const SomeIp& message);

} // namespace takt::test
