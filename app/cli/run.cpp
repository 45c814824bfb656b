#include "app/cli/json/output.h"
#include "app/cli/lab_session.h"
#include "app/cli/text_output.h"
#include "app/cli/verdicts.h"
#include "core/model/text.h"
#include "core/tables/grid_table.h"
#include "core/tables/spike_tables.h"
#include "core/tables/verdict_text.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

void printRehearsals(const Common& common, const std::vector<lab::Rehearsal>& rehearsals) {
    if (common.json) {
        printRehearsalsJson(rehearsals);
        return;
    }
    for (const lab::Rehearsal& each : rehearsals) {
        fmt::print("# {}, on {}{}\n", singleLine(each.run), singleLine(each.device),
                   each.changes.empty() ? ": no changes" : "");
        for (const std::string& command : each.changes) {
            fmt::print("{}\n", command);
        }
        fmt::print("{}", each.undo.empty() ? "" : "# and afterwards\n");
        for (const std::string& command : each.undo) {
            fmt::print("{}\n", command);
        }
        fmt::print("\n");
    }
}

/// A stop is then its usual end.
bool isOpenEnded(const lab::Plan& plan) {
    return plan.cells.size() == 1 && plan.length() == 0;
}

void printCauses(const std::vector<Run>& runs) {
    std::vector<Picked> picked;
    std::ranges::transform(runs, std::back_inserter(picked),
                           [](const Run& run) { return Picked{run}; });
    if (const Table ranking = rankingTable(picked); !ranking.rows.empty()) {
        fmt::print("\n{}", tableText(ranking, TableFormat::text));
    } else if (runs.size() == 1) {
        printSpikes(runs[0], {});
    }
}

void printOutcome(const Common& common, const lab::Plan& plan, const lab::Outcome& outcome) {
    const MarginAdvice advice = adviseMargin(outcome.all());
    const bool swept = advice.trials.size() > 1;
    // A sweep's drops are its result, which its table shows.
    if (swept) {
        fmt::print(stderr, "'takt show RUN' has each run's warnings.\n");
    } else {
        printWarningsOf(outcome.runs);
    }
    if (common.json) {
        printOutcomeJson(outcome, swept ? &advice : nullptr);
    } else if (const std::optional<Grid> grid = campaignGrid(outcome.all())) {
        fmt::print("{}", gridText(*grid, TableFormat::text));
        fmt::print(stderr, "'takt list --where campaign=last' lists its runs.\n");
    } else {
        printRunList(common, outcome.all());
        for (const Run& run : outcome.all()) {
            if (const std::optional<Verdict> verdict = verdictOf(run)) {
                fmt::print("{}\n", singleLine(run.name + ": " + verdictWords(*verdict)));
            }
        }
        if (swept) {
            fmt::print("\n{}", tableText(marginTable(advice), TableFormat::text));
        }
    }
    if (!common.json) {
        printCauses(outcome.all());
    }
    std::fflush(stdout);
    if (outcome.stopped && !isOpenEnded(plan)) {
        printWarnings({"Stopped before the plan's end. --resume goes on from here."});
    }
    if (plan.capture && plan.capture->tapFile && !outcome.runs.empty()) {
        fmt::print(stderr,
                   "Now stop the tap's recording, and add it to these runs: takt attach FILE\n");
    }
}

class RunPlan final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("PLAN", path_, "A plan, in TOML");
        arguments.flag("--dry-run", dryRun_,
                       "Print every command that would change a device, and run none");
        arguments.flag("--resume", resume_,
                       "Make only the runs that the plan's latest campaign lacks");
        verdicts_.declare(arguments);
    }

    void run(const Common& common) override {
        verdicts_.attempt([&] { runPlan(common); });
    }

    int status() const override { return verdicts_.status(); }

private:
    void runPlan(const Common& common) {
        const lab::Plan plan = lab::readPlan(path_);
        if (dryRun_) {
            printRehearsals(common, common.workbench().dryRun(plan, resume_));
            return;
        }
        const lab::Outcome outcome = [&] {
            LabSession session;
            return common.workbench().runPlan(plan, resume_, session.listener(),
                                              session.progress());
        }();
        printOutcome(common, plan, outcome);
        std::vector<std::string> shortfalls = outcome.problems;
        if (outcome.stopped && !isOpenEnded(plan)) {
            shortfalls.emplace_back("Stopped before the plan's end.");
        }
        verdicts_.conclude(outcome.all(), shortfalls);
        throwIfAny(outcome.problems);
    }

    std::string path_;
    bool dryRun_ = false;
    bool resume_ = false;
    Verdicts verdicts_;
};

} // namespace

CommandEntry runCommand() {
    return {"run", "Run a plan on its devices, and store the runs", std::make_unique<RunPlan>()};
}

} // namespace takt::cli
