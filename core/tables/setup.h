// How runs were made, as read back from their devices.
#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

/// Keys and raw values, for scripts; or words and units, for readers.
enum class SettingNames { keys, words };

/// What was asked for beside what was in force. What went astray comes first.
Table setupTable(const Run& run, SettingNames names = SettingNames::keys);

/// A row for each setting or tag that differs, and a column for each run. What differs between any
/// two runs, such as the time of starting, is left out.
Table setupDifferences(std::span<const Picked> runs, SettingNames names = SettingNames::keys);

} // namespace takt
