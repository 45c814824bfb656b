#include "app/cli/json/output.h"
#include "app/cli/text_output.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Attach final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", files_, "A tap's captures, or a receiving probe's recording");
        arguments.flag("--tap-stamps", options_.tapTimestamps,
                       "The timestamps are a tap's own, though the file does not show it");
        arguments.flag("--synchronised", options_.synchronised,
                       "Their clock kept the sender's time, so launch error can be told");
    }

    void run(const Common& common) override {
        Attachment result = common.workbench().attach(files_, options_, ProgressLine().progress());
        for (const Run& run : result.withoutFrames) {
            result.warnings.push_back(fmt::format("Run {}, '{}', has no frames in this recording.",
                                                  number(*run.id), run.name));
        }
        printWarnings(result.warnings);
        printWarningsOf(result.runs);
        common.json ? printAttachmentJson(result) : printRunList(common, result.runs);
    }

private:
    std::vector<std::string> files_;
    AttachOptions options_;
};

} // namespace

CommandEntry attachCommand() {
    return {"attach", "Add a tap's recording to every run whose frames it holds",
            std::make_unique<Attach>()};
}

} // namespace takt::cli
