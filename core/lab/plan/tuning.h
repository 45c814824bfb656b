// What a plan may change on a device. docs/plans.md has the keys.
#pragma once

#include "core/network/gates/schedule.h"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace takt::lab {

struct QueueRange {
    int count = 1;
    int first = 0;
};

/// mqprio, taprio or prio. The bands of prio count as classes of one queue each.
struct RootQdisc {
    std::string kind;
    std::array<int, 16> classOfPriority{};
    std::vector<QueueRange> queuesOfClass;
    /// Each class has one queue. They count from 0 until the device's driver is known.
    bool autoQueues = false;

    // taprio only.
    Nanos baseTime = 0;
    std::vector<GateSchedule::Entry> schedule;
    bool offload = false;

    int classOf(std::int64_t priority) const {
        return classOfPriority.at(static_cast<std::size_t>(priority % 16));
    }
    Nanos cycle() const {
        Nanos sum = 0;
        for (const GateSchedule::Entry& each : schedule) {
            sum += each.duration;
        }
        return sum;
    }
    /// Of taprio.
    GateWindows gateOf(std::int64_t priority) const {
        return windowsOf(schedule, cycle(), classOf(priority));
    }
};

struct Etf {
    Nanos delta = 0;
    bool offload = false;
};

struct Cbs {
    std::int64_t idleSlopeKbit = 0;
    std::int64_t sendSlopeKbit = 0;
    std::int64_t highCreditBytes = 0;
    std::int64_t lowCreditBytes = 0;
    bool offload = false;
    /// Its largest frame, from the destination to the FCS. If it is set, only the idle slope is
    /// known until the link's rate is: see withCredits.
    std::optional<std::int64_t> frameBytes;
};

struct Tbf {
    std::int64_t bitsPerSecond = 0;
    std::int64_t burstBytes = 0;
    Nanos latency = 0;
};

struct QueueQdisc {
    /// None for the root.
    std::optional<int> queue;
    std::variant<Etf, Cbs, Tbf> settings;
};

struct Vlan {
    int id = 0;
    /// With its prefix length.
    std::optional<std::string> address;
    std::map<int, int> pcpOfPriority;
};

/// Keys are ethtool's own words, and values as it takes them.
using EthtoolSettings = std::map<std::string, std::string>;

struct Nic {
    EthtoolSettings channels;
    EthtoolSettings coalesce;
    EthtoolSettings offloads;
    std::optional<bool> eee;
    std::optional<std::int64_t> speedMbit;
};

struct Irq {
    /// A part of the name, to choose among the interface's interrupts.
    std::string match;
    /// Only those that serve this transmit queue.
    std::optional<int> queue;
    /// Any interrupt of the machine, by its number or its whole name.
    std::optional<std::string> exactly;
    std::optional<std::string> cpus;
    std::optional<std::int64_t> priority;
};

/// A time daemon is locked once its offset stays within the tolerance.
struct LockRule {
    Nanos tolerance = 0;
    Nanos timeout = 0;
};

struct Ptp4l {
    static constexpr int sendTimestampTimeoutMs = 50;

    bool master = false;
    bool hardwareTimestamps = true;
    /// A configuration file on the device.
    std::optional<std::string> config;
    LockRule lock;

    bool steersSystem() const { return !master && !hardwareTimestamps; }
};

struct Phc2sys {
    bool steersSystem = false;
    LockRule lock;
};

/// Shell commands, run as they are written.
struct OwnCommand {
    std::string run;
    std::optional<std::string> undo;
    /// What it prints is recorded, before and after the run.
    std::optional<std::string> check;
    /// The user vouches that these and their output hold no secret. Else only digests are stored.
    bool storeText = false;
    /// It runs before every other change, and is undone after them.
    bool first = false;
};

/// The kernel that a device must be running.
struct KernelRule {
    /// Whether it is PREEMPT_RT.
    std::optional<bool> realtime;
    /// A part of `uname -r`.
    std::string release;
    /// A shell command that boots it. Without one, the user is waited for.
    std::optional<std::string> reboot;
    Nanos timeout = 0;

    bool operator==(const KernelRule&) const = default;
};

struct Tuning {
    std::optional<KernelRule> kernel;
    Nic nic;
    std::optional<RootQdisc> root;
    std::vector<QueueQdisc> queues;
    /// Shell commands that rebuild the device's own root qdisc.
    std::vector<std::string> restoreQdisc;
    std::optional<Vlan> vlan;
    std::optional<Ptp4l> ptp4l;
    std::optional<Phc2sys> phc2sys;
    /// The daemons may step the system's clock, however far.
    bool stepDate = false;
    std::vector<Irq> irqs;
    /// For the kernel's threads in which the timers of etf and taprio expire.
    std::optional<std::int64_t> timerPriority;
    /// The CPUs for every interrupt of the machine that `irqs` does not place.
    std::optional<std::string> otherIrqCpus;
    bool pauseIrqbalance = false;
    std::optional<std::string> shieldCpus;
    std::optional<Nanos> cpuLatency;
    std::optional<std::string> governor;
    std::vector<OwnCommand> commands;

    bool changesQdiscs() const { return root || !queues.empty(); }
    bool changesNic() const {
        return !nic.channels.empty() || !nic.coalesce.empty() || !nic.offloads.empty() || nic.eee ||
               nic.speedMbit;
    }
    bool steersSystemClock() const {
        return (ptp4l && ptp4l->steersSystem()) || (phc2sys && phc2sys->steersSystem);
    }
    bool needsInterface() const {
        return changesQdiscs() || changesNic() || vlan || ptp4l || phc2sys || !irqs.empty();
    }
    bool needsRoot() const {
        return needsInterface() || otherIrqCpus || pauseIrqbalance || shieldCpus || cpuLatency ||
               governor || timerPriority;
    }
};

} // namespace takt::lab
