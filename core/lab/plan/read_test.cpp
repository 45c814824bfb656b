#include "core/lab/plan/readers.h"
#include "core/model/units.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace takt::lab {
namespace {

constexpr const char* macPattern = "([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}";
constexpr Shape addressShape{
    R"(([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}|((25[0-5]|(2[0-4]|1\d|[1-9]|)\d)(\.(25[0-5]|(2[0-4]|1\d|[1-9]|)\d)){3}|\[[0-9a-fA-F:.]+\]):[1-9]\d{0,4})",
    R"(a numeric address with its port, such as "192.0.2.2:7788", or a MAC address)"};

/// As the probe prints it, so that the two compare as text.
std::optional<std::string> usualForm(const std::string& address) {
    for (const int family : {AF_INET, AF_INET6}) {
        in6_addr bytes{};
        std::array<char, INET6_ADDRSTRLEN> text{};
        if (inet_pton(family, address.c_str(), &bytes) == 1) {
            return inet_ntop(family, &bytes, text.data(), text.size());
        }
    }
    return std::nullopt;
}

/// "192.0.2.11-50" stands for forty.
std::vector<std::string> readResponders(const Section& section) {
    std::vector<std::string> all;
    for (const std::string& text : section.texts("responders")) {
        const std::size_t dash = std::min(text.find('-'), text.size());
        const std::optional<std::string> first = usualForm(text.substr(0, dash));
        const std::size_t lastPart = text.rfind('.', dash) + 1;
        const auto from = wholeNumber(text.substr(lastPart, dash - lastPart));
        const auto to = wholeNumber(text.substr(std::min(dash + 1, text.size())));
        if (!first || (dash < text.size() && (!from || to < from || to > 255))) {
            section.fail("responders", R"(must be their number, or their addresses without ports: )"
                                       R"(["192.0.2.7", "192.0.2.11-50"])");
        }
        all.push_back(*first);
        for (std::int64_t next = from.value_or(0) + 1; next <= to.value_or(0); ++next) {
            all.push_back(text.substr(0, lastPart) + std::to_string(next));
        }
        if (std::ssize(all) > EchoPlan::mostResponders) {
            section.fail("responders",
                         fmt::format("passes the maximum of {}", EchoPlan::mostResponders));
        }
    }
    if (std::set(all.begin(), all.end()).size() != all.size()) {
        section.fail("responders", "has an address twice");
    }
    return all;
}

void readEcho(const Section& section, const Plan& plan, StreamPlan& stream) {
    if (stream.ethernet) {
        section.fail("address", R"(must be for UDP in a round trip, such as "192.0.2.2:7788")");
    }
    if (stream.margin) {
        section.fail("launch_time", "is for periodic tests, not for round trips");
    }
    EchoPlan& echo = stream.echo;
    echo.servers = section.words("server", deviceNames(plan));
    echo.deadline = section.duration("deadline", 1, day);
    echo.busyPoll = section.flag("busy_poll").value_or(false);
    echo.timeout =
        section.duration("timeout", 1'000'000, 5 * nanosPerSecond).value_or(nanosPerSecond);
    echo.fifo = section.has("server_fifo") ? section.integer("server_fifo", 1, 99) : stream.fifo;
    echo.cpu = section.has("server_cpu") ? section.integer("server_cpu", 0, 1023) : stream.cpu;
    if (section.isInteger("responders")) {
        echo.expected = section.integer("responders", 1, EchoPlan::mostResponders);
    } else if (echo.responders = readResponders(section);
               echo.responders.empty() && echo.servers.size() > 1) {
        echo.expected = std::ssize(echo.servers);
    }
    for (const std::string& server : echo.servers) {
        if (stream.vlan) {
            needInterface(section, "server", plan.device(server));
        }
    }
}

void readReceiver(const Section& section, const Plan& plan, StreamPlan& stream) {
    stream.receiver = section.word("receiver", deviceNames(plan));
    stream.receiverHardwareTimestamps =
        section.word("receiver_stamps", wordsFor("test.receiver_stamps")) == "hardware";
    if (stream.receiver && (stream.ethernet || stream.receiverHardwareTimestamps)) {
        needInterface(section, "receiver", plan.device(*stream.receiver));
    }
}

void readFrames(const Section& section, StreamPlan& stream) {
    stream.address = section.need("address", section.text("address", addressShape));
    stream.ethernet = std::regex_match(stream.address, std::regex(macPattern));
    stream.payloadBytes =
        section.integer("payload", StreamPlan::leastPayload, StreamPlan::mostPayload).value_or(64);
    stream.priority = section.integer("priority", 0, 15).value_or(0);
    stream.vlan = section.integer("vlan", 0, 4094);
    stream.pcp = section.integer("pcp", 0, 7);
    stream.dscp = section.integer("dscp", 0, 63);
    const Nanos margin = section.duration("margin", 0, nanosPerSecond).value_or(400'000);
    if (section.flag("launch_time").value_or(false)) {
        stream.margin = margin;
    }
    stream.offset = section.duration("offset", 0, nanosPerSecond).value_or(0);
    stream.timestamps = section.word("stamps", wordsFor("test.stamps")).value_or("software");

    if (!stream.ethernet &&
        std::stoi(stream.address.substr(stream.address.rfind(':') + 1)) > 65535) {
        section.fail("address", "has a port above 65535");
    }
    if (static_cast<double>(stream.offset) >= stream.periodNs) {
        section.fail("offset", "is a place within the cycle, so it must be less than the period");
    }
    if (stream.pcp && !stream.vlan) {
        section.fail("pcp", "is part of the VLAN tag, and needs a vlan");
    }
    if (stream.dscp && stream.ethernet) {
        section.fail("dscp", "is part of the IP header, and these frames are raw Ethernet");
    }
}

StreamPlan readStream(const Section& section, const Section& sweep, const Plan& plan,
                      const TestKind& kind) {
    // The two words mean the same, so that a configuration can change the kind of test alone.
    const bool client = kind.awaitsReplies ? section.has("client") || !section.has("sender")
                                           : section.has("client") && !section.has("sender");
    const char* who = client ? "client" : "sender";
    const std::vector<double> swept = sweep.periods("period");
    StreamPlan stream{.sender = section.need(who, section.word(who, deviceNames(plan))),
                      .periodNs = swept.empty() ? section.need("period", section.period("period"))
                                                : std::ranges::min(swept),
                      .warmUp = section.duration("warm_up", 0, day).value_or(0),
                      .fifo = section.integer("fifo", 1, 99),
                      .cpu = section.integer("cpu", 0, 1023),
                      .lockMemory = section.flag("lock_memory").value_or(false)};
    if (section.oneOf("count", "duration") == "count") {
        stream.count = section.need("count", section.integer("count", 1, StreamPlan::mostCycles));
    } else {
        stream.duration = section.duration("duration", 1000, day);
    }
    if (!kind.sendsFrames) {
        return stream;
    }
    readFrames(section, stream);
    (kind.awaitsReplies ? readEcho : readReceiver)(section, plan, stream);
    if (stream.ethernet || stream.vlan || stream.margin || stream.timestamps == "hardware") {
        needInterface(section, who, plan.device(stream.sender));
    }
    return stream;
}

} // namespace

void readTest(const Section& whole, const Plan& plan, Cell& cell) {
    const Section test = whole.table("test");
    // First, because another kind of test would have other keys.
    const std::optional<std::string> kind = test.word("kind", wordsFor("test.kind"));
    test.allow(keysOf("test"));
    cell.kind = testKind(test.need("kind", kind));
    if (cell.kind.observes) {
        cell.observe = readObserve(whole, plan);
        return;
    }
    std::vector<std::string_view> streamKeys = keysOf("test");
    std::erase(streamKeys, "kind");

    const Section streams = whole.table("streams");
    if (streams.keys().size() > Plan::mostStreams) {
        whole.fail("streams", fmt::format("passes the maximum of {}", Plan::mostStreams));
    }
    const Section sweep = whole.table("sweep");
    for (const std::string& name : streams.keys()) {
        if (const Section own = streams.table(name); own.exists()) {
            own.allow(streamKeys);
            cell.streams.push_back(readStream(test.under(own), sweep, plan, cell.kind));
            cell.streams.back().name = name;
        }
    }
    if (cell.streams.empty()) {
        cell.streams.push_back(readStream(test, sweep, plan, cell.kind));
    }
}

} // namespace takt::lab
