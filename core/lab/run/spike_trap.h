#pragma once

#include "core/lab/tuning/tuner.h"

namespace takt::lab {

/// Throws SystemError, with the remedy, unless the device has tracefs mounted.
std::optional<std::string> lackOfTracefs(Device& device);

/// Starts a trace for one of a cell's streams, in an instance of its own, so that nobody else's is
/// touched.
void startTrace(Tuner& tuner, const Cell& cell, const StreamPlan& stream);

/// The probe's options for it; none if the cell is not traced.
Words traceArguments(const Cell& cell, const StreamPlan& stream);

/// Fetches the trace each time that a stream's probe has stopped it, and starts it again.
class SpikeTrap {
public:
    SpikeTrap(Device& device, const Cell& cell, const StreamPlan& stream);

    /// `said` is what the probe has printed since. Returns any spike that has been read.
    std::optional<Spike> poll(const std::string& said);
    bool fetching() const { return request_.has_value(); }

private:
    Device* device_;
    std::string folder_;
    const StreamPlan* stream_;
    std::string unread_;
    std::optional<RequestId> request_;
    std::string trace_;
};

} // namespace takt::lab
