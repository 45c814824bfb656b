#include "core/workbench/check.h"

#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "app/cli/verdicts.h"
#include "core/tables/verdict_text.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

void printVerdict(const Run& run) {
    constexpr std::size_t screenful = 10;
    using Result = Verdict::Result;
    Verdict verdict = verdictOf(run).value();
    fmt::print("{}: {}\n", singleLine(runLabel(run)), resultKey(verdict.result));
    const auto printLine = [](Result result, const std::string& words) {
        fmt::print("  {:<13} {}\n", resultKey(result), singleLine(words));
    };
    const std::size_t all = verdict.checks.size() + verdict.doubts.size();
    if (verdict.checks.size() > screenful) {
        std::ranges::stable_sort(verdict.checks, std::greater(), [](const Verdict::Check& each) {
            return std::pair(each.worst, each.result);
        });
        std::erase_if(
            verdict.checks, [&, kept = std::size_t{0}](const Verdict::Check& each) mutable {
                return !each.worst && (each.result == Result::pass || ++kept > screenful / 2);
            });
    }
    verdict.doubts.resize(std::min(verdict.doubts.size(), screenful));
    for (const Verdict::Check& check : verdict.checks) {
        printLine(check.result, check.words);
    }
    for (const Notice& doubt : verdict.doubts) {
        printLine(Result::inconclusive, doubt.text);
    }
    if (const std::size_t hidden = all - verdict.checks.size() - verdict.doubts.size();
        hidden > 0) {
        fmt::print("  The worst of each limit is shown. --json lists the other {} lines too.\n",
                   hidden);
    }
    fmt::print("  {}\n", singleLine(scopeWords(verdict)));
}

class Check final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declareWholeRuns(arguments);
        arguments.option(
            "--limit", "LIMIT",
            [this](const std::string& text) {
                parseLimit(text);
                texts_.push_back(text);
            },
            "Such as 'max<=500us', 'lost<=0.1%' or 'p99<=baseline+10%'; may be given more than "
            "once. Default: the run's own",
            Arguments::Times::any);
        arguments.option(
            "--baseline", "RUN", [this](const std::string& run) { baseline_ = run; },
            "The run that 'baseline' in a limit stands for");
        declareMeasurement(arguments, measurement_);
        arguments.flag("--no-store", noStore_, "Do not keep the limits with the run");
        arguments.flag("--forget", forget_, "Take back the limits of an earlier check");
        verdicts_.declare(arguments);
    }

    void run(const Common& common) override {
        verdicts_.attempt([&] { check(common); });
    }

    int status() const override { return verdicts_.status(); }

private:
    void check(const Common& common) {
        refuseIdleOptions();
        const Workbench workbench = common.workbench();
        std::vector<Run> runs = runs_.runs(workbench);
        if (forget_) {
            printRunList(common, workbench.relabel(idsOf(runs), {.limits = std::vector<Limit>()}));
            return;
        }
        const std::optional<Run> baseline =
            baseline_ ? std::optional(workbench.find(*baseline_)) : std::nullopt;
        for (Run& run : runs) {
            run.limits =
                texts_.empty() ? run.limits : limitsFor(run, texts_, measurement_, baseline);
            if (!verdictOf(run)) {
                throw InputError(fmt::format("'{}' {}.", run.name,
                                             run.limits.empty()
                                                 ? "has no limits. Give one: --limit 'max<=500us'"
                                                 : "is still being made"));
            }
        }
        if (!noStore_ && !texts_.empty()) {
            store(workbench, runs);
        }
        if (common.json) {
            printChecksJson(runs);
        } else {
            std::ranges::for_each(runs, printVerdict);
        }
        verdicts_.conclude(runs);
    }

    void refuseIdleOptions() const {
        if (baseline_ && std::ranges::none_of(texts_, [](const std::string& text) {
                return parseLimit(text).relative;
            })) {
            throw InputError(
                "No limit refers to the baseline. Give such as --limit 'max<=baseline+10%'.");
        }
        if (texts_.empty() ? measurement_.has_value() : forget_) {
            throw InputError(forget_ ? "--forget takes no limits."
                                     : "--measurement needs a --limit.");
        }
    }

    /// A workspace that cannot be written still gives its verdicts.
    static void store(const Workbench& workbench, std::span<const Run> runs) {
        try {
            for (const Run& run : runs) {
                workbench.relabel({&run.id.value(), 1}, {.limits = run.limits});
            }
        } catch (const SystemError& error) {
            printWarnings({fmt::format("The limits were not stored. {}", error.what())});
        }
    }

    RunChoice runs_;
    std::vector<std::string> texts_;
    std::optional<std::string> baseline_;
    std::optional<std::string> measurement_;
    bool noStore_ = false;
    bool forget_ = false;
    Verdicts verdicts_;
};

} // namespace

CommandEntry checkCommand() {
    return {"check", "Judge runs by limits: pass, fail or inconclusive", std::make_unique<Check>()};
}

} // namespace takt::cli
