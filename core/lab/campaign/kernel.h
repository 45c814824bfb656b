#pragma once

#include "core/lab/run/bench.h"

namespace takt::lab {

/// A device that does not run the kernel that a cell requires.
struct WrongKernel {
    std::string device;
    KernelRule rule;
    /// `uname -r -v`
    std::string running;
    std::string bootId;

    /// "client runs 6.1.0-amd64, and needs a PREEMPT_RT kernel"
    std::string words() const;
};

/// `uname` is the output of `uname -r -v`.
bool satisfies(const std::string& uname, const KernelRule& rule);
std::vector<WrongKernel> wrongKernels(Bench& bench, const Cell& cell);

/// Saves a reboot. The order stays if the user is asked for anything, as one request may build on
/// another.
void putBootedFirst(Bench& bench, std::vector<Cell>& cells);

/// Runs the reboot commands of those that have one. Throws SystemError if one fails.
void startReboots(Bench& bench, const std::vector<WrongKernel>& wrong, const Listener& listener,
                  const Progress& progress);
/// Until the device answers with the right kernel. Nothing else may be connected to it. Throws
/// SystemError if it has booted another, or the rule's time is up.
void awaitKernel(const DevicePlan& device, const WrongKernel& wrong,
                 const std::filesystem::path& programs, const Listener& listener,
                 const Progress& progress);

} // namespace takt::lab
