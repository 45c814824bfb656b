#include "app/cli/json_output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "app/figures/export.h"
#include "core/tables/run_tags.h"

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
                                                         {"percentile", FigureKind::percentile},
                                                         {"responders", FigureKind::responders},
                                                         {"drops", FigureKind::drops}});
            },
            "histogram (default), time, percentile, responders by send time, or drops against "
            "margin and delta");
        arguments.option(
            "--against", "WORD",
            [this](const std::string& word) {
                request_.along =
                    oneOf<Along>(word, {{"time", Along::time}, {"frame", Along::frame}});
            },
            "A time plot's horizontal axis: time (default) or frame");
        arguments.flag("--separate", request_.separate,
                       "A panel for each run, on its own scale, instead of overlaid");
        arguments.option(
            "--panels", "TAG", [this](const std::string& key) { request_.panelsBy = key; },
            "Histograms or percentiles: a panel for each value of this tag, with repeats pooled");
        arguments.option(
            "--curves", "TAG", [this](const std::string& key) { request_.curvesBy = key; },
            "With --panels: the tag that names the curves, if not the first that differs");
        arguments.option(
            "-o,--output", "FILE",
            [this](const std::string& path) {
                figureFormatOf(path);
                output_ = path;
            },
            "Ending in .pdf, .svg or .png", Arguments::Times::required);
    }

    void run(const Common& common) override {
        refuseContradictions();
        const Workbench workbench = common.workbench();
        std::vector<Picked> runs =
            request_.panelsBy ? runs_.resolveForGrid(workbench) : runs_.resolve(workbench);
        std::vector<Series> series;
        series.reserve(runs.size());
        for (const Picked& picked : runs) {
            series.push_back(request_.kind == FigureKind::drops || !isMeasured(picked)
                                 ? Series{picked}
                                 : workbench.load(picked, ProgressLine().progress()));
        }
        write(makeFigure(series, request_));
        if (common.json) {
            std::erase_if(runs, std::not_fn(isMeasured));
            printComparisonJson(runs, output_);
        }
    }

private:
    void refuseContradictions() const {
        if (request_.panelsBy &&
            (request_.separate || request_.isAgainstTime() || request_.kind == FigureKind::drops)) {
            throw InputError("--panels is for overlaid histograms and percentiles.");
        }
        if (request_.curvesBy && !request_.panelsBy) {
            throw InputError("--curves needs --panels.");
        }
    }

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
