#include "core/lab/run/counters.h"

#include "core/import/scanning.h"

#include <fmt/core.h>

namespace takt::lab {

Counters::Counters(Device& device, Nanos every)
    : process_(device, device.probe(
                           Words{"counters", "--every", fmt::format("{}ns", every)} +
                           (device.plan().interface ? Words{"--interface", *device.plan().interface}
                                                    : Words{}))),
      track_(std::make_shared<GrowingTrack>(TrackInfo{
          .name = device.name() + " counters",
          .clock = "tai",
          .columns = {"time", "irqs", "softirqs", "frames", "qdisc_drops", "nic_drops", "seen"},
          .log = DeviceLog{device.name()}})) {}

void Counters::poll() {
    for (const std::string& line : process_.poll()) {
        std::vector<std::int64_t> row;
        for (const std::string& column : track_->info().columns) {
            const std::optional<std::int64_t> total = numberAfter(" " + line, " " + column + "=");
            row.push_back(total >= 0 ? *total : missing);
        }
        row.back() = timeNow();
        if (row.front() != missing) {
            track_->append(row);
        }
    }
}

} // namespace takt::lab
