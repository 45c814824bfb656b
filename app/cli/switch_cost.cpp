#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/tables/comparison.h"
#include "core/workbench/pick.h"

#include <fmt/core.h>

#include <array>

namespace takt::cli {
namespace {

class CostOfSwitch final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("WITHOUT", without_, "The run without the switch: an id or a name");
        arguments.positional("WITH", with_, "The run through it");
        arguments.option(
            "--rate", "RATE",
            [this](const std::string& text) { link_.bitsPerSecond = parseBitRate(text); },
            "The link's, such as 100Mbit; else it is taken from the set-up");
        arguments.flag("--vlan", link_.vlan,
                       "The frames had a VLAN tag that the set-up does not show");
        declareMeasurement(arguments, measurement_);
        declareFormat(arguments, format_);
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const std::array runs{pick(workbench.find(without_), measurement_),
                              pick(workbench.find(with_), measurement_)};
        const SwitchCost cost = switchCost(runs[0], runs[1], link_);
        printWarnings(warningsAbout(runs));
        if (common.json) {
            printSwitchCostJson(runs, cost);
            return;
        }
        printNotesBeside(format_, cost.notes);
        fmt::print("{}", tableText(switchCostTable(cost), format_));
    }

private:
    std::string without_;
    std::string with_;
    LinkOptions link_;
    std::optional<std::string> measurement_;
    TableFormat format_ = TableFormat::text;
};

} // namespace

CommandEntry switchCostCommand() {
    return {"switch-cost", "Compute what a switch adds, from a run without it and one with it",
            std::make_unique<CostOfSwitch>()};
}

} // namespace takt::cli
