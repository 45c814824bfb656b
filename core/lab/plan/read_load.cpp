#include "core/lab/device/command.h"
#include "core/lab/plan/readers.h"

namespace takt::lab {
namespace {

constexpr Shape hostAddress{R"((\d{1,3}\.){3}\d{1,3}|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*)",
                            R"(a numeric address without a port, such as "192.0.2.3")"};
// Not iperf3's own 5201, on which its daemon may be listening.
constexpr std::int64_t firstPort = 5301;

IperfPlan readIperf(const Section& section, const Section& sweep, const Plan& plan,
                    std::int64_t usualPort) {
    section.allow(keysOf("loads.iperf3"));
    IperfPlan iperf{.from = section.need("from", section.word("from", deviceNames(plan))),
                    .to = section.need("to", section.word("to", deviceNames(plan))),
                    .address = section.need("address", section.text("address", hostAddress)),
                    .port = section.integer("port", 1, 65'535).value_or(usualPort),
                    .tcp = section.word("protocol", wordsFor("loads.iperf3.protocol")) == "tcp",
                    .bitsPerSecond = section.bitRate("rate"),
                    .payloadBytes = section.integer("payload", 16, 65'000),
                    .dscp = section.integer("dscp", 0, 63)};
    if (!iperf.tcp && !iperf.bitsPerSecond && !sweep.has("rate")) {
        section.fail("rate", R"(is missing, and UDP needs one: rate = "100Mbit")");
    }
    return iperf;
}

} // namespace

LoadPlan readLoad(const Section& whole, const Plan& plan) {
    LoadPlan load;
    for (const char* program : {"stress", "stress-ng"}) {
        for (const Section& section : whole.tables(program)) {
            section.allow(keysOf(std::string("loads.") + program));
            const Words options = wordsOf(section.need("options", section.text("options")));
            const std::vector<std::string> devices = section.words("on", deviceNames(plan));
            if (devices.empty()) {
                section.fail("on", "is missing. It names a device, or a list of them");
            }
            for (const std::string& device : devices) {
                load.stress.push_back({program, device, options});
            }
        }
    }
    for (const Section& section : whole.tables("iperf3")) {
        load.iperf.push_back(
            readIperf(section, whole.table("sweep"), plan, firstPort + std::ssize(load.iperf)));
    }
    return load;
}

} // namespace takt::lab
