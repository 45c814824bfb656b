#pragma once

#include "core/model/run.h"

namespace takt::format_1 {

/// Format 1 stored a plan's commands and the kernel's whole command line, and quoted commands in
/// warnings. Leaves only what is stored now, and changes nothing in a later run.
void withholdOlderText(Run& run);

} // namespace takt::format_1
