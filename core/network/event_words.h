#pragma once

#include "core/model/event.h"

namespace takt {

/// As JSON has it: "working_counter".
std::string_view eventKey(EventKind kind);
/// A later version may have stored other kinds.
bool isKnownReport(EventKind kind);

/// "the working counter falls from 3 to 1"
std::string reportWords(const Reported& report);
/// It says that something is wrong, and not that it is right again or is starting up.
bool isTrouble(const Reported& report);

/// The number of one of linuxptp's words, such as SLAVE.
std::optional<std::int64_t> portStateNamed(std::string_view word);

} // namespace takt
