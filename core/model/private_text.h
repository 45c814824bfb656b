// Commands and the kernel's command line may hold secrets, and runs are shared. docs/safety.md says
// what is kept of each.
#pragma once

#include "core/model/run.h"

namespace takt {

/// Ends the key of a command whose own entry is what its check printed.
inline constexpr std::string_view commandRunSuffix = ".run";

/// "digest 3fa2", or with the text: "ip link set eth0 up (digest 3fa2)".
std::string commandRecord(std::string_view text, bool withText = false);
/// The part of a record by which two are compared. Empty if it has none.
std::optional<std::string> digestIn(std::string_view record);
/// Such as "talker.command.2", or with commandRunSuffix.
bool isCommandKey(std::string_view key);

/// Those of a kernel's command line that bear on timing, in their order.
std::string timingParameters(std::string_view commandLine);

} // namespace takt
