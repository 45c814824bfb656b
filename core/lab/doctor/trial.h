// What the doctor learns by sending a few frames.
#pragma once

#include "core/lab/doctor/doctor.h"
#include "core/lab/run/bench.h"

namespace takt::lab {

/// Each configuration and each load at least once: short, and at the end of its sweep. Those that
/// reading shows to be hopeless become findings, and unless the bench is `ready` there are only
/// those.
std::vector<Cell> trialsOf(Bench& bench, bool ready, std::vector<Finding>& findings);
void tryCell(Bench& bench, const Cell& cell, const Listener& listener, const Progress& progress,
             std::vector<Finding>& findings);
void tryLoopback(Device& device, std::vector<Finding>& findings);

/// From an error's message, which says what failed and then what to try, as sentences.
Finding failure(const std::string& subject, const char* check, const std::string& title,
                const std::string& message);

} // namespace takt::lab
