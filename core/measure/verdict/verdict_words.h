#pragma once

#include "core/measure/verdict/verdict.h"

namespace takt {

/// "Judged SoC, PRes 1 and 4 more. Left out 1 load (iperf)."
std::string scopeWords(const Verdict& verdict);

/// "fail: max is 612 µs, above the limit of 500 µs.", with its scope if there was a choice.
std::string verdictWords(const Verdict& verdict);

} // namespace takt
