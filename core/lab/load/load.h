#pragma once

#include "core/lab/run/bench.h"

namespace takt::lab {

/// One program that keeps the devices busy. It starts when it is made, and the bench's undoing
/// ends it. Every function may throw SystemError.
class Load {
public:
    virtual ~Load() = default;

    /// Takes what it has said. Throws if it has ended, or does not get going.
    virtual void poll() = 0;
    /// It is really loading the devices.
    virtual bool running() const = 0;
    /// These two enclose the measurement. `end` stores what was achieved between them.
    virtual void begin(RunData& data) = 0;
    virtual void end(Run& run) = 0;
};

using Loads = std::vector<std::unique_ptr<Load>>;

Loads startLoads(Bench& bench, const LoadPlan& plan);
/// What that would run on a device.
std::vector<Words> loadCommands(const LoadPlan& plan, const std::string& device);

} // namespace takt::lab
