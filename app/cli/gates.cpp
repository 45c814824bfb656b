#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "app/cli/verdicts.h"
#include "core/import/import_file.h"
#include "core/workbench/gate_views.h"
#include "core/workbench/output/output_guard.h"

#include <fmt/core.h>

#include <filesystem>

namespace takt::cli {
namespace {

void printGates(const Run& run, const GateCheck& check) {
    constexpr std::size_t mostListed = 10;
    fmt::print("{}{}\n", singleLine(runLabel(run)),
               check.proposed ? "" : fmt::format(": {}", resultKey(check.result())));
    for (const std::string& sentence : gateSentences(check)) {
        fmt::print("{}\n", sentence);
    }
    if (check.classes.empty()) {
        return;
    }
    fmt::print("\n{}", tableText(gateClassTable(check), TableFormat::text));
    if (check.proposed) {
        fmt::print(
            "\n{}\n",
            check.linkRate
                ? "With a class for each PCP, 1 % of the cycle to spare at each edge, and an "
                  "unknown base-time:\n" +
                      proposedEntries(check)
                : "Give --rate to add each frame's own length, and to get these as tc's entries.");
    } else if (!check.worst.empty()) {
        Table table = gateFindingTable(
            std::span(check.worst).first(std::min(check.worst.size(), mostListed)), check);
        if (check.findings.size() > mostListed) {
            table.notes = {fmt::format("These are the worst of {}. -o FILE.csv writes every one.",
                                       formatCount(std::ssize(check.findings)))};
        }
        fmt::print("\n{}", tableText(table, TableFormat::text));
    }
}

class Gates final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE|RUN", sources_,
                             "A capture, or several that are one; or a stored capture, or a plan's "
                             "run under taprio");
        for (const GateOption& option : gateOptions()) {
            arguments.option(
                std::string("--") + option.key, option.valueName,
                [this, option](const std::string& text) {
                    std::string& value = options_[option.key] =
                        option.key == std::string_view("schedule") ? scheduleTextOf(text) : text;
                    GateOptions trial;
                    option.take(trial, value);
                },
                option.help);
        }
        arguments.option(
            "--plan", "RUN", [this](const std::string& run) { plan_ = run; },
            "Take the schedule, the rate and the priorities from this run's plan");
        declareImportOptions(arguments, reading_, {"filter", "trailer", "counter"});
        arguments.option(
            "-o,--output", "FILE",
            [this](const std::string& path) {
                refuseToReplace(path);
                output_ = path;
            },
            "Write every violation and missed window as CSV");
        arguments.flag("--no-store", noStore_, "Do not keep the schedule with the run");
        arguments.flag("--forget", forget_, "Take back the run's schedule, and propose one");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        if (plan_) {
            options_.merge(workbench.gateOptionsOfPlan(workbench.find(*plan_)));
        }
        const bool ofFiles = sources_.size() > 1 || sources_[0] == "-" ||
                             sources_[0].find('/') != std::string::npos ||
                             std::filesystem::is_regular_file(sources_[0]);
        try {
            const auto [checked, check] = ofFiles ? checkFiles() : checkRun(workbench);
            printWarnings(textsOf(check->notices));
            if (output_) {
                exportGateFindings(*check, *output_);
            }
            common.json ? printGatesJson(*check) : printGates(checked, *check);
            status_ = statusOf(check->result());
        } catch (const UnknownLinkRate& error) {
            throw InputError(std::string(error.what()) + " Give --rate, such as 100Mbit or 1Gbit.");
        }
    }

    int status() const override { return status_; }

private:
    using Checked = std::pair<Run, std::shared_ptr<const GateCheck>>;

    Checked checkFiles() const {
        ProgressLine line;
        const RunData data = importJoined(sources_, reading_, line.progress().part(0, 0.7));
        return {data.run,
                std::make_shared<GateCheck>(checkGates(
                    data.run, data.tracks, gateOptionsOf(options_), line.progress().part(0.7, 1)))};
    }

    Checked checkRun(const Workbench& workbench) {
        if (reading_.saysHowToRead()) {
            throw InputError("--filter, --trailer and --counter are for a file. For a stored run, "
                             "choose with --streams or --port.");
        }
        Run stored = workbench.find(sources_[0]);
        if (forget_ && stored.gates) {
            stored = workbench.keepGates(*stored.id, {}, nullptr);
        }
        const bool changes = !options_.empty();
        if (stored.gates && !options_.contains("schedule")) {
            options_.merge(KeyValues(stored.gates->options));
        }
        const std::shared_ptr<const GateCheck> check =
            workbench.gates(stored, options_, ProgressLine().progress());
        try {
            if (changes && !noStore_ && options_.contains("schedule")) {
                workbench.keepGates(*stored.id, options_, check.get());
            }
        } catch (const SystemError& error) {
            printWarnings({fmt::format("The schedule was not stored. {}", error.what())});
        }
        return {std::move(stored), check};
    }

    std::vector<std::string> sources_;
    KeyValues options_;
    ImportOptions reading_;
    std::optional<std::string> plan_;
    std::optional<std::string> output_;
    bool noStore_ = false;
    bool forget_ = false;
    int status_ = 0;
};

} // namespace

CommandEntry gatesCommand() {
    return {"gates", "Check frames against a taprio schedule and cbs, or propose a schedule",
            std::make_unique<Gates>()};
}

} // namespace takt::cli
