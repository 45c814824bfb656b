#include "core/lab/doctor/reading.h"

#include "core/lab/campaign/kernel.h"
#include "core/lab/tuning/clock_keeper.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "core/lab/tuning/steps.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace takt::lab {
namespace {

constexpr std::size_t mostInterfaces = 16;

std::string aheadOrBehind(double ns) {
    return formatDuration(std::abs(ns)) + (ns < 0 ? " behind" : " ahead");
}

class DeviceReading {
public:
    DeviceReading(Device& device, const std::vector<const Tuning*>& tunings,
                  std::vector<Finding>& findings)
        : device_(device), tunings_(tunings), findings_(findings) {}

    void all(const Words& interfaces) {
        kernel();
        cpus();
        clocks();
        daemons();
        for (const std::string& interface : interfaces) {
            nic(interface);
        }
    }

private:
    /// A warning with its fix, unless it is good.
    void judge(const char* check, bool good, const std::string& ifGood, const std::string& ifBad,
               const std::string& evidence, const std::string& fix) {
        findings_.push_back({good ? Finding::Level::ok : Finding::Level::warning, device_.name(),
                             check, good ? ifGood : ifBad, evidence, good ? "" : fix});
    }

    template <typename Test>
    bool planAlways(Test test) const {
        return !tunings_.empty() &&
               std::ranges::all_of(tunings_, [&](const Tuning* each) { return test(*each); });
    }

    void kernel() {
        const std::string version = trimmed(device_.run({"uname", "-r", "-v", "-m"}));
        judge("kernel", satisfies(version, {.realtime = true}), "The kernel is PREEMPT_RT",
              "The kernel is not PREEMPT_RT", version,
              "Wake-ups can be milliseconds late. Boot a real-time kernel, or allow for that in "
              "the margin.");
        if (device_.attempt({"grep", "-qw", "hypervisor", "/proc/cpuinfo"}).status == 0) {
            judge("virtual_machine", false, "", "It is a virtual machine",
                  "/proc/cpuinfo has the flag 'hypervisor'",
                  "Measure on real hardware, as the host decides a virtual machine's timing. Until "
                  "then, keep origin = \"emulated\" in the plan.");
        }
        if (const auto runtime = device_.read("/proc/sys/kernel/sched_rt_runtime_us")) {
            judge("rt_throttling",
                  runtime == "-1" || runtime == device_.read("/proc/sys/kernel/sched_rt_period_us"),
                  "Real-time tasks are not throttled", "Real-time tasks are throttled",
                  "sched_rt_runtime_us is " + *runtime,
                  "Run `sysctl kernel.sched_rt_runtime_us=-1`. This matters only if real-time work "
                  "fills a CPU.");
        }
    }

    void cpus() {
        if (const Words files = governorFiles(device_);
            !files.empty() &&
            !planAlways([](const Tuning& each) { return each.governor.has_value(); })) {
            const Words found = wordsOf(device_.attempt(Words{"cat"} + files).out);
            const std::set<std::string> governors(found.begin(), found.end());
            judge("governor", governors == std::set<std::string>{"performance"},
                  "The CPUs run at a steady speed", "The CPUs change their speed",
                  fmt::format("scaling_governor is {}", fmt::join(governors, ", ")),
                  R"(Add governor = "performance" to the tuning.)");
        }
        const Words exits = wordsOf(
            device_.attempt(script("cat /sys/devices/system/cpu/cpu0/cpuidle/state*/latency")).out);
        if (!exits.empty() &&
            !planAlways([](const Tuning& each) { return each.cpuLatency.has_value(); })) {
            judge("cpu_latency", leadingNumber(exits.back()) <= 2, "The CPUs do not sleep deeply",
                  "The CPUs sleep deeply",
                  fmt::format("the deepest idle state takes {} µs to leave", exits.back()),
                  R"(Add cpu_latency = "0us" to the tuning.)");
        }
        if (!planAlways([](const Tuning& each) { return each.pauseIrqbalance; })) {
            const Words pids = processesNamed(device_, "irqbalance");
            judge("irqbalance", pids.empty(), "Nothing moves its interrupts",
                  "irqbalance moves its interrupts",
                  pids.empty() ? "irqbalance is not running"
                               : "irqbalance runs as process " + pids[0],
                  "Add irqbalance = false to the tuning.");
        }
    }

    void clocks() {
        const Nanos before = timeNow();
        KeyValues said = device_.clocks(std::nullopt);
        const double doubt = static_cast<double>(timeNow() - before) / 2;
        const std::string& source = said["clocksource"];
        judge("clocksource", source != "hpet" && source != "acpi_pm" && source != "jiffies",
              "Its clock is quick to read", "Its clock is slow to read",
              fmt::format("the clocksource is {}; CLOCK_TAI is {} s ahead of UTC", source,
                          said["tai_offset_s"]),
              "Each timestamp then costs microseconds. See in `dmesg` why the kernel gave up the "
              "CPU's "
              "own counter.");
        if (device_.plan().ssh) {
            const double ahead = static_cast<double>(wrappingDifference(
                                     device_.wholeValue(said, "realtime_ns"), before)) -
                                 doubt;
            judge("wall_clock", std::abs(ahead) < doubt + nanosPerSecond,
                  "Its date agrees with this machine's", "Its date differs from this machine's",
                  fmt::format("it is {}, give or take {}", aheadOrBehind(ahead),
                              formatDuration(doubt)),
                  "Period deviation does not need it, but launch error does. Set its clock, or add "
                  "ptp4l to the tuning.");
        }
    }

    void daemons() {
        const auto planEver = [&](auto test) {
            return std::ranges::any_of(tunings_, [&](const Tuning* each) { return test(*each); });
        };
        for (const Daemon& daemon : daemonsOf(device_, {})) {
            ownPtp_ = ownPtp_ || daemon.kind == Daemon::Kind::ptp;
            if (daemon.kind == Daemon::Kind::ntp && planEver(needsSteadyClock)) {
                judge("time_daemon", true, "NTP is paused for each run, and put back", "",
                      daemon.title() + " is running, and its corrections would reach the wire", "");
            } else if (daemon.kind == Daemon::Kind::ptp && tunings_.empty()) {
                judge("ptp_daemon", false, "", "It runs PTP daemons of its own",
                      daemon.title() + " is running",
                      "A plan with phc2sys, ptp4l or offload must stop them in commands, with "
                      "first = true, or use them, with synchronised = true.");
            } else if (daemon.kind == Daemon::Kind::network && planEver(mayResetLink)) {
                judge("network_manager", false, "", "A network manager may answer the link's reset",
                      (daemon.name == "systemd-network" ? "systemd-networkd" : daemon.name) +
                          " is running",
                      "The run waits for the address to come back. To keep it from going, have the "
                      "manager ignore the carrier, or leave the interface alone.");
            }
        }
    }

    void nic(const std::string& name) {
        KeyValues said = device_.clocks(name);
        const std::string facts = fmt::format(
            "{}: driver {}, {}, send timestamps: {}, receive timestamps: {}, PTP clock: {}", name,
            said.contains("driver") ? said["driver"] : "unknown",
            formatCount(transmitQueues(device_, name), "transmit queue"), said["tx_stamps"],
            said["rx_stamps"], said["phc"]);
        judge("nic", said["tx_stamps"].find("software") != std::string::npos,
              name + " can timestamp the frames that it sends",
              "The driver of " + name + " makes no send timestamps", facts,
              "Only a capture or a receiver can then tell when frames left. Add one to the plan.");
        if (const Driver& driver = driverNamed(said["driver"]); driver.launchQueues) {
            judge("driver", true, name + "'s driver has launch time", "",
                  fmt::format("by its source, from queue {}, on models that have it{}",
                              driver.launchQueues->first,
                              driver.offloadResets ? "; offload resets the link" : ""),
                  "");
        }
        if (said.contains("phc_minus_tai_ns") && !ownPtp_ &&
            !planAlways([](const Tuning& each) { return each.phc2sys || each.ptp4l; })) {
            const auto apart = static_cast<double>(device_.wholeValue(said, "phc_minus_tai_ns"));
            judge(
                "nic_clock", std::abs(apart) < 10'000,
                "The clock of " + name + " agrees with CLOCK_TAI",
                "The clock of " + name + " is not on CLOCK_TAI", "it is " + aheadOrBehind(apart),
                R"(Offload and hardware timestamps need them equal. Add phc2sys = { steer = "nic" } to the tuning.)");
        }
        if (const auto eee =
                afterLabel(device_.attempt({"ethtool", "--show-eee", name}).out, "EEE status:");
            eee && eee->starts_with("enabled") &&
            !planAlways([](const Tuning& each) { return each.nic.eee == false; })) {
            judge("eee", false, "", "The link of " + name + " may sleep between frames",
                  "EEE is " + *eee, "Add eee = false to the tuning.");
        }
        if (const CommandResult shown = device_.attempt({"tc", "qdisc", "show", "dev", name});
            shown.status == 0) {
            const QdiscTree tree(shown.out);
            judge("qdisc", tree.isDefault() || planAlways([](const Tuning& each) {
                               return !each.restoreQdisc.empty();
                           }),
                  "The qdisc of " + name + " can be put back", name + " has a qdisc of its own",
                  tree.text(),
                  "A plan can use it as it is. One that changes qdiscs needs restore_qdisc in its "
                  "tuning.");
        }
    }

    Device& device_;
    const std::vector<const Tuning*>& tunings_;
    std::vector<Finding>& findings_;
    bool ownPtp_ = false;
};

} // namespace

void readDevice(Device& device, const std::vector<const Tuning*>& tunings, const Words& interfaces,
                std::vector<Finding>& findings) {
    DeviceReading(device, tunings, findings).all(interfaces);
}

Words physicalInterfaces(Device& device) {
    constexpr const char* list = R"sh(
        for name in $(sed -n "s/:.*//p" /proc/net/dev); do
            [ ! -e "/sys/class/net/$name/device" ] || echo "$name"
        done)sh";
    Words interfaces = wordsOf(device.attempt(script(list)).out);
    interfaces.resize(std::min(interfaces.size(), mostInterfaces));
    return interfaces;
}

} // namespace takt::lab
