#pragma once

#include "core/lab/device/device.h"
#include "core/lab/plan/tuning.h"

namespace takt::lab {

/// In bit/s: the one that the tuning sets, or else the interface's own. Empty if it tells none.
std::optional<std::int64_t> linkRateOf(Device& device, const Tuning& tuning);

/// With the four numbers of each cbs that is given as a bandwidth. An earlier queue is taken to
/// have the higher priority.
std::vector<QueueQdisc> withCredits(std::vector<QueueQdisc> queues, std::int64_t linkRate);

} // namespace takt::lab
