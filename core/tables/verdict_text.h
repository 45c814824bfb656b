#pragma once

#include "core/analysis/verdict.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

/// "Judged SoC, PRes 1 and 4 more. Left out 1 load (iperf)."
std::string scopeWords(const Verdict& verdict);

/// "fail: max is 612 µs, above the limit of 500 µs.", with its scope if there was a choice.
std::string verdictWords(const Verdict& verdict);

/// Its one word; unknown for a run without limits.
Cell verdictCell(const Run& run);

/// A suite for each run, and a case for each check. What is inconclusive is an error and not
/// skipped, which a CI server would show as green. So is each of the `problems` that kept runs from
/// being made or judged.
std::string junitXml(std::span<const Run> runs, std::span<const std::string> problems = {});

} // namespace takt
