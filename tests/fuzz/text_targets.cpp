#include "core/import/import_options.h"
#include "core/lab/plan/plan_edit.h"
#include "core/model/units.h"
#include "core/network/gates/gate_options.h"
#include "core/workbench/run_search.h"
#include "tests/fuzz/targets.h"

#include <cmath>

namespace takt::fuzz {
namespace {

constexpr Nanos someDay = 1'800'000'000 * nanosPerSecond;

/// Down to a value, by a way that the choice picks.
lab::KeyPath pathIn(const lab::PlanText& text, std::size_t choice) {
    lab::KeyPath path;
    while (path.empty() || text.kind(path) == lab::PlanText::Kind::table) {
        const std::vector<std::string> keys = text.keys(path);
        if (keys.empty()) {
            break;
        }
        path.push_back(keys[choice % keys.size()]);
        choice /= 2;
    }
    return path;
}

void edit(const lab::PlanText& text) {
    text.examinedPart();
    for (const std::string& name : text.keys({"devices"})) {
        accepted([&] { expect(text.device(name).name == name, "a device keeps its name"); });
    }
    const lab::KeyPath path = pathIn(text, text.text().size());
    if (path.empty()) {
        return;
    }
    text.value(path);
    accepted([&] { expect(text.with(path, "77").value(path) == "77", "an edit holds"); });
    accepted([&] {
        expect(text.without(path).kind(path) == lab::PlanText::Kind::absent, "a key is removed");
    });
}

} // namespace

void plan(std::string_view input) {
    edit(lab::PlanText(std::string(input)));
    const lab::Plan read = lab::parsePlan(input, "plan");
    expect(!read.cells.empty() && read.cells.size() <= lab::Plan::mostCells && read.length() >= 0,
           "a plan has runs, and no more than the limit");
    if (read.schedule) {
        const Nanos round = read.schedule->latestRound(someDay, someDay / 2);
        expect(round <= someDay && read.schedule->roundAfter(round) > someDay,
               "now is between two rounds");
    }
}

void schedule(std::string_view input) {
    const GateSchedule read = parseSchedule(input);
    for (int each = 0; each < read.classes; ++each) {
        const GateWindows gate = windowsOf(read.entries, read.cycle, each);
        expect(gate.openTime() >= 0 && gate.openTime() <= read.cycle,
               "a gate is open for a part of its cycle");
        gate.fit(read.cycle / 3, 1000);
    }
}

/// What is typed as an option.
void words(std::string_view input) {
    const std::string text(input);
    accepted([&] { expect(parsePeriod(text) >= 1, "a period is 1 ns or more"); });
    accepted([&] { formatBitRate(static_cast<double>(parseBitRate(text))); });
    accepted([&] { expect(std::isfinite(parseLimit(text).value), "a limit is a number"); });
    accepted([&] { RunSearch(text).matches({.name = text, .tags = {{"load", "tx"}}}); });
    accepted([&] {
        expect(!lab::deviceForHost(text).name.starts_with('-'), "a host is no option of ssh");
    });
    for (const GateOption& option : gateOptions()) {
        accepted([&] { gateOptionsOf({{option.key, text}}); });
    }
    for (const ImportOption& option : importOptions()) {
        // A filter is libpcap's to parse, and it would look names up.
        if (option.key != std::string_view("filter")) {
            ImportOptions options;
            accepted([&] { option.take(options, text); });
        }
    }
}

} // namespace takt::fuzz
