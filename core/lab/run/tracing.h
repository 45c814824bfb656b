#pragma once

#include "core/import/spikes/trace_layout.h"
#include "core/lab/tuning/tuner.h"

namespace takt::lab {

/// Says, with the remedy, if the device does not have tracefs mounted.
std::optional<std::string> lackOfTracefs(Device& device);

/// A tracefs instance for one of the cell's traced devices, so that nobody else's is touched.
std::string traceFolder(const Cell& cell, std::size_t index);

void startTrace(Tuner& tuner, const std::string& folder);

/// It is read once for each connection to a device.
std::shared_ptr<const TraceLayout> traceLayoutOf(Device& device);

} // namespace takt::lab
