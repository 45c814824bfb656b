#pragma once

#include "core/model/run.h"

namespace takt::format_1 {

/// Format 1 stored a plan's commands and the kernel's whole command line, and quoted commands in
/// warnings. Leaves only what is stored now.
void withholdOlderText(KeyValues& setup, Notices& notices);

} // namespace takt::format_1
