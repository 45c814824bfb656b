#pragma once

#include "core/lab/device/guard_link.h"

namespace takt {
class TraceLayout;
} // namespace takt

namespace takt::lab {

/// A device whose guard is running. When this goes, the guard undoes whatever is left.
/// Failures are SystemErrors that start with the device's name.
class Device {
public:
    Device(DevicePlan plan, const Privilege& privilege, const std::filesystem::path& programs,
           const Progress& progress);

    /// Another of the plan's names for the same machine and namespace, which has only one guard.
    Device(DevicePlan plan, const Device& same) : Device(same) { plan_ = std::move(plan); }

    const DevicePlan& plan() const { return plan_; }
    const std::string& name() const { return plan_.name; }
    bool isRoot() const { return root_; }
    /// Steps that an earlier guard was killed before undoing, or failed at.
    int leftoverSteps() const { return leftoverSteps_; }
    /// The ssh connection's ends, as the device sees them. Empty without ssh.
    const std::string& clientAddress() const { return clientAddress_; }
    const std::string& serverAddress() const { return serverAddress_; }

    /// The command line of the uploaded probe.
    Words probe(const Words& arguments) const { return Words{probePath_} + arguments; }
    /// The same, by the name under which any later guard finds its own, as an undo step needs.
    static Command probeCommand(const Words& arguments) { return Words{"takt-probe"} + arguments; }

    /// Whatever its status.
    CommandResult attempt(const Words& words);
    /// Its output. Throws unless its status is 0.
    std::string run(const Words& words);
    /// Without the white space around it; empty if it cannot be read.
    std::optional<std::string> read(const std::string& path);
    /// What `takt-probe clocks` says, of this interface too.
    KeyValues clocks(const std::optional<std::string>& interface);
    /// One of its numbers. Throws if it is not there.
    std::int64_t wholeValue(const KeyValues& said, const std::string& key) const;
    /// A sentence for each that is missing, which names its package.
    std::vector<std::string> missingTools(const Words& programs);

    void remember(const Words& undoStep);
    void forgetLastStep();
    /// Stops every child and runs the undo steps. Returns a line for each that failed.
    std::vector<std::string> undo();

    GuardLink& link() { return *link_; }
    /// How long an ordinary command may take before the device is given up.
    Clock::duration patience() const;

    [[noreturn]] void fail(const std::string& what) const;
    /// "`tc ...` failed: its words."
    static std::string describeFailure(const Command& command, const CommandResult& result);

    /// See traceLayoutOf.
    std::shared_ptr<const TraceLayout> traceLayout;
    /// See warningsOf.
    std::optional<std::vector<std::string>> warnings;

private:
    DevicePlan plan_;
    bool root_ = false;
    std::string clientAddress_;
    std::string serverAddress_;
    std::shared_ptr<GuardLink> link_;
    std::string probePath_;
    int leftoverSteps_ = 0;
};

} // namespace takt::lab
