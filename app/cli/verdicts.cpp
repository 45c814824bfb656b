#include "app/cli/verdicts.h"

#include "app/cli/text_output.h"
#include "core/tables/verdict_text.h"
#include "core/workbench/output/output_file.h"

namespace takt::cli {

int statusOf(Verdict::Result result) {
    return result == Verdict::Result::fail ? 1 : result == Verdict::Result::inconclusive ? 4 : 0;
}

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

void Verdicts::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::runtime_error& error) {
        if (!concluded_) {
            conclude({}, std::array{std::string(error.what())});
        }
        throw;
    }
}

void Verdicts::conclude(std::span<const Run> runs, std::span<const std::string> problems) {
    concluded_ = true;
    using Result = Verdict::Result;
    Result worst = Result::pass;
    for (const Run& run : runs) {
        const Verdict verdict = verdictOf(run).value_or(Verdict());
        printWarnings(verdict.warnings);
        worst = std::max(worst, verdict.result);
    }
    status_ = statusOf(worst);
    if (junit_) {
        writeWhole(*junit_, junitXml(runs, problems));
    }
}

} // namespace takt::cli
