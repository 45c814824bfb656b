#include "app/cli/verdicts.h"

#include "app/cli/text_output.h"
#include "core/tables/verdict_text.h"
#include "core/workbench/output_file.h"

namespace takt::cli {

void Verdicts::declare(Arguments& arguments) {
    arguments.option(
        "--junit", "FILE",
        [this](const std::string& path) {
            // Now, and not after a run of hours.
            const OutputFile possible(path);
            junit_ = path;
        },
        "Write the verdicts as JUnit XML");
}

void Verdicts::conclude(std::span<const Run> runs) {
    using Result = Verdict::Result;
    Result worst = Result::pass;
    for (const Run& run : runs) {
        const Verdict verdict = verdictOf(run).value_or(Verdict());
        printWarnings(verdict.warnings);
        worst = std::max(worst, verdict.result);
    }
    status_ = worst == Result::fail ? 1 : worst == Result::inconclusive ? 4 : 0;
    if (junit_) {
        writeWhole(*junit_, junitXml(runs));
    }
}

} // namespace takt::cli
