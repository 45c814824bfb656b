#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/workbench/preview_table.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class ShowPreview final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", file_, "Any file that 'takt analyze' reads");
        declareImportOptions(arguments, options_);
    }

    void run(const Common& common) override {
        const Preview preview = Workbench::preview(file_, options_, ProgressLine().progress());
        if (preview.problem) {
            printWarnings({*preview.problem});
        }
        if (common.json) {
            printPreviewJson(preview);
        } else {
            fmt::print("{}", tableText(previewTable(preview), TableFormat::text));
        }
    }

private:
    std::string file_;
    ImportOptions options_;
};

} // namespace

CommandEntry previewCommand() {
    return {"preview",
            "Show how a file's columns, or a capture's trailer and counter, would be read",
            std::make_unique<ShowPreview>()};
}

} // namespace takt::cli
