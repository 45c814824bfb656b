// More frames and files, from the formats' own descriptions, as in tests/support/captures.h.
#pragma once

#include "tests/support/captures.h"

namespace takt::test {

inline constexpr std::int64_t second = 1'000'000'000;

std::string big(std::int64_t value, int bytes);
std::string little(std::int64_t value, int bytes);
std::string zeros(std::size_t count);
/// To Ethernet's shortest frame.
std::string padded(std::string frame);
std::string fcsOf(const std::string& frame);
std::string withFcs(const std::string& frame);

/// From 10.0.0.`from` to 10.0.0.`to`.
struct Ipv4 {
    int protocol = 17;
    int from = 1;
    int to = 2;
    int ttl = 64;
    int flagsAndOffset = 0;
};
std::string ipv4(const std::string& payload, const Ipv4& header = {});
/// From fd00::1 to fd00::2.
std::string ipv6(int nextHeader, const std::string& payload);
std::string udp(int port, const std::string& payload);

std::string echoFrame(bool reply, std::int64_t sequence);
std::string profinetFrame(std::int64_t cycleCounter);
/// One LRW datagram. It has passed a slave if its working counter is not 0.
std::string ethercatFrame(std::int64_t index, int workingCounter);

/// One frame each millisecond from today.
Records eachMillisecond(std::int64_t count, const std::function<std::string(std::int64_t)>& frame);
Records changed(Records records, const std::function<std::string(const Record&)>& bytes);

std::string pcapngOption(int code, const std::string& value);
std::string pcapngBlock(int type, const std::string& body);
/// To follow `pcapngSection({})`.
std::string packetBlock(const Record& record, const std::string& options = "",
                        std::size_t slice = 65535);

} // namespace takt::test
