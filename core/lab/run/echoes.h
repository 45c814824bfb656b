#pragma once

#include "core/lab/run/running_probe.h"
#include "core/lab/run/setup.h"

#include <deque>

namespace takt::lab {

/// Our echo servers for a cell's round trips. Every function but `conclude` may throw SystemError.
class Echoes {
public:
    /// Starts them.
    Echoes(Bench& bench, const Cell& cell, const Setup& setup);

    /// Throws if one has ended unasked.
    void poll();
    bool ready() const;
    /// Stores their settings as read back.
    void describe(Run& run) const;
    void stop();
    bool running() const;
    void conclude(Run& run) const;

private:
    struct Echo {
        std::string address;
        /// Starts its set-up entries.
        std::string key;
        RunningProbe probe;
    };

    std::deque<Echo> echoes_;
    bool stopped_ = false;
};

} // namespace takt::lab
