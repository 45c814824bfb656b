#pragma once

#include "core/lab/device/command.h"
#include "core/lab/plan/plan.h"

namespace takt::lab {

/// The options of `takt-probe send`, `round-trip` or `wakeup` for a stream. It records to standard
/// output, and waits for its start.
Words senderArguments(const Cell& cell, const StreamPlan& stream, const DevicePlan& device);
Words echoArguments(const StreamPlan& stream, const DevicePlan& device);
Words receiverArguments(const StreamPlan& stream, const DevicePlan& device);

/// When the sender's taprio lets the stream pass, if it has one.
std::optional<Gate> gateOf(const Cell& cell, const StreamPlan& stream);

} // namespace takt::lab
