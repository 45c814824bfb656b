// A plan's own shell commands. A run, a report and a JUnit file may quote any error, so no error
// quotes them or their output, unless the plan allows it.
#pragma once

#include "core/lab/plan/tuning.h"
#include "core/lab/run/listener.h"
#include "core/lab/tuning/tuner.h"

namespace takt::lab {

/// Those that are `first`, or else the others. Throws SystemError if one fails.
void runOwnCommands(Tuner& tuner, const std::vector<OwnCommand>& commands, bool first,
                    const Listener& listener, const Progress& progress);

/// Throws SystemError. What the command said goes only to the listener. `name` stands for its text.
[[noreturn]] void failUnquoted(const Device& device, const std::string& name,
                               const CommandResult& result, const Listener& listener);

} // namespace takt::lab
