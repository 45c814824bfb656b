#pragma once

#include "core/lab/run/setup.h"

namespace takt::lab {

/// The user's own program, under the device's guard.
class ObservedProgram {
public:
    /// Starts it.
    ObservedProgram(Device& device, const ObservePlan& plan, const Setup& setup);

    void poll();
    void stop();
    bool ended() const { return status_.has_value(); }
    bool endedByItself() const { return ended() && !stopped_; }

    /// The end of its standard error. It may hold secrets, so no run keeps it.
    std::string lastWords() const { return squeezed(errors_); }
    /// Notes in the run how it ended, if that matters.
    void conclude(Run& run) const;

private:
    Device& device_;
    const ObservePlan& plan_;
    RequestId child_;
    std::string errors_;
    std::optional<int> status_;
    std::optional<Clock::time_point> stopped_;
};

} // namespace takt::lab
