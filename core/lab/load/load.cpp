#include "core/lab/load/load.h"

#include "core/lab/load/iperf.h"
#include "core/lab/load/stress.h"

#include <fmt/core.h>

namespace takt::lab {

Loads startLoads(Bench& bench, const LoadPlan& plan) {
    std::map<std::string, int> taken;
    const auto key = [&](const std::string& name) {
        const int number = ++taken[name];
        return number > 1 ? fmt::format("load.{}.{}", name, number) : "load." + name;
    };
    Loads loads;
    for (const IperfPlan& iperf : plan.iperf) {
        loads.push_back(startIperf(bench, iperf, key("iperf3")));
    }
    for (const StressPlan& stress : plan.stress) {
        loads.push_back(startStress(bench.device(stress.device), stress,
                                    key(stress.program + "." + stress.device)));
    }
    return loads;
}

std::vector<Words> loadCommands(const LoadPlan& plan, const std::string& device) {
    std::vector<Words> commands;
    for (const IperfPlan& iperf : plan.iperf) {
        if (iperf.to == device) {
            commands.push_back(iperfReceiver(iperf));
        }
        if (iperf.from == device) {
            commands.push_back(iperfSender(iperf));
        }
    }
    for (const StressPlan& stress : plan.stress) {
        if (stress.device == device) {
            commands.push_back(stressCommand(stress));
        }
    }
    return commands;
}

} // namespace takt::lab
