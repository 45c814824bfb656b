#pragma once

#include "core/model/run.h"

namespace takt {

/// Its settings, and its provenance and place in its plan as if they were settings, by name.
std::map<std::string, Setting> wholeSetup(const Run& run);

/// What the doctor would have warned of, on the devices as they were before the run's tuning. It is
/// stored among the settings, and is no part of the set-up.
void addDeviceWarning(Run& run, const std::string& device, const std::string& words);
std::vector<std::string> deviceWarnings(const Run& run);

/// A run's set-up without what differs between any two runs, such as the time of starting.
class ComparableSetup {
public:
    explicit ComparableSetup(const Run& run);

    const std::map<std::string, Setting>& settings() const { return settings_; }
    /// Empty if the run has no such setting.
    std::optional<std::string> text(const std::string& name) const;
    /// What it is compared by. Empty if that is not known, as of some commands of older runs.
    std::optional<std::string> token(const std::string& name) const;

private:
    std::map<std::string, Setting> settings_;
};

/// "client.kernel became 6.6.1"
std::vector<std::string> settingsChanged(const Run& before, const Run& after);

} // namespace takt
