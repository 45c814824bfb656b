#pragma once

#include "core/measure/verdict/verdict_words.h"
#include "core/tables/table.h"

#include <span>

namespace takt {

/// Its one word; unknown for a run without limits.
TableCell verdictCell(const Run& run);

/// A suite for each run, and a case for each check. What is inconclusive is an error and not
/// skipped, which a CI server would show as green. So is each of the `problems` that kept runs from
/// being made or judged.
std::string junitXml(std::span<const Run> runs, std::span<const std::string> problems = {});

} // namespace takt
