#include "core/lab/doctor/doctor.h"

#include "core/lab/doctor/reading.h"
#include "core/lab/doctor/trial.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt::lab {
namespace {

using Level = Finding::Level;

Finding reached(const Device& device) {
    return {Level::ok, device.name(), "reach", "The probe runs there",
            fmt::format("{}, {}", device.plan().ssh ? "over ssh" : "on this machine",
                        device.isRoot() ? "as root" : "without root")};
}

} // namespace

std::string_view levelKey(Finding::Level level) {
    return std::array{"ok", "warning", "failure"}.at(static_cast<std::size_t>(level));
}

bool isFit(const std::vector<Finding>& findings) {
    return std::ranges::count(findings, Level::failure, &Finding::level) == 0;
}

std::vector<Finding> examine(const Plan& plan, const std::filesystem::path& programs,
                             const Listener& listener, const Progress& progress) {
    std::vector<Finding> findings;
    try {
        Bench bench(plan, false, programs, listener, progress);
        for (auto& [name, device] : bench.devices()) {
            listener.step(name + ": reading");
            std::vector<const Tuning*> tunings;
            for (const Cell& cell : plan.cells) {
                tunings.push_back(&cell.tuningOf(name));
            }
            findings.push_back(reached(device));
            readDevice(device, tunings, findings);
        }
        for (const Cell& trial : trialsOf(bench, findings)) {
            listener.step("Trying " + trial.name);
            tryCell(bench, trial, progress, findings);
        }
    } catch (const SystemError& error) {
        findings.push_back(failure(plan.name, "reach", "A device is not ready", error.what()));
    }
    return findings;
}

std::vector<Finding> examine(const DevicePlan& plan, const std::filesystem::path& programs,
                             const Listener& listener, const Progress& progress) {
    std::vector<Finding> findings;
    try {
        listener.step(plan.name + ": connecting");
        Device device(plan, {.ifAvailable = true}, programs, progress);
        findings.push_back(reached(device));
        if (device.leftoverSteps() > 0) {
            findings.push_back({Level::failure, plan.name, "leftover",
                                "An earlier run was not undone",
                                formatCount(device.leftoverSteps(), "step") + " in its journal",
                                fmt::format("Run `takt restore {}`.", plan.ssh.value_or("local"))});
        }
        listener.step(plan.name + ": reading");
        readDevice(device, {}, findings);
        progress.throwIfCancelled();
        listener.step(plan.name + ": sending a few frames");
        tryLoopback(device, findings);
    } catch (const SystemError& error) {
        findings.push_back(failure(plan.name, "reach", "The device is not ready", error.what()));
    }
    return findings;
}

} // namespace takt::lab
