#include "app/cli/json/output.h"
#include "app/cli/off_screen.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "app/report/output.h"
#include "core/measure/campaigns.h"
#include "core/model/words.h"
#include "core/workbench/output/output_guard.h"

namespace takt::cli {
namespace {

class MakeReport final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declare(arguments);
        baseline_.declare(arguments);
        arguments.option(
            "--title", "TEXT", [this](const std::string& text) { request_.front.title = text; },
            "Default: what was measured");
        arguments.option(
            "--introduction", "TEXT",
            [this](const std::string& text) { request_.front.introduction = text; },
            "Your own words, before the results");
        arguments.option(
            "--author", "TEXT", [this](const std::string& text) { request_.front.author = text; },
            "It stands under the title");
        arguments.option(
            "--logo", "FILE",
            [this](const std::string& path) { request_.front.logo = readLogo(path); },
            "A picture for the first page");
        arguments.option(
            "--sections", "WORD,...", [this](const std::string& text) { keepOnly(text); },
            "Only these of limits, results, causes, figures, setup and method");
        arguments.flag("--payloads", request_.payloads,
                       "With the bytes of the frames around an observed program's worst cycle");
        arguments.option(
            "-o,--output", "FILE",
            [this](const std::string& path) {
                checkReportPath(path);
                refuseToReplace(path);
                output_ = path;
            },
            "Ending in .pdf or .html", Arguments::Times::required);
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        std::vector<Picked> runs = runs_.resolveForGrid(workbench);
        request_.baseline = baseline_.among(runs, workbench);
        DrawnReport drawn{makeReport(workbench, runs, request_, ProgressLine().progress())};
        offScreen([&] {
            while (drawn.drawNext()) {
            }
            writeReport(drawn, output_);
        });
        if (common.json) {
            std::erase_if(runs, std::not_fn(isMeasured));
            printComparisonJson(runs, output_);
        }
    }

private:
    void keepOnly(const std::string& text) {
        Vocabulary<ReportSection> words;
        for (const SectionWords& each : reportSections()) {
            words.emplace_back(each.key, each.section);
            request_.leftOut.insert(each.section);
        }
        for (const std::string_view word : partsOf(text, ',')) {
            request_.leftOut.erase(oneOf(std::string(withoutBlankEnds(word)), words));
        }
    }

    RunChoice runs_;
    BaselineChoice baseline_;
    ReportRequest request_;
    std::string output_;
};

} // namespace

CommandEntry reportCommand() {
    return {"report", "Write a report as PDF or as one HTML file", std::make_unique<MakeReport>()};
}

} // namespace takt::cli
