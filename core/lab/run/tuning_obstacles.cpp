#include "core/lab/run/obstacles.h"
#include "core/lab/run/shaper_obstacles.h"
#include "core/lab/tuning/clock_keeper.h"
#include "core/lab/tuning/credit.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "core/lab/tuning/ssh_safety.h"
#include "core/lab/tuning/steps.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/ranges.h>

#include <cmath>

namespace takt::lab {
namespace {

bool wantsNicTimestamps(const Cell& cell, const std::string& device) {
    return cell.kind.sendsFrames && std::ranges::any_of(cell.streams, [&](const StreamPlan& each) {
               return each.sender == device && each.timestamps == "hardware";
           });
}

std::string queuesText(const QueueSpan& span) {
    return span.last == span.first + 1 ? fmt::format("queues {} and {}", span.first, span.last)
                                       : fmt::format("queue {} and above", span.first);
}

void checkQueueOffload(const std::string& nic, const char* what,
                       const std::optional<QueueSpan>& able, int queue, Obstacles& obstacles) {
    if (!able) {
        obstacles.push_back(
            fmt::format("{} has no {} in hardware. To run it in software instead, set "
                        "offload = false.",
                        nic, what));
    } else if (!able->holds(queue)) {
        obstacles.push_back(fmt::format("{} has {} on {}, and not on queue {}. Use queue {}; or "
                                        "take queues out of mqprio and give "
                                        "class in place of queue, and Taktlab chooses.",
                                        nic, what, queuesText(*able), queue, able->first));
    }
}

bool opensTwice(const RootQdisc& root) {
    unsigned opened = 0;
    unsigned before = 0;
    for (const GateSchedule::Entry& entry : root.schedule) {
        if ((entry.open & ~before & opened) != 0) {
            return true;
        }
        opened |= before = entry.open;
    }
    return false;
}

void checkOffload(const Tuning& tuning, const std::string& nic, const Driver& driver,
                  Obstacles& obstacles) {
    for (const QueueQdisc& each : tuning.queues) {
        if (const auto* etf = std::get_if<Etf>(&each.settings); etf != nullptr && etf->offload) {
            checkQueueOffload(nic, "launch time", driver.launchQueues, each.queue.value_or(0),
                              obstacles);
            if (driver.ignoresSeconds && etf->delta >= nanosPerSecond / 2) {
                obstacles.push_back(nic +
                                    " ignores the seconds of a launch time, so it cannot hold a "
                                    "frame for half a second. Lower etf's delta.");
            }
        } else if (const auto* cbs = std::get_if<Cbs>(&each.settings);
                   cbs != nullptr && cbs->offload) {
            checkQueueOffload(nic, "cbs", driver.cbsQueues, each.queue.value_or(0), obstacles);
        }
    }
    if (tuning.root && tuning.root->offload && !driver.gates) {
        obstacles.push_back(nic + " has no taprio in hardware. To run it in software instead, set "
                                  "offload = false.");
    } else if (tuning.root && tuning.root->offload && driver.oneWindowEach &&
               opensTwice(*tuning.root)) {
        obstacles.push_back(nic +
                            " cannot open a gate twice in a cycle. Give each class one window, "
                            "which does not run over the cycle's end.");
    }
}

void checkDaemons(const Plan& plan, const Tuning& tuning, const Surroundings& found,
                  Obstacles& obstacles) {
    const bool runsOwn = tuning.ptp4l || tuning.phc2sys;
    const bool disturbs =
        offloadsAnything(tuning) || (tuning.changesNic() && found.nic.driver->resetSetsClock);
    Words titles;
    for (const Daemon& daemon : found.daemons) {
        const bool sameNic = found.nic.hasClock() && daemon.uses(found.nic.value("phc"));
        if ((sameNic && (runsOwn || (disturbs && !plan.synchronised))) ||
            (needsSteadyClock(tuning) && daemon.maySteerSystem()) ||
            (tuning.ptp4l && daemon.name == "ptp4l" && daemon.namesInterface)) {
            titles.push_back(daemon.title());
        }
    }
    if (!titles.empty()) {
        obstacles.push_back(fmt::format(
            "it runs its own {}, which clashes with this plan's {}. Either stop that for the run: "
            R"(commands = [{{ first = true, run = "...", undo = "..." }}] in the tuning. Or use it: )"
            "synchronised = true at the top of the plan, and no phc2sys or ptp4l in the tuning.",
            fmt::join(titles, " and "),
            tuning.ptp4l     ? "ptp4l"
            : tuning.phc2sys ? "phc2sys"
                             : "tuning"));
    }
}

void checkClockAndTimestamps(const Cell& cell, const Tuning& tuning, Device& device,
                             const Surroundings& found, Obstacles& obstacles) {
    const std::string interface = device.plan().interface.value_or("");
    if (!found.nic.hasClock() && tuning.ptp4l && tuning.ptp4l->hardwareTimestamps) {
        obstacles.push_back(interface +
                            " has no PTP hardware clock, which this plan's ptp4l needs. "
                            R"(For software timestamps, set stamps = "software".)");
    }
    if (!found.nic.hasClock() && tuning.phc2sys) {
        obstacles.push_back(interface +
                            " has no PTP hardware clock, which this plan's phc2sys needs. "
                            "Take phc2sys out of the tuning, and any offload.");
    }
    if (!wantsNicTimestamps(cell, device.name())) {
        return;
    }
    if (!found.nic.timestampsSends()) {
        obstacles.push_back(
            fmt::format("{0} has no hardware transmit timestamps: see `ethtool -T {0}`. Use a NIC "
                        R"(that has them, or set the plan's stamps to "software".)",
                        interface));
    } else if (timestampsStarvePtp(tuning, device, found)) {
        obstacles.push_back(interface +
                            " timestamps one frame at a time, so frames that it holds for their "
                            R"(launch time would starve ptp4l. Set stamps = "software", and )"
                            "measure with a tap or a receiver.");
    }
}

/// Only of the plan's own ptp4l: another's priority and patience are not known.
std::optional<PtpNeeds> ptpNeedsOf(const Tuning& tuning, Device& device) {
    if (!tuning.ptp4l) {
        return std::nullopt;
    }
    PtpNeeds needs{.patience = Ptp4l::sendTimestampTimeoutMs * nanosPerMillisecond};
    const std::string config =
        tuning.ptp4l->config ? device.read(*tuning.ptp4l->config).value_or("") : "";
    for (const std::string_view line : partsOf(config, '\n')) {
        if (const Words words = wordsOf(std::string(line));
            words.size() > 1 && words[0] == "socket_priority") {
            needs.priority = std::clamp<std::int64_t>(leadingNumber(words[1]).value_or(0), 0, 15);
        }
    }
    return needs;
}

} // namespace

Surroundings Surroundings::read(Device& device, const Cell& cell) {
    const Tuning& tuning = cell.tuningOf(device.name());
    const std::optional<std::string>& interface = device.plan().interface;
    Surroundings found;
    if (interface && (tuning.needsInterface() || wantsNicTimestamps(cell, device.name()))) {
        found.nic = NicFacts::read(device, *interface);
        if (mayResetLink(tuning) || tuning.ptp4l || tuning.phc2sys) {
            found.daemons = daemonsOf(device, *interface);
        }
    }
    return found;
}

bool timestampsStarvePtp(const Tuning& tuning, Device& device, const Surroundings& found) {
    const bool ptp4l = (tuning.ptp4l && tuning.ptp4l->hardwareTimestamps) ||
                       std::ranges::any_of(found.daemons, [&](const Daemon& each) {
                           return each.name == "ptp4l" && each.uses(found.nic.value("phc"));
                       });
    if (!ptp4l || !offloadsLaunchTime(tuning)) {
        return false;
    }
    const std::string release = device.run({"uname", "-r"});
    const auto part = [&](std::size_t from) {
        return std::clamp<std::int64_t>(leadingNumber(release.substr(from)).value_or(0), 0, 99);
    };
    return 100 * part(0) + part(release.find('.') + 1) < found.nic.driver->oneTimestampBefore;
}

Obstacles obstaclesTo(const Plan& plan, const Cell& cell, Device& device,
                      const Surroundings& found) {
    const Driver& driver = *found.nic.driver;
    const Tuning tuning = fitted(cell.tuningOf(device.name()), driver);
    const std::string interface = device.plan().interface.value_or("");
    Obstacles obstacles;
    checkDaemons(plan, tuning, found, obstacles);
    if (tuning.root && tuning.nic.channels.empty()) {
        if (const auto lack = lackOfQueues(device, *tuning.root, driver)) {
            obstacles.push_back(*lack);
        }
    }
    if (driver.known()) {
        checkOffload(tuning, fmt::format("{} ({})", interface, found.nic.value("driver")), driver,
                     obstacles);
    }
    checkClockAndTimestamps(cell, tuning, device, found, obstacles);
    if (tuning.changesQdiscs()) {
        std::ranges::move(shaperObstacles(cell, device.name(), tuning, linkRateOf(device, tuning),
                                          ptpNeedsOf(tuning, device)),
                          std::back_inserter(obstacles));
    }
    if (tuning.changesQdiscs() && tuning.restoreQdisc.empty()) {
        if (const QdiscTree tree(device.attempt({"tc", "qdisc", "show", "dev", interface}).out);
            !tree.isDefault()) {
            obstacles.push_back(fmt::format("{0} has a root qdisc of its own ({1}), which cannot "
                                            "be rebuilt from what tc shows. "
                                            "Give the commands that make it as restore_qdisc = "
                                            "[...] in the tuning, or remove it "
                                            "with `tc qdisc del dev {0} root`.",
                                            interface, tree.text()));
        }
    }
    return obstacles;
}

Notices cautionsFor(Bench& bench, const Cell& cell, Device& device, const Surroundings& found) {
    const Driver& driver = *found.nic.driver;
    const Tuning& tuning = cell.tuningOf(device.name());
    const std::string nic =
        fmt::format("{} ({})", device.plan().interface.value_or(""), found.nic.value("driver"));
    Notices cautions;
    if (offloadsLaunchTime(tuning) &&
        std::ranges::any_of(cell.streams, [&](const StreamPlan& each) {
            return each.sender == device.name() && each.margin && driver.launchStep > 1 &&
                   std::fmod(each.periodNs, static_cast<double>(driver.launchStep)) != 0;
        })) {
        cautions.push_back(
            note("launch_step", fmt::format("{0} keeps launch times in steps of {1} ns, which add "
                                            "up to that much to the period deviation. "
                                            "A period that is a multiple of {1} ns avoids it.",
                                            nic, driver.launchStep)));
    }
    if (driver.launchHoldsCbsQueue && offloadsLaunchTime(tuning) &&
        std::ranges::any_of(tuning.queues, [](const QueueQdisc& each) {
            return std::holds_alternative<Cbs>(each.settings) &&
                   std::get<Cbs>(each.settings).offload;
        })) {
        cautions.push_back(note(
            "cbs_held", nic + " turns launch time on for both of its reserved queues, so it "
                              "may hold the frames of the cbs queue too. Run cbs in software."));
    }
    if (driver.offloadResets && offloadsAnything(tuning) &&
        carriesSsh(device, bench.sshPeersOf(device))) {
        cautions.push_back(note(
            "reset_under_ssh",
            fmt::format(
                "{} carries ssh, and offload resets it. If its switch port takes longer than the "
                "lease of {} to "
                "forward again, raise the device's lease, or reach it through another interface.",
                nic, formatDuration(static_cast<double>(device.plan().lease)))));
    }
    return cautions;
}

} // namespace takt::lab
