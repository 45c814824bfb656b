#include "core/lab/run/shaper_obstacles.h"

#include "core/analysis/cycles/gated_frames.h"
#include "core/model/units.h"
#include "core/network/captured_frames.h"

#include <fmt/core.h>

namespace takt::lab {
namespace {

/// An Announce or a Follow_Up of gPTP, or any message over IPv6.
constexpr std::int64_t ptpFrameBytes = 130;
/// Far more than PTP sends.
constexpr double ptpBitsPerSecond = 100'000;

class ShaperCheck {
public:
    ShaperCheck(const Cell& cell, const std::string& device, const Tuning& tuning,
                std::optional<std::int64_t> linkRate)
        : tuning_(tuning), linkRate_(linkRate) {
        for (const StreamPlan& each : cell.streams) {
            if (cell.kind.sendsFrames && each.leaves(device)) {
                streams_.push_back(&each);
            }
        }
    }

    void checkStreams(Obstacles& obstacles) const {
        for (const StreamPlan* each : streams_) {
            if (const std::optional<std::string> fault =
                    whyNotThroughGate(each->priority, each->frameBytes())) {
                obstacles.push_back(fmt::format("the frames of {} cannot leave: {}. Lengthen the "
                                                "window, or shorten the frames.",
                                                each->name.empty() ? "the test" : each->name,
                                                *fault));
            }
        }
        if (linkRate_ && reserved() > static_cast<double>(*linkRate_)) {
            obstacles.push_back(fmt::format("cbs reserves {} of a link of {}. Lower its bandwidth.",
                                            formatBitRate(reserved()),
                                            formatBitRate(static_cast<double>(*linkRate_))));
        }
    }

    std::optional<std::string> whyPtpStarves(const PtpNeeds& ptp) const {
        if (std::optional<std::string> fault = whyNotThroughGate(ptp.priority, ptpFrameBytes)) {
            return fault;
        }
        if (const Nanos closed =
                hasGates() ? tuning_.root->gateOf(ptp.priority).longestClosure() : 0;
            closed >= ptp.patience) {
            return fmt::format(
                "its gate is closed for {} at a time, and ptp4l waits only {} for a send timestamp",
                formatDuration(static_cast<double>(closed)),
                formatDuration(static_cast<double>(ptp.patience)));
        }
        const QueueQdisc* own = qdiscOf(ptp.priority);
        if (own == nullptr) {
            return linkRate_ && reserved() + ptpBitsPerSecond > static_cast<double>(*linkRate_)
                       ? std::optional<std::string>("cbs reserves the whole link for other classes")
                       : std::nullopt;
        }
        if (std::holds_alternative<Etf>(own->settings)) {
            return "its queue has etf, which drops frames that have no launch time";
        }
        const auto* cbs = std::get_if<Cbs>(&own->settings);
        const auto rate =
            static_cast<double>(cbs != nullptr ? 1000 * cbs->idleSlopeKbit
                                               : std::get<Tbf>(own->settings).bitsPerSecond);
        double needed = ptpBitsPerSecond;
        for (const StreamPlan* each : streams_) {
            needed +=
                qdiscOf(each->priority) == own
                    ? 8e9 * static_cast<double>(bytesOnWire(each->frameBytes())) / each->periodNs
                    : 0;
        }
        return rate < needed
                   ? std::optional(fmt::format(
                         "its queue's {} passes {}, and with the streams there it needs {}",
                         cbs != nullptr ? "cbs" : "tbf", formatBitRate(rate),
                         formatBitRate(needed)))
                   : std::nullopt;
    }

private:
    bool hasGates() const { return tuning_.root && !tuning_.root->schedule.empty(); }

    std::optional<std::string> whyNotThroughGate(std::int64_t priority,
                                                 std::int64_t frameBytes) const {
        if (!hasGates()) {
            return std::nullopt;
        }
        const GateWindows gate = tuning_.root->gateOf(priority);
        const int own = tuning_.root->classOf(priority);
        if (gate.windows().empty()) {
            return fmt::format("the gate of class {} never opens", own);
        }
        const double needed = linkRate_ ? 8e9 * static_cast<double>(bytesOfFrame(frameBytes)) /
                                              static_cast<double>(*linkRate_)
                                        : 0;
        if (gate.neverCloses() || needed <= static_cast<double>(gate.longest())) {
            return std::nullopt;
        }
        return fmt::format(
            "the longest window of class {} is {}, and a frame of {} bytes takes {} at {}", own,
            formatDuration(static_cast<double>(gate.longest())), frameBytes + 4,
            formatDuration(needed), formatBitRate(static_cast<double>(*linkRate_)));
    }

    /// Null unless every frame of that priority passes one.
    const QueueQdisc* qdiscOf(std::int64_t priority) const {
        const QueueRange range =
            tuning_.root ? tuning_.root->queuesOfClass.at(
                               static_cast<std::size_t>(tuning_.root->classOf(priority)))
                         : QueueRange();
        const auto found = std::ranges::find_if(tuning_.queues, [&](const QueueQdisc& each) {
            return range.count == 1 && each.queue.value_or(0) == range.first;
        });
        return found != tuning_.queues.end() ? &*found : nullptr;
    }

    double reserved() const {
        double sum = 0;
        for (const QueueQdisc& each : tuning_.queues) {
            const auto* cbs = std::get_if<Cbs>(&each.settings);
            sum += cbs != nullptr ? 1000 * static_cast<double>(cbs->idleSlopeKbit) : 0;
        }
        return sum;
    }

    const Tuning& tuning_;
    std::optional<std::int64_t> linkRate_;
    std::vector<const StreamPlan*> streams_;
};

} // namespace

Obstacles shaperObstacles(const Cell& cell, const std::string& device, const Tuning& tuning,
                          std::optional<std::int64_t> linkRate,
                          const std::optional<PtpNeeds>& ptp) {
    const ShaperCheck check(cell, device, tuning, linkRate);
    Obstacles obstacles;
    check.checkStreams(obstacles);
    if (const std::optional<std::string> why = ptp ? check.whyPtpStarves(*ptp) : std::nullopt) {
        obstacles.push_back(fmt::format(
            "PTP, which has priority {}, would starve: {}. Give it a class that is open often and "
            "has no shaper, or another socket_priority in ptp4l's configuration.",
            ptp->priority, *why));
    }
    return obstacles;
}

} // namespace takt::lab
