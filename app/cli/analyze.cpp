#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Analyze final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", files_,
                             "A capture, a probe's recording, another tool's results or a CSV; - "
                             "is standard input. Several captures are read as one");
        declareImportOptions(arguments, options_);
        arguments.flag("--detail", detail_,
                       "After a capture's overview, every statistic of every stream");
    }

    void run(const Common& common) override {
        const RunData data = importJoined(files_, options_, ProgressLine().progress());
        printRun(common, data.run,
                 {.otherStreams = otherStreams(data),
                  .network = networkOf(data.run, data.tracks),
                  .brief = !detail_});
    }

private:
    std::vector<std::string> files_;
    ImportOptions options_;
    bool detail_ = false;
};

} // namespace

CommandEntry analyzeCommand() {
    return {"analyze", "Measure a file, and store nothing", std::make_unique<Analyze>()};
}

} // namespace takt::cli
