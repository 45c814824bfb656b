#include "core/store/format_1/streams.h"

#include <algorithm>
#include <regex>

namespace takt::format_1 {
namespace {

struct Traits {
    /// Null if nothing tells.
    const char* role = nullptr;
    bool marksCycle = false;
    bool framePerCycle = false;
    /// If its counter counts time: the unit.
    std::optional<double> tickNs;
};

constexpr Traits cyclic{"cyclic"};
constexpr Traits service{"service"};

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// The identity is the type of message, and then the two nodes.
Traits ofPowerlink(std::uint64_t identity) {
    constexpr std::uint64_t startOfCycle = 1;
    constexpr std::uint64_t pollRequest = 3;
    constexpr std::uint64_t startOfAsynchronous = 5;
    const std::uint64_t type = identity >> 16;
    if (type == startOfCycle) {
        return {"cyclic", true, true, 1000};
    }
    return type >= pollRequest && type <= startOfAsynchronous ? Traits{"cyclic", false, true}
                                                              : service;
}

Traits ofProfinet(std::uint64_t frameId) {
    const bool isCyclic = (frameId >= 0x0100 && frameId <= 0x2FFF) ||
                          (frameId >= 0x3800 && frameId <= 0x3FFF) ||
                          (frameId >= 0x8000 && frameId <= 0xFBFF);
    return isCyclic ? Traits{"cyclic", false, true, 31'250} : service;
}

/// The identity has only the first datagram's command. Process data may follow another one, so
/// such a stream is not known to be a service.
Traits ofEthercat(std::uint64_t identity) {
    const std::uint64_t command = identity >> 33 & 0xFF;
    const bool returning = (identity & 1) != 0;
    return command >= 10 && command <= 12 ? Traits{"cyclic", !returning, true} : Traits{};
}

/// A name has the writer's id only if other streams had the same addresses.
Traits ofRtps(const std::string& name, bool counted) {
    static const std::regex builtIn("RTPS writer 0x[0-9a-f]{6}[4-9a-f]");
    if (name.find("RTPS control") != std::string::npos || std::regex_search(name, builtIn)) {
        return service;
    }
    return counted ? Traits{"cyclic", true} : Traits{};
}

Traits ofAddresses(const std::string& name) {
    static const std::regex servicePort(
        R"(^UDP \S+ > \S+:(53|67|68|123|137|138|161|162|319|320|514|546|547|1900|5353|5355)\b)");
    static const std::regex pollingPort(R"(:(102|502|4840|44818)\b)");
    if (name.starts_with("TCP ") && !std::regex_search(name, pollingPort)) {
        return {"load"};
    }
    const bool isService = isAmong(std::string_view(name).substr(0, name.find(' ')),
                                   {"ARP", "LLDP", "PTP", "ICMP", "ICMPv6", "IGMP"}) ||
                           name.find(" > 01:80:c2:00:00:0") != std::string::npos ||
                           std::regex_search(name, servicePort);
    return isService ? service : Traits{};
}

Traits streamTraitsOf(const std::string& protocol, std::uint64_t identity, const std::string& name,
                      bool counted) {
    if (protocol == "POWERLINK") {
        return ofPowerlink(identity);
    }
    if (protocol == "PROFINET RT") {
        return ofProfinet(identity);
    }
    if (protocol == "EtherCAT") {
        return ofEthercat(identity);
    }
    if (protocol == "RTPS") {
        return ofRtps(name, counted);
    }
    if (protocol == "udp_tai") {
        return {"cyclic", false, true, 1};
    }
    if (isAmong(protocol, {"takt-probe", "isochron", "Sampled Values"})) {
        return {"cyclic", false, true};
    }
    if (isAmong(protocol, {"RTP", "GOOSE", "802.1CB"}) || (protocol == "IEEE 1722" && counted)) {
        return cyclic;
    }
    if (isAmong(protocol, {"PTP", "ICMP echo"})) {
        return service;
    }
    return protocol == "iperf3" ? Traits{"load"} : ofAddresses(name);
}

bool has(const Json& info, const char* key) {
    const auto found = info.find(key);
    return found != info.end() && found->is_object();
}

void describe(Json& info, const CaptureFacts& capture) {
    constexpr std::size_t longestName = 400;
    const bool counted = has(info, "counter");
    Json& stream = info["stream"];
    const std::string protocol = stream.value("protocol", "");
    const Traits traits = streamTraitsOf(
        protocol, stream["identity"].is_null() ? 0 : stream["identity"].get<std::uint64_t>(),
        info.value("name", "").substr(0, longestName), counted);
    stream["role"] = traits.role != nullptr ? Json(traits.role) : Json();
    stream["marks_cycle"] = traits.marksCycle;
    stream["frame_per_cycle"] = traits.framePerCycle;
    stream["sorted"] = capture.sorted;
    if (counted && traits.tickNs) {
        stream["declared_period_ns"] = *traits.tickNs * info["counter"].at("step").get<double>();
    }
    // Their steps were learnt, which hid the loss of every second frame.
    if (counted && isAmong(protocol, {"RTP", "RTPS", "PTP", "IEEE 1722", "ICMP echo", "802.1CB",
                                      "iperf3", "isochron"})) {
        info["counter"]["step"] = 1;
    }
    if (capture.span && isOfOwnCapture(info)) {
        stream["capture_start_ns"] = capture.span->first;
        stream["capture_end_ns"] = capture.span->second;
    }
}

} // namespace

bool isOfOwnCapture(const Json& info) {
    return has(info, "stream") && !has(info, "observer");
}

bool describeStream(Json& info, const CaptureFacts& capture) {
    if (!has(info, "stream")) {
        return false;
    }
    try {
        describe(info, capture);
        return true;
    } catch (const Json::exception&) {
        return false;
    }
}

} // namespace takt::format_1
