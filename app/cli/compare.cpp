#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Compare final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declare(arguments);
        arguments.option(
            "--format", "WORD",
            [this](const std::string& word) {
                format_ = oneOf<TableFormat>(word, {{"text", TableFormat::text},
                                                    {"csv", TableFormat::csv},
                                                    {"markdown", TableFormat::markdown},
                                                    {"latex", TableFormat::latex}});
            },
            "text (default), csv, markdown or latex");
    }

    void run(const Common& common) override {
        printComparison(common, runs_.resolve(common.workbench()), format_);
    }

private:
    RunChoice runs_;
    TableFormat format_ = TableFormat::text;
};

} // namespace

CommandEntry compareCommand() {
    return {"compare", "Print runs side by side", std::make_unique<Compare>()};
}

} // namespace takt::cli
