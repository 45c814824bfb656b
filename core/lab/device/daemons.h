// The programs of a device's own that steer its clocks or manage its links.
#pragma once

#include "core/lab/device/device.h"

namespace takt::lab {

struct Daemon {
    enum class Kind { ptp, ntp, network };

    Kind kind = Kind::ptp;
    /// As the kernel has it, cut to 15 letters.
    std::string name;
    std::string pid;
    bool stopped = false;
    /// The numbers of the NIC clocks that it has open. Unknown without root.
    std::optional<Words> clocks;
    /// The interface is on its command line.
    bool namesInterface = false;

    /// "ptp4l (process 312)"
    std::string title() const { return name + " (process " + pid + ")"; }
    bool uses(const std::string& clock) const;
    bool maySteerSystem() const;
};

std::vector<Daemon> daemonsOf(Device& device, const std::string& interface);

/// Sends the signal, such as STOP, if the process is still that program.
Command signalTo(const std::string& name, const std::string& pid, const char* signal);

} // namespace takt::lab
