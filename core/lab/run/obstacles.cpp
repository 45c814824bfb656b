#include "core/lab/run/obstacles.h"

#include "core/lab/device/link_state.h"
#include "core/lab/load/load.h"
#include "core/lab/run/tracing.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "core/lab/tuning/ssh_safety.h"
#include "core/model/text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace takt::lab {
namespace {

Words toolsFor(const Plan& plan, const std::string& device) {
    std::set<std::string> tools;
    const auto need = [&](bool needed, const char* tool) {
        if (needed) {
            tools.insert(tool);
        }
    };
    for (const Cell& cell : plan.cells) {
        const Tuning& tuning = cell.tuningOf(device);
        need(tuning.changesQdiscs(), "tc");
        need(tuning.changesQdiscs() || tuning.vlan || tuning.nic.speedMbit, "ip");
        need(tuning.changesNic(), "ethtool");
        need(tuning.ptp4l.has_value(), "ptp4l");
        need(tuning.phc2sys.has_value(), "phc2sys");
        need(tuning.timerPriority ||
                 std::ranges::any_of(tuning.irqs,
                                     [](const Irq& irq) { return irq.priority.has_value(); }),
             "chrt");
        for (const Words& command : loadCommands(cell.load, device)) {
            tools.insert(command[0]);
        }
    }
    need(capturesOn(plan, device), "tcpdump");
    return {tools.begin(), tools.end()};
}

/// Not from /sys, which after `unshare -n` still shows the namespace outside.
Words interfacesOf(Device& device) {
    return wordsOf(device.run({"sed", "-n", "s/:.*//p", "/proc/net/dev"}));
}

/// False if it lacks the one under test.
bool checkInterfaces(const Plan& plan, Device& device, Obstacles& obstacles) {
    const Words present = interfacesOf(device);
    const auto has = [&](const std::string& interface) {
        if (std::ranges::count(present, interface) == 0) {
            obstacles.push_back(fmt::format("it has no interface '{}'. It has {}.", interface,
                                            fmt::join(present, ", ")));
        }
        return std::ranges::count(present, interface) > 0;
    };
    const std::optional<std::string>& own = device.plan().interface;
    const bool found = !own || has(*own);
    if (capturesOn(plan, device.name()) && plan.capture->interface != own) {
        has(plan.capture->interface);
    }
    return found;
}

void checkTools(const Plan& plan, Device& device, Obstacles& obstacles) {
    const Words needed = toolsFor(plan, device.name());
    const Obstacles absent = device.missingTools(needed);
    obstacles.insert(obstacles.end(), absent.begin(), absent.end());
    const bool vlan = std::ranges::any_of(plan.cells, [&](const Cell& cell) {
        return cell.tuningOf(device.name()).vlan.has_value();
    });
    for (const char* tool : {"ip", "tc"}) {
        if (std::ranges::count(needed, tool) > 0 && (vlan || tool == std::string("tc")) &&
            device.attempt({tool, "-V"}).err.find("BusyBox") != std::string::npos) {
            obstacles.push_back(
                fmt::format("its {} is BusyBox's, which cannot do what this plan needs. "
                            "Install the package iproute2.",
                            tool));
        }
    }
}

void checkPrograms(const Plan& plan, Device& device, Obstacles& obstacles) {
    constexpr const char* canRun =
        R"sh(case $1 in */*) [ -f "$1" ] && [ -x "$1" ] ;; *) command -v -- "$1" >/dev/null ;; esac || { pwd; exit 1; })sh";
    std::set<std::string> programs;
    for (const Cell& cell : plan.cells) {
        // A command of the plan's may put it there.
        if (cell.observe && cell.observe->device == device.name() &&
            !cell.observe->program.empty() && cell.tuningOf(device.name()).commands.empty()) {
            programs.insert(cell.observe->programWords()[0]);
        }
    }
    for (const std::string& program : programs) {
        if (const CommandResult found = device.attempt(script(canRun, {program}));
            found.status != 0) {
            obstacles.push_back(fmt::format("it has no program '{}' that may be run. A relative "
                                            "path starts at {}.",
                                            singleLine(program), trimmed(found.out)));
        }
    }
}

void checkCell(Bench& bench, Device& device, const Cell& cell, const Driver& driver,
               Obstacles& obstacles) {
    const Tuning tuning = fitted(cell.tuningOf(device.name()), driver);
    if (const auto threat = sshObstacle(device, tuning, driver, bench.sshPeersOf(device))) {
        obstacles.push_back(*threat);
    }
    if (!cell.kind.sendsFrames || !tuning.changesQdiscs()) {
        return;
    }
    const QdiscTree tree = plannedQdiscs(tuning);
    for (const StreamPlan& stream : cell.streams) {
        if (const auto obstacle = tree.obstacle(stream);
            obstacle && stream.leaves(device.name()) &&
            std::ranges::none_of(
                obstacles, [&](const std::string& each) { return each.ends_with(*obstacle); })) {
            obstacles.push_back(fmt::format("in {}, {}", cell.name, *obstacle));
        }
    }
}

} // namespace

void refuse(const Device& device, const Obstacles& obstacles) {
    if (!obstacles.empty()) {
        device.fail(fmt::format("{}", fmt::join(obstacles, " Also, ")));
    }
}

bool hasItsInterface(Device& device) {
    return !device.plan().interface ||
           std::ranges::count(interfacesOf(device), *device.plan().interface) > 0;
}

Obstacles obstaclesOn(Bench& bench, Device& device, bool readOnly) {
    const Plan& plan = bench.plan();
    Obstacles obstacles;
    if (device.leftoverSteps() > 0 && !readOnly) {
        obstacles.push_back(fmt::format("an earlier run left {} undone there. Run `{}` first.",
                                        formatCount(device.leftoverSteps(), "change"),
                                        restoreCommand(device.plan(), plan.source)));
    }
    const bool hasInterface = checkInterfaces(plan, device, obstacles);
    // A first command may bring it up.
    const bool needsLink = std::ranges::any_of(plan.cells, [&](const Cell& cell) {
        return cell.kind.needsLink() && plan.devicesOf(cell).contains(device.name()) &&
               std::ranges::none_of(cell.tuningOf(device.name()).commands, &OwnCommand::first);
    });
    if (const auto& own = device.plan().interface;
        own && hasInterface && needsLink && !readOnly && LinkState::read(device).disabled) {
        obstacles.push_back(fmt::format("{0} is down. Try `ip link set {0} up`.", *own));
    }
    checkTools(plan, device, obstacles);
    checkPrograms(plan, device, obstacles);
    const bool hasQdiscs = std::ranges::any_of(
        plan.cells, [&](const Cell& cell) { return cell.tuningOf(device.name()).changesQdiscs(); });
    const NicFacts nic = hasInterface && hasQdiscs
                             ? NicFacts::read(device, device.plan().interface.value())
                             : NicFacts{};
    std::set<std::string> checked;
    for (const Cell& cell : plan.cells) {
        if (checked.insert(cell.fingerprint).second) {
            checkCell(bench, device, cell, *nic.driver, obstacles);
        }
    }
    if (std::ranges::any_of(plan.cells, [&](const Cell& cell) {
            return std::ranges::count(cell.tracedDevices(), device.name()) > 0;
        })) {
        if (const auto lack = lackOfTracefs(device)) {
            obstacles.push_back(*lack);
        }
    }
    std::set<std::string> seen;
    std::erase_if(obstacles, [&](const std::string& each) { return !seen.insert(each).second; });
    return obstacles;
}

} // namespace takt::lab
