#include "app/cli/json/output.h"
#include "app/cli/off_screen.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "app/figures/drawing/export.h"
#include "app/figures/plot_kinds.h"
#include "core/measure/campaigns.h"
#include "core/workbench/output/output_guard.h"

namespace takt::cli {
namespace {

class Plot final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declare(arguments);
        arguments.option(
            "-o,--output", "FILE",
            [this](const std::string& path) {
                figureFormatOf(path);
                refuseToReplace(path);
                output_ = path;
            },
            "Ending in .pdf, .svg or .png", Arguments::Times::required);
        for (const FigureOption& option : figureOptions()) {
            arguments.option(
                std::string("--") + option.key, option.valueName,
                [this, key = option.key](const std::string& value) { options_[key] = value; },
                option.help);
        }
        arguments.flag("--separate", separate_, "The same as --layout separate");
        arguments.option(
            "--save", "NAME", [this](const std::string& name) { saveAs_ = checkedName(name); },
            "Keep the figure in the workspace under this name");
        arguments.option(
            "--figure", "NAME", [this](const std::string& name) { saved_ = name; },
            "Make a saved figure again. Options and runs that are given replace its own");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        if (separate_) {
            options_["layout"] = "separate";
        }
        std::vector<Picked> runs;
        if (saved_) {
            SavedFigure figure = workbench.figure(*saved_);
            options_.merge(figure.options);
            runs = runs_.isEmpty() ? workbench.runsOf(figure) : runs;
        }
        const FigureRequest request = requestOf(options_);
        if (runs.empty()) {
            // These take a run that has no measurement.
            const bool any = request.panelsBy || plotKind(request.kind).ofNetwork != nullptr;
            runs = any ? runs_.resolveForGrid(workbench) : runs_.resolve(workbench);
        }
        const Figure figure = makeFigure(workbench, runs, request, ProgressLine().progress());
        offScreen([&] { FigureFile(figure, output_).write(); });
        if (saveAs_) {
            workbench.saveFigure(savedFigure(*saveAs_, runs, options_));
        }
        if (common.json) {
            std::erase_if(runs, std::not_fn(isMeasured));
            printComparisonJson(runs, output_);
        }
    }

private:
    RunChoice runs_;
    KeyValues options_;
    bool separate_ = false;
    std::optional<std::string> saved_;
    std::optional<std::string> saveAs_;
    std::string output_;
};

} // namespace

CommandEntry plotCommand() {
    return {"plot", "Draw runs into a PDF, SVG or PNG file", std::make_unique<Plot>()};
}

} // namespace takt::cli
