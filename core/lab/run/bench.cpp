#include "core/lab/run/bench.h"

#include "core/lab/run/obstacles.h"
#include "core/model/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace takt::lab {
namespace {

constexpr std::int64_t highestPlainPriority = 6;

bool sameGuard(const DevicePlan& a, const DevicePlan& b) {
    return a.ssh == b.ssh && a.netns == b.netns;
}

void addPrivilege(const Plan& plan, const DevicePlan& device, Privilege& privilege) {
    const auto need = [&](bool needed, const char* purpose) {
        if (needed && privilege.neededFor.empty()) {
            privilege.neededFor = purpose;
        }
    };
    need(device.root, "root = true");
    for (const Cell& cell : plan.cells) {
        need(cell.tuningOf(device.name).needsRoot(), "its tuning");
        const std::optional<KernelRule>& kernel = cell.tuningOf(device.name).kernel;
        need(kernel && kernel->reboot, "its reboot command");
        need(cell.observe && cell.observe->device == device.name, "seeing a program's frames");
        for (const StreamPlan& stream : cell.streams) {
            const bool sends = stream.sender == device.name;
            const bool receives = stream.receiver == device.name;
            need(sends && stream.margin, "launch times");
            need(sends && cell.trace, "tracing");
            need((sends || receives) && stream.ethernet, "raw Ethernet");
            need(stream.leaves(device.name) && stream.priority > highestPlainPriority,
                 "a priority above 6");
            need((sends && stream.timestamps == "hardware") ||
                     (receives && stream.receiverHardwareTimestamps),
                 "hardware timestamps");
            const bool echoes = std::ranges::count(stream.echo.servers, device.name) > 0;
            privilege.fifoPriority =
                std::max({privilege.fifoPriority, sends ? stream.fifo.value_or(0) : 0,
                          echoes ? stream.echo.fifo.value_or(0) : 0});
        }
    }
    need(capturesOn(plan, device.name), "the capture");
}

bool hasPrivateUndo(const Plan& plan) {
    return std::ranges::any_of(plan.cells, [](const Cell& cell) {
        return std::ranges::any_of(cell.tuning, [](const auto& each) {
            return !each.second.restoreQdisc.empty() ||
                   std::ranges::any_of(each.second.commands, [](const OwnCommand& command) {
                       return command.undo && !command.storeText;
                   });
        });
    });
}

int restoreAs(const DevicePlan& plan, const Privilege& privilege,
              const std::filesystem::path& programs, const Progress& progress, bool& wasRoot) {
    Device device(plan, privilege, programs, progress);
    wasRoot = device.isRoot();
    const std::vector<std::string> failed = device.undo();
    for (std::size_t step = 0; step < failed.size(); ++step) {
        device.forgetLastStep();
    }
    if (!failed.empty()) {
        device.fail(
            fmt::format("these steps failed, and are left to you: {}", fmt::join(failed, "; ")));
    }
    if (privilege.ifAvailable && !wasRoot &&
        device.attempt(script("ls /run/taktlab/*.undo")).status == 0) {
        device.fail(
            "what was left there needs root to undo. Log in as root, or allow passwordless sudo.");
    }
    return device.leftoverSteps();
}

} // namespace

bool capturesOn(const Plan& plan, const std::string& device) {
    return plan.capture && plan.capture->device == device;
}

std::string restoreCommand(const DevicePlan& device, const std::string& planSource) {
    return shellText({"takt", "restore", device.netns ? planSource : device.ssh.value_or("local")});
}

Bench::Bench(const Plan& plan, bool readOnly, const std::filesystem::path& programs,
             const Listener& listener, const Progress& progress)
    : plan_(plan) {
    for (const DevicePlan& device : devicesInUse()) {
        connect(device, readOnly, programs, listener, progress);
    }
    for (auto& [name, device] : devices_) {
        progress.throwIfCancelled();
        refuse(device, obstaclesOn(*this, device, readOnly));
    }
}

std::vector<DevicePlan> Bench::devicesInUse() const {
    std::set<std::string> used;
    for (const Cell& cell : plan_.cells) {
        used.merge(plan_.devicesOf(cell));
    }
    std::vector<DevicePlan> devices = plan_.devices;
    std::erase_if(devices, [&](const DevicePlan& each) { return !used.contains(each.name); });
    return devices;
}

Device& Bench::connect(const DevicePlan& device, bool readOnly,
                       const std::filesystem::path& programs, const Listener& listener,
                       const Progress& progress) {
    const auto twin = std::ranges::find_if(
        devices_, [&](const auto& each) { return sameGuard(each.second.plan(), device); });
    if (twin != devices_.end()) {
        return devices_.try_emplace(device.name, device, twin->second).first->second;
    }
    Privilege privilege;
    for (const DevicePlan& each : plan_.devices) {
        if (!readOnly && sameGuard(each, device)) {
            addPrivilege(plan_, each, privilege);
        }
    }
    listener.step(device.name + ": connecting");
    return devices_.try_emplace(device.name, device, privilege, programs, progress).first->second;
}

Words Bench::sshPeersOf(const Device& device) const {
    Words peers;
    if (device.plan().netns) {
        return peers;
    }
    peers.push_back(device.clientAddress());
    for (const auto& [name, other] : devices_) {
        peers.push_back(!device.plan().ssh && other.plan().ssh ? other.serverAddress() : "");
    }
    std::erase(peers, "");
    return peers;
}

std::vector<std::string> Bench::undo() {
    std::vector<std::string> problems;
    // A guard quotes the step that failed, and does not know whose it was.
    const bool quotable = !hasPrivateUndo(plan_);
    // Against the order of tuning, as devices on one machine may have changed the same thing.
    for (auto& [name, device] : std::views::reverse(devices_)) {
        try {
            if (const std::vector<std::string> failed = device.undo(); !failed.empty()) {
                problems.push_back(
                    fmt::format("{}: could not be put back: {}. Run `{}` to try again{}.", name,
                                quotable ? fmt::format("{}", fmt::join(failed, "; "))
                                         : formatCount(std::ssize(failed), "undo step") + " failed",
                                restoreCommand(device.plan(), plan_.source),
                                quotable ? "" : ", and to see why"));
            }
        } catch (const LinkLost& lost) {
            problems.emplace_back(lost.what());
        }
    }
    return problems;
}

bool Bench::reachable() {
    try {
        for (auto& [name, device] : devices_) {
            device.attempt({"true"});
        }
        return true;
    } catch (const LinkLost&) {
        return false;
    }
}

Restored restore(const std::vector<DevicePlan>& devices, const std::filesystem::path& programs,
                 const Progress& progress) {
    Restored restored;
    for (const DevicePlan& device : devices) {
        try {
            // A user's guard and root's keep separate journals.
            bool root = false;
            int steps = restoreAs(device, {}, programs, progress, root);
            steps += root ? 0 : restoreAs(device, {.ifAvailable = true}, programs, progress, root);
            restored.steps[device.name] = steps;
            restored.words.push_back(fmt::format("{}: {}.", singleLine(device.name),
                                                 steps > 0 ? "undid " + formatCount(steps, "change")
                                                           : "nothing was left to undo"));
        } catch (const SystemError& error) {
            restored.problems.emplace_back(error.what());
        }
    }
    return restored;
}

} // namespace takt::lab
