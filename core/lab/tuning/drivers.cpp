#include "core/lab/tuning/drivers.h"

#include <algorithm>
#include <climits>

namespace takt::lab {
namespace {

constexpr int anyQueue = INT_MAX;

const std::vector<Driver>& drivers() {
    static const std::vector<Driver> all{
        {.names = {"igb"},
         .launchQueues = QueueSpan{0, 1},
         .cbsQueues = QueueSpan{0, 1},
         .ignoresSeconds = true,
         .launchStep = 32,
         .launchHoldsCbsQueue = true,
         .offloadResets = true,
         .resetSetsClock = true,
         .oneTimestampBefore = INT_MAX},
        {.names = {"igc"},
         .launchQueues = QueueSpan{0, anyQueue},
         .cbsQueues = QueueSpan{0, 1},
         .gates = true,
         .ignoresSeconds = true,
         .offloadResets = true,
         .oneTimestampBefore = 606,
         .oneWindowEach = true,
         .gatesAdvice = "An i225 also refuses a base_time that is still to come."},
        {.names = {"st_gmac", "st_xgmac"},
         .launchQueues = QueueSpan{1, anyQueue},
         .cbsQueues = QueueSpan{1, anyQueue},
         .gates = true,
         .segmentsOnQueue0 = true,
         .roundsCoalescing = true,
         .queueInterrupts = {":tx-", ":rx-"}},
        {.names = {"am65-cpsw-nuss"},
         .gates = true,
         .queueInterrupts = {"-tx", "-rx"},
         .gatesAdvice = "This driver needs `ethtool --set-priv-flags INTERFACE p0-rx-ptype-rrobin "
                        "off` while its ports are down: do that in commands, with first = true.",
         .queuesAdvice = "This driver takes `ethtool -L INTERFACE tx COUNT` only while its ports "
                         "are down: do that in commands, with first = true."},
        {.names = {"fec", "cpsw", "cpsw-switch"}},
    };
    return all;
}

bool isOffloaded(const QueueQdisc& qdisc) {
    const auto* etf = std::get_if<Etf>(&qdisc.settings);
    const auto* cbs = std::get_if<Cbs>(&qdisc.settings);
    return (etf != nullptr && etf->offload) || (cbs != nullptr && cbs->offload);
}

} // namespace

const Driver& driverNamed(const std::string& name) {
    static const Driver unknown;
    const auto found = std::ranges::find_if(
        drivers(), [&](const Driver& each) { return std::ranges::count(each.names, name) > 0; });
    return found != drivers().end() ? *found : unknown;
}

NicFacts NicFacts::read(Device& device, const std::string& interface) {
    NicFacts facts{.said = device.clocks(interface)};
    facts.driver = &driverNamed(facts.value("driver"));
    return facts;
}

Tuning fitted(Tuning tuning, const Driver& driver) {
    if (!tuning.root || !tuning.root->autoQueues) {
        return tuning;
    }
    // In every configuration alike, so that they differ only in what the plan says.
    const int first = driver.launchQueues.value_or(QueueSpan{}).first;
    for (QueueRange& range : tuning.root->queuesOfClass) {
        range.first += first;
    }
    for (QueueQdisc& qdisc : tuning.queues) {
        qdisc.queue = qdisc.queue.value() + first;
    }
    for (Irq& irq : tuning.irqs) {
        irq.queue = irq.queue ? std::optional(*irq.queue + first) : std::nullopt;
    }
    tuning.root->autoQueues = false;
    return tuning;
}

bool offloadsLaunchTime(const Tuning& tuning) {
    return std::ranges::any_of(tuning.queues, [](const QueueQdisc& each) {
        return std::holds_alternative<Etf>(each.settings) && isOffloaded(each);
    });
}

bool offloadsTime(const Tuning& tuning) {
    return (tuning.root && tuning.root->offload) || offloadsLaunchTime(tuning);
}

bool offloadsAnything(const Tuning& tuning) {
    return offloadsTime(tuning) || std::ranges::any_of(tuning.queues, isOffloaded);
}

} // namespace takt::lab
