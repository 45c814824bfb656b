#pragma once

#include "core/lab/device/device.h"
#include "core/lab/run/listener.h"

namespace takt::lab {

/// A plan's devices, reached and checked before anything is changed on any of them.
class Bench {
public:
    /// With `readOnly`, root is asked for only to enter a namespace. Throws SystemError.
    Bench(const Plan& plan, bool readOnly, const std::filesystem::path& programs,
          const Listener& listener, const Progress& progress);

    /// With no device yet, for one who wants to see each fail or answer by itself.
    explicit Bench(const Plan& plan) : plan_(plan) {}

    std::vector<DevicePlan> devicesInUse() const;
    /// Checks nothing. Throws SystemError.
    Device& connect(const DevicePlan& device, bool readOnly, const std::filesystem::path& programs,
                    const Listener& listener, const Progress& progress);

    const Plan& plan() const { return plan_; }
    Device& device(const std::string& name) { return devices_.at(name); }
    std::map<std::string, Device>& devices() { return devices_; }

    /// Puts every device back. Returns a message for whatever could not be.
    std::vector<std::string> undo();
    /// Every device still answers.
    bool reachable();
    /// The far ends of the ssh connections that run through this device.
    Words sshPeersOf(const Device& device) const;

private:
    const Plan& plan_;
    std::map<std::string, Device> devices_;
};

bool capturesOn(const Plan& plan, const std::string& device);
/// What to type to undo what a run of that plan left there.
std::string restoreCommand(const DevicePlan& device, const std::string& planSource);

struct Restored {
    /// How many were run, by device.
    std::map<std::string, int> steps;
    /// The same, as a sentence for each.
    std::vector<std::string> words;
    std::vector<std::string> problems;
};

/// Runs the undo steps that an interrupted run left. One that fails is a problem, and is then given
/// up, so that the device can be used again.
Restored restore(const std::vector<DevicePlan>& devices, const std::filesystem::path& programs,
                 const Progress& progress = {});

} // namespace takt::lab
