#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Analyze final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", file_, "A pcap or pcapng capture, or a probe's recording");
        declareImportOptions(arguments, options_);
    }

    void run(const Common& common) override {
        const RunData data = importFile(file_, options_, ProgressLine().progress());
        printRun(common, data.run, otherStreams(data));
    }

private:
    std::string file_;
    ImportOptions options_;
};

} // namespace

CommandEntry analyzeCommand() {
    return {"analyze", "Measure a file, and store nothing", std::make_unique<Analyze>()};
}

} // namespace takt::cli
