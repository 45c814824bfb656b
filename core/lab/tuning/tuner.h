#pragma once

#include "core/lab/device/device.h"
#include "core/model/notice.h"

#include <functional>

namespace takt::lab {

/// A setting that is read back before and after a run, and stored with it.
struct Expectation {
    std::string name;
    std::function<std::string()> read;
    /// What the reading must be. Without it, the reading is only stored.
    std::optional<std::string> wanted;
    /// Whether a reading is what was wanted, if equal text is not the test.
    std::function<bool(const std::string&)> holds;
    /// For one that only traffic puts in force: it is read after the run alone, and this is the
    /// warning if it does not hold.
    std::string lateWarning;
    /// `wanted` is how it was found, and not what the plan asks for.
    bool onlyWatched = false;
};

/// Makes one cell's changes to one device, each with its undo step noted first.
class Tuner {
public:
    /// In a dry run the device is only read.
    Tuner(Device& device, bool dryRun) : device_(device), dryRun_(dryRun) {}

    Device& device() const { return device_; }
    /// The plan has been checked for having one wherever this is needed.
    std::string interface() const { return device_.plan().interface.value_or(""); }
    std::string sysfs(const std::string& file) const;
    bool dryRun() const { return dryRun_; }

    /// For a command that either works or changes nothing. `advise` may add to a failure's words.
    void change(const Command& apply, const std::optional<Command>& undo,
                const std::function<std::string(const std::string&)>& advise = {});
    void undoLater(const Command& undo);
    /// For one that may fail half-way, or take long. Its failure is the caller's to tell.
    CommandResult runOwn(const Command& command, const Progress& progress);
    /// Until the undoing. Empty in a dry run.
    std::optional<RequestId> keepRunning(const Command& command);
    /// Writes a kernel setting that reads as it was written.
    void write(const std::string& name, const std::string& path, const std::string& value);

    void expect(Expectation expectation) { expected_.push_back(std::move(expectation)); }
    /// Throws unless every setting is in force.
    void readBefore(Settings& settings) const;
    /// Returns a message for each that no longer is.
    std::vector<std::string> readAfter(Settings& settings, Notices& notices) const;

    /// What was run, or in a dry run would be, and the undo steps in the order of running them.
    const std::vector<std::string>& changes() const { return changes_; }
    const std::vector<std::string>& undoSteps() const { return undoSteps_; }

private:
    Device& device_;
    bool dryRun_;
    std::vector<Expectation> expected_;
    std::vector<std::string> changes_;
    std::vector<std::string> undoSteps_;
};

} // namespace takt::lab
