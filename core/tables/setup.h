// How runs were made, as read back from their devices.
#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

struct SetupEntry {
    std::string key;
    std::optional<std::string> asked;
    /// Before the run; or after it, for a setting that only traffic puts in force.
    std::string inForce;
    /// Set if it read otherwise after the run.
    std::optional<std::string> changedTo;
    /// It changed, or never became what was asked for.
    bool astray = false;
};

/// Those that went astray first.
std::vector<SetupEntry> setupEntries(const Run& run);

/// What was asked for beside what was in force.
Table setupTable(const Run& run);

/// A row for each setting or tag that differs, and a column for each run. What differs between any
/// two runs, such as the time of starting, is left out.
Table setupDifferences(std::span<const Picked> runs);

/// "client.kernel became 6.6.1"
std::vector<std::string> settingsChanged(const Run& before, const Run& after);

/// The values of its set-up entries and tags of that name, for any device.
std::vector<std::string> settingsNamed(const Run& run, std::string_view name);

} // namespace takt
