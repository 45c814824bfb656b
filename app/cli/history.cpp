#include "core/workbench/workbench.h"

#include "app/cli/history_files.h"
#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "core/workbench/history_views.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class ShowHistory final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.option(
            "--watch", "NAME", [this](const std::string& name) { watch_ = name; }, "Default: all");
        arguments.option(
            "--span", "WORD",
            [this](const std::string& word) { spans_ = {oneOf(word, historySpans())}; },
            "30h, week, month or year. Default: all four");
        declareFormat(arguments, format_);
        files_.declare(arguments);
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const std::vector<History> histories = workbench.histories(spans_, timeNow(), watch_);
        files_.write(histories);
        if (histories.empty()) {
            fmt::print(
                stderr,
                "No monitor has begun a round in {} yet. 'takt monitor PLAN.toml' starts one.\n",
                workbench.path());
        }
        if (common.json) {
            printHistoriesJson(histories);
        } else if (!histories.empty()) {
            fmt::print("{}", tableText(historyTable(histories), format_));
        }
    }

private:
    std::optional<std::string> watch_;
    std::vector<Nanos> spans_ = everySpan();
    TableFormat format_ = TableFormat::text;
    HistoryFiles files_;
};

} // namespace

CommandEntry historyCommand() {
    return {"history", "Print or publish what monitors have measured",
            std::make_unique<ShowHistory>()};
}

} // namespace takt::cli
