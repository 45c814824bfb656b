#include "core/lab/tuning/credit.h"

#include "core/model/units.h"

#include <algorithm>
#include <cmath>

namespace takt::lab {
namespace {

/// The preamble and the gap.
constexpr double bytesAroundFrame = 20;
constexpr double largestOtherFrame = 1522 + bytesAroundFrame;

} // namespace

std::optional<std::int64_t> linkRateOf(Device& device, const Tuning& tuning) {
    const std::optional<std::int64_t> megabits =
        tuning.nic.speedMbit
            ? tuning.nic.speedMbit
            : leadingNumber(
                  device.read("/sys/class/net/" + device.plan().interface.value_or("") + "/speed")
                      .value_or(""));
    return megabits > 0 && megabits <= 1'000'000 ? std::optional(*megabits * 1'000'000)
                                                 : std::nullopt;
}

std::vector<QueueQdisc> withCredits(std::vector<QueueQdisc> queues, std::int64_t linkRate) {
    const auto rate = static_cast<double>(linkRate) / 1000;
    for (QueueQdisc& each : queues) {
        auto* own = std::get_if<Cbs>(&each.settings);
        if (own == nullptr || !own->frameBytes) {
            continue;
        }
        // It may wait for one other frame, for what the higher classes save up meanwhile, and for
        // a last frame of each.
        double left = rate;
        double higherFrames = 0;
        for (const QueueQdisc& other : queues) {
            if (const auto* higher = std::get_if<Cbs>(&other.settings);
                higher != nullptr && other.queue < each.queue) {
                left -= static_cast<double>(higher->idleSlopeKbit);
                higherFrames +=
                    static_cast<double>(higher->frameBytes.value_or(1522)) + bytesAroundFrame;
            }
        }
        const auto idle = static_cast<double>(own->idleSlopeKbit);
        own->sendSlopeKbit = own->idleSlopeKbit - linkRate / 1000;
        own->highCreditBytes = std::llround(
            std::ceil(idle * (largestOtherFrame / std::max(left, idle) + higherFrames / rate)));
        own->lowCreditBytes = std::llround(std::floor(
            (static_cast<double>(*own->frameBytes) + bytesAroundFrame) * (idle - rate) / rate));
    }
    return queues;
}

} // namespace takt::lab
