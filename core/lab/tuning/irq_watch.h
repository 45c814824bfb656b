#pragma once

#include "core/lab/device/proc_files.h"
#include "core/lab/tuning/drivers.h"

namespace takt::lab {

/// Those of the device's interface, with their counts so far.
std::vector<Interrupt> interruptsOf(Device& device);

/// Whether the interrupts that a plan pins are those that carry its frames.
class IrqWatch {
public:
    /// Just before the run. `pinned` has their numbers.
    IrqWatch(Device& device, std::set<std::string> pinned);

    /// With `quiet`, no load was on the network, so whatever else fired in step was ours.
    void readAfter(Run& run, std::int64_t cycles, bool quiet) const;

private:
    Device* device_;
    std::set<std::string> pinned_;
    std::vector<Interrupt> before_;
};

} // namespace takt::lab
