#include "core/workbench/output/extract.h"

#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/model/units.h"
#include "core/workbench/output/output_file.h"
#include "core/workbench/pick.h"

#include <fmt/core.h>

#include <cmath>

namespace takt::cli {
namespace {

class Extract final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("RUN", run_, "An id or a name");
        declareMeasurement(arguments, measurement_);
        arguments.option(
            "--frame", "NUMBER",
            [this](const std::string& text) {
                extraction_.frame = wholeNumber(text);
                if (extraction_.frame < 1) {
                    throw InputError(fmt::format("'{}' is not a frame's number.", text));
                }
            },
            "Default: the worst");
        arguments.option(
            "--around", "DURATION",
            [this](const std::string& text) {
                extraction_.reach = std::llround(parseDuration(text));
            },
            "How long before it and after it. Default: ten periods");
        arguments.option(
            "--capture", "FILE",
            [this](const std::string& path) { extraction_.captures.push_back(path); },
            "Where the capture is now; once for each file of a ring", Arguments::Times::any);
        arguments.option(
            "-o,--output", "FILE", [this](const std::string& path) { output_ = path; },
            "Ending in .pcap for frames, or in .json for Perfetto", Arguments::Times::required);
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const Extracted made = extractFrames(
            workbench, pick(workbench.find(run_, ProgressLine().progress()), measurement_),
            extraction_, output_, ProgressLine().progress());
        if (common.json) {
            printExtractedJson(output_, made.frame, made.frames);
        } else {
            fmt::print("Wrote {} around frame {} to {}\n",
                       endingOf(output_) == ".json" ? "the timeline"
                                                    : formatCount(made.frames, "frame"),
                       formatCount(made.frame), singleLine(output_));
        }
    }

private:
    std::string run_;
    std::optional<std::string> measurement_;
    Extraction extraction_;
    std::string output_;
};

} // namespace

CommandEntry extractCommand() {
    return {"extract", "Save the frames around a spike as a pcap, or its timeline for Perfetto",
            std::make_unique<Extract>()};
}

} // namespace takt::cli
