#include "app/cli/json_output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "app/figures/export.h"

#include <QApplication>
#include <QLoggingCategory>

#include <array>

namespace takt::cli {
namespace {

class Plot final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declare(arguments);
        arguments.option(
            "--kind", "WORD",
            [this](const std::string& word) {
                request_.kind = oneOf<FigureKind>(word, {{"histogram", FigureKind::histogram},
                                                         {"time", FigureKind::time},
                                                         {"drops", FigureKind::drops}});
            },
            "histogram (default), time, or drops against margin and delta");
        arguments.option(
            "--against", "WORD",
            [this](const std::string& word) {
                request_.along =
                    oneOf<Along>(word, {{"time", Along::time}, {"frame", Along::frame}});
            },
            "A time plot's horizontal axis: time (default) or frame");
        arguments.flag("--separate", request_.separate,
                       "A histogram for each run, on its own scale, instead of overlaid");
        arguments.option(
            "-o,--output", "FILE",
            [this](const std::string& path) {
                figureFormatOf(path);
                output_ = path;
            },
            "Ending in .pdf, .svg or .png", Arguments::Times::required);
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const std::vector<Picked> runs = runs_.resolve(workbench);
        std::vector<Series> series;
        series.reserve(runs.size());
        for (const Picked& picked : runs) {
            series.push_back(request_.kind == FigureKind::drops
                                 ? Series{picked}
                                 : workbench.load(picked, ProgressLine().progress()));
        }
        write(makeFigure(series, request_));
        if (common.json) {
            printComparisonJson(runs, output_);
        }
    }

private:
    /// Off screen even where there is a display, so that a figure is the same everywhere.
    void write(const Figure& figure) const {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");
        // Qt warns of a desktop session's missing parts, none of which a file needs.
        QLoggingCategory::setFilterRules("*.warning=false");
        std::string name = "takt";
        std::array<char*, 2> argv{name.data(), nullptr};
        int argc = 1;
        const QApplication application(argc, argv.data());
        exportFigure(figure, output_);
    }

    RunChoice runs_;
    FigureRequest request_;
    std::string output_;
};

} // namespace

CommandEntry plotCommand() {
    return {"plot", "Draw runs into a PDF, SVG or PNG file", std::make_unique<Plot>()};
}

} // namespace takt::cli
