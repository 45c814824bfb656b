#include "core/lab/campaign/kernel.h"

#include "core/lab/run/own_commands.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt::lab {
namespace {

using namespace std::chrono_literals;

constexpr auto betweenTries = 2s;
constexpr auto longestRebootCommand = 5min;

WrongKernel read(Device& device, const KernelRule& rule) {
    return {device.name(), rule, trimmed(device.run({"uname", "-r", "-v"})),
            device.read("/proc/sys/kernel/random/boot_id").value_or("")};
}

std::string releaseIn(const std::string& uname) {
    return uname.substr(0, uname.find(' '));
}

std::string wanted(const KernelRule& rule) {
    const std::string kind = !rule.realtime   ? "a kernel"
                             : *rule.realtime ? "a PREEMPT_RT kernel"
                                              : "a kernel without PREEMPT_RT";
    return rule.release.empty() ? kind
                                : fmt::format("{} whose release has '{}'", kind, rule.release);
}

void pause(const Progress& progress) {
    for (const auto until = Clock::now() + betweenTries; Clock::now() < until;) {
        progress.throwIfCancelled();
        std::this_thread::sleep_for(50ms);
    }
}

} // namespace

std::string WrongKernel::words() const {
    return fmt::format("{} runs {}, and needs {}", device, releaseIn(running), wanted(rule));
}

bool satisfies(const std::string& uname, const KernelRule& rule) {
    // Before Linux 5.4 it was written with a space.
    const bool realtime = uname.find("PREEMPT_RT") != std::string::npos ||
                          uname.find("PREEMPT RT") != std::string::npos;
    return rule.realtime.value_or(realtime) == realtime &&
           releaseIn(uname).find(rule.release) != std::string::npos;
}

std::vector<WrongKernel> wrongKernels(Bench& bench, const Cell& cell) {
    std::vector<WrongKernel> wrong;
    for (const auto& [name, tuning] : cell.tuning) {
        if (tuning.kernel) {
            if (WrongKernel found = read(bench.device(name), *tuning.kernel);
                !satisfies(found.running, found.rule)) {
                wrong.push_back(std::move(found));
            }
        }
    }
    return wrong;
}

void putBootedFirst(Bench& bench, std::vector<Cell>& cells) {
    if (std::ranges::any_of(cells, [](const Cell& each) { return !each.request.empty(); })) {
        return;
    }
    std::map<std::string, std::string> running;
    std::ranges::stable_partition(cells, [&](const Cell& cell) {
        return std::ranges::all_of(cell.tuning, [&](const auto& each) {
            const auto& [name, tuning] = each;
            if (tuning.kernel && !running.contains(name)) {
                running[name] = read(bench.device(name), *tuning.kernel).running;
            }
            return !tuning.kernel || satisfies(running[name], *tuning.kernel);
        });
    });
}

void startReboots(Bench& bench, const std::vector<WrongKernel>& wrong, const Listener& listener,
                  const Progress& progress) {
    for (const WrongKernel& each : wrong) {
        if (!each.rule.reboot) {
            continue;
        }
        listener.step(each.words() + ": rebooting it");
        Device& device = bench.device(each.device);
        const Command command = Command::own(*each.rule.reboot);
        CommandResult result;
        try {
            GuardLink& link = device.link();
            result =
                link.await(link.ask(TAKT_ASK_START, command.words), longestRebootCommand, progress);
        } catch (const LinkLost&) {
            // That is what a reboot does.
            continue;
        }
        if (result.status != 0 && result.status < CommandResult::signalled) {
            failUnquoted(device, "its reboot command", result, listener);
        }
    }
}

void awaitKernel(const DevicePlan& device, const WrongKernel& wrong,
                 const std::filesystem::path& programs, const Listener& listener,
                 const Progress& progress) {
    const std::string limit = formatWait(wrong.rule.timeout);
    listener.step(wrong.rule.reboot
                      ? fmt::format("Waiting for {} to come back", device.name)
                      : fmt::format("{}. Boot that now: the campaign waits for up to {}",
                                    wrong.words(), limit));
    std::string obstacle = wrong.words() + ".";
    for (const auto deadline = Clock::now() + std::chrono::nanoseconds(wrong.rule.timeout);
         Clock::now() < deadline;) {
        pause(progress);
        std::optional<WrongKernel> now;
        try {
            Device reached(device, {}, programs, progress);
            now = read(reached, wrong.rule);
        } catch (const SystemError& error) {
            obstacle = error.what();
            continue;
        }
        if (satisfies(now->running, now->rule)) {
            return;
        }
        obstacle = now->words() + ".";
        // A person may try again, but the command would only do the same.
        if (wrong.rule.reboot && now->bootId != wrong.bootId) {
            throw SystemError(fmt::format(
                "After its reboot, {} Fix the reboot command, and go on with --resume.", obstacle));
        }
    }
    throw SystemError(fmt::format("Gave up waiting after {}: {}", limit, obstacle));
}

} // namespace takt::lab
