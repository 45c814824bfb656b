// From nothing to a running guard, in one ssh session.
#pragma once

#include "core/lab/device/process.h"
#include "core/lab/plan/plan.h"
#include "core/model/progress.h"

#include <filesystem>
#include <memory>

namespace takt::lab {

/// Why a device's guard must run as root.
struct Privilege {
    /// Such as "qdiscs" or "launch times". Empty if nothing needs it.
    std::string neededFor;
    /// SCHED_FIFO needs root only above the user's own limit.
    std::int64_t fifoPriority = 0;
    /// Root is taken if it is to be had, and not missed otherwise.
    bool ifAvailable = false;
};

struct Login {
    std::unique_ptr<Process> process;
    /// What the guard has already said, after its magic.
    std::string output;
    bool root = false;
    /// The addresses of the ssh connection, as the device sees them; empty without ssh.
    std::string clientAddress;
    std::string serverAddress;
};

/// Uploads the probe that suits the device's CPU to a private folder, checks it there, and starts
/// its guard. The folder goes when the guard ends. `programs` is the folder of takt itself.
/// Throws SystemError, saying what to do.
Login logIn(const DevicePlan& device, const Privilege& privilege,
            const std::filesystem::path& programs, const Progress& progress);

} // namespace takt::lab
