#pragma once

#include "core/analysis/verdict.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

/// "fail: max is 612 µs, above the limit of 500 µs."
std::string verdictWords(const Verdict& verdict);

/// Its one word; unknown for a run without limits.
Cell verdictCell(const Run& run);

/// A suite for each run that has a verdict, and a case for each check. What is inconclusive is an
/// error and not skipped, which a CI server would show as green.
std::string junitXml(std::span<const Run> runs);

} // namespace takt
