#include "core/lab/doctor/doctor.h"

#include "core/lab/doctor/inventory.h"
#include "core/lab/doctor/reading.h"
#include "core/lab/doctor/trial.h"
#include "core/lab/run/obstacles.h"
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

Words interfacesInUse(const Plan& plan, Device& device) {
    std::set<std::string> used;
    if (device.plan().interface && hasItsInterface(device)) {
        used.insert(*device.plan().interface);
    }
    if (capturesOn(plan, device.name()) &&
        device.read("/sys/class/net/" + plan.capture->interface + "/type")) {
        used.insert(plan.capture->interface);
    }
    return {used.begin(), used.end()};
}

std::vector<const Tuning*> tuningsOf(const Plan& plan, const Device& device) {
    std::vector<const Tuning*> tunings;
    for (const Cell& cell : plan.cells) {
        tunings.push_back(&cell.tuningOf(device.name()));
    }
    return tunings;
}

void read(Bench& bench, Device& device, bool forReport, std::vector<Finding>& findings) {
    findings.push_back(reached(device));
    for (const std::string& obstacle : obstaclesOn(bench, device, false)) {
        findings.push_back(failure(device.name(), "reach", "The device is not ready", obstacle));
    }
    const Words interfaces = interfacesInUse(bench.plan(), device);
    readDevice(device, tuningsOf(bench.plan(), device), interfaces, findings);
    if (forReport) {
        takeInventory(device, interfaces);
    }
}

/// A trial is not stored, so its findings may quote a command that failed.
void allowQuoting(Cell& trial) {
    for (auto& [device, tuning] : trial.tuning) {
        for (OwnCommand& command : tuning.commands) {
            command.storeText = true;
        }
    }
}

} // namespace

const std::vector<std::string>& warningsOf(Device& device, const Plan& plan) {
    if (!device.warnings) {
        std::vector<Finding> findings;
        readDevice(device, tuningsOf(plan, device), interfacesInUse(plan, device), findings);
        device.warnings.emplace();
        for (const Finding& each : findings) {
            if (each.level == Level::warning) {
                device.warnings->push_back(
                    fmt::format("{} ({}).", each.title, singleLine(each.evidence)));
            }
        }
    }
    return *device.warnings;
}

std::string_view levelKey(Finding::Level level) {
    return std::array{"ok", "warning", "failure"}.at(static_cast<std::size_t>(level));
}

bool isFit(const std::vector<Finding>& findings) {
    return std::ranges::count(findings, Level::failure, &Finding::level) == 0;
}

std::vector<Finding> examine(const Plan& plan, const std::filesystem::path& programs,
                             const Listener& listener, const Progress& progress,
                             Transcript* transcript) {
    std::vector<Finding> findings;
    Bench bench(plan);
    if (transcript != nullptr) {
        transcript->hideCommandsOf(plan);
    }
    for (const DevicePlan& device : bench.devicesInUse()) {
        try {
            bench.connect(device, false, programs, listener, progress).link().recordIn(transcript);
        } catch (const SystemError& error) {
            findings.push_back(
                failure(device.name, "reach", "A device is not ready", error.what()));
        }
    }
    try {
        for (auto& [name, device] : bench.devices()) {
            progress.throwIfCancelled();
            listener.step(name + ": reading");
            read(bench, device, transcript != nullptr, findings);
        }
        for (Cell& trial : trialsOf(bench, isFit(findings), findings)) {
            listener.step("Trying " + trial.name);
            if (transcript == nullptr) {
                allowQuoting(trial);
            }
            const auto before = std::ssize(findings);
            tryCell(bench, trial, listener, progress, findings);
            std::for_each(findings.begin() + before, findings.end(),
                          [](Finding& each) { each.ofTrial = true; });
        }
    } catch (const SystemError& error) {
        findings.push_back(failure(plan.name, "reach", "A device is not ready", error.what()));
    }
    return findings;
}

std::vector<Finding> examine(const DevicePlan& plan, const std::filesystem::path& programs,
                             const Listener& listener, const Progress& progress,
                             Transcript* transcript) {
    std::vector<Finding> findings;
    try {
        listener.step(plan.name + ": connecting");
        Device device(plan, {.ifAvailable = true}, programs, progress);
        device.link().recordIn(transcript);
        findings.push_back(reached(device));
        if (device.leftoverSteps() > 0) {
            findings.push_back({Level::failure, plan.name, "leftover",
                                "An earlier run was not undone",
                                formatCount(device.leftoverSteps(), "step") + " in its journal",
                                fmt::format("Run `takt restore {}`.", plan.ssh.value_or("local"))});
        }
        listener.step(plan.name + ": reading");
        const Words interfaces =
            plan.interface ? Words{*plan.interface} : physicalInterfaces(device);
        readDevice(device, {}, interfaces, findings);
        if (transcript != nullptr) {
            takeInventory(device, interfaces);
        }
        progress.throwIfCancelled();
        listener.step(plan.name + ": sending a few frames");
        tryLoopback(device, findings);
    } catch (const SystemError& error) {
        findings.push_back(failure(plan.name, "reach", "The device is not ready", error.what()));
    }
    return findings;
}

} // namespace takt::lab
