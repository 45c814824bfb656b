#include "core/lab/run/setup.h"

#include "core/import/recording_import.h"
#include "core/lab/run/own_commands.h"
#include "core/lab/run/spike_trap.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "core/lab/tuning/steps.h"
#include "core/model/private_text.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace takt::lab {
namespace {

// A NIC that is further than this from CLOCK_TAI launches frames visibly off.
constexpr Nanos mostNicOffset = 100'000;
// Well above the doubt in a reading, even on a slow clocksource.
constexpr double leastClockStep = 100'000;

bool offloadsTime(const Tuning& tuning) {
    return (tuning.root && tuning.root->offload) ||
           std::ranges::any_of(tuning.queues, [](const QueueQdisc& each) {
               return std::holds_alternative<Etf>(each.settings) &&
                      std::get<Etf>(each.settings).offload;
           });
}

} // namespace

Setup::Setup(Bench& bench, const Cell& cell, bool dryRun) : bench_(bench), cell_(cell) {
    for (const std::string& name : bench.plan().devicesOf(cell)) {
        tuners_.try_emplace(name, bench.device(name), dryRun);
    }
}

void Setup::keepStamping(Tuner& tuner, const Tuning& tuning) const {
    const std::string& name = tuner.device().name();
    bool sends = false;
    bool others = tuning.ptp4l && tuning.ptp4l->hardwareStamps;
    for (const StreamPlan& stream : cell_.streams) {
        sends = sends || (stream.sender == name && stream.stamps == "hardware");
        others = others || (stream.receiver == name && stream.receiverHardwareStamps);
    }
    if (sends || others) {
        keepStampingSwitch(tuner, tuner.interface(), sends);
    }
    if (const auto& capture = bench_.plan().capture;
        capture && capture->device == name && capture->hardwareStamps) {
        keepStampingSwitch(tuner, capture->interface, false);
    }
}

void Setup::tune(Tuner& tuner, const Tuning& tuning, const Listener& listener,
                 const Progress& progress) {
    if (tuning.vlan) {
        addVlan(tuner, *tuning.vlan);
    }
    runOwnCommands(tuner, tuning.commands, listener, progress);
    if (tuning.pauseIrqbalance) {
        pauseIrqbalance(tuner);
    }
    if (tuning.otherIrqCpus && !earlierTwin(tuner, &Tuning::otherIrqCpus)) {
        moveAllIrqs(tuner, *tuning.otherIrqCpus);
    }
    for (const Irq& irq : tuning.irqs) {
        tuneIrqs(tuner, irq);
    }
    if (tuning.governor) {
        setGovernor(tuner, *tuning.governor);
    }
    if (tuning.cpuLatency) {
        holdCpuLatency(tuner, *tuning.cpuLatency);
    }
    keepStamping(tuner, tuning);
    if (tuning.ptp4l) {
        syncs_.push_back(ClockSync::start(tuner, *tuning.ptp4l));
    }
    if (tuning.phc2sys) {
        syncs_.push_back(ClockSync::start(tuner, *tuning.phc2sys, tuning.ptp4l.has_value()));
    }
    if (tuning.shieldCpus) {
        const std::optional<std::string> twin = earlierTwin(tuner, &Tuning::shieldCpus);
        shields_[tuner.device().name()] =
            twin ? shields_.at(*twin) : shieldCpus(tuner, *tuning.shieldCpus);
    }
}

std::optional<std::string> Setup::earlierTwin(Tuner& tuner,
                                              std::optional<std::string> Tuning::*setting) {
    const auto bootOf = [](Tuner& each) {
        return each.device().read("/proc/sys/kernel/random/boot_id");
    };
    const std::string& own = tuner.device().name();
    for (auto& [name, other] : tuners_) {
        if (name >= own) {
            break;
        }
        if (cell_.tuningOf(name).*setting == cell_.tuningOf(own).*setting && bootOf(other) &&
            bootOf(other) == bootOf(tuner)) {
            return name;
        }
    }
    return std::nullopt;
}

void Setup::apply(const Listener& listener, const Progress& progress) {
    // On every device first, because a reset at one end takes the link down at the other.
    for (auto& [name, tuner] : tuners_) {
        progress.throwIfCancelled();
        const Tuning& tuning = cell_.tuningOf(name);
        if (cell_.tuning.contains(name)) {
            listener.step(name + ": tuning");
        }
        tuneNic(tuner, tuning.nic);
        if (tuning.changesQdiscs()) {
            tuneQdiscs(tuner, tuning);
        }
    }
    for (auto& [name, tuner] : tuners_) {
        if (!tuner.interface().empty() && cell_.kind != TestKind::wakeup) {
            waitForCarrier(tuner, progress);
        }
        progress.throwIfCancelled();
        tune(tuner, cell_.tuningOf(name), listener, progress);
    }
    for (const StreamPlan& stream : cell_.streams) {
        if (cell_.trace) {
            startTrace(tuners_.at(stream.sender), cell_, stream);
        }
    }
    for (ClockSync& sync : syncs_) {
        listener.step("Waiting for " + sync.title() + " to lock");
        sync.awaitLock(progress);
    }
}

void Setup::describe(Tuner& tuner, KeyValues& setup) {
    Device& device = tuner.device();
    const std::string prefix = device.name() + ".";
    constexpr const char* facts = R"sh(
        echo "kernel=$(uname -r -v)"; echo "machine=$(uname -m)"; echo "host=$(uname -n)"
        read -r line < /proc/cmdline && echo "kernel_command_line=$line"
        read -r line < /proc/sys/kernel/random/boot_id && echo "boot_id=$line"
        read -r line < /proc/sys/kernel/sched_rt_runtime_us && echo "rt_runtime_us=$line"
        read -r line < /proc/sys/kernel/sched_rt_period_us && echo "rt_period_us=$line"
        [ -n "$1" ] && echo "interface=$1" &&
            read -r line < "/sys/class/net/$1/speed" && echo "speed=$line")sh";
    KeyValues found = parseKeyValues(device.attempt(script(facts, {tuner.interface()})).out);
    found.merge(device.clocks(device.plan().interface));
    if (const auto line = found.find("kernel_command_line"); line != found.end()) {
        line->second = timingParameters(line->second);
    }
    bootTimes_[device.name()] = device.figure(found, "boot_time_ns");
    for (const auto& [key, value] : found) {
        if (key != "realtime_ns" && key != "boot_time_ns" && key != "discipline" &&
            key != "phc_frequency" && !value.empty()) {
            setup[prefix + key] = value;
        }
    }
    // Launch times are on TAI and stamps on UTC, so a change of the offset in mid-run shifts them.
    tuner.expect({.name = "tai_offset_s",
                  .read = [&device] { return device.clocks(std::nullopt)["tai_offset_s"]; },
                  .wanted = found["tai_offset_s"],
                  .onlyWatched = true});

    const Tuning& tuning = cell_.tuningOf(device.name());
    if (offloadsTime(tuning) && found.contains("phc_minus_tai_ns")) {
        const auto apart = static_cast<double>(device.figure(found, "phc_minus_tai_ns"));
        // An i210 ignores the seconds of a launch time.
        if (std::abs(std::remainder(apart, nanosPerSecond)) > mostNicOffset) {
            device.fail(
                fmt::format("the clock of {} is {} from CLOCK_TAI, and offload takes the two to be "
                            R"(equal. Add phc2sys = {{ steer = "nic" }} to the tuning.)",
                            tuner.interface(), formatDuration(apart)));
        }
    }
}

/// A sender notices a step by itself. This is for those that receive, capture or answer.
void Setup::checkClock(Device& device, Run& run) const {
    const Nanos step = wrappingDifference(
        device.figure(device.clocks(std::nullopt), "boot_time_ns"), bootTimes_.at(device.name()));
    if (std::abs(static_cast<double>(step)) > leastClockStep) {
        worsen(run, RunState::partial, "clock_stepped",
               fmt::format("{}: its clock was {} during the run, and its stamps jump there.",
                           device.name(), clockStepText(step)));
    }
}

void Setup::checkQueues(Tuner& tuner, Run& run) {
    Device& device = tuner.device();
    const Words show{"tc", "qdisc", "show", "dev", tuner.interface()};
    const Result shown = device.attempt(show);
    // Without tc, the probe's own stamps still tell afterwards.
    if (shown.status != 0) {
        return;
    }
    const QdiscTree tree(shown.out);
    if (!cell_.tuningOf(device.name()).changesQdiscs()) {
        tuner.expect(
            {.name = "qdisc",
             .read = [&device, show] { return QdiscTree(device.attempt(show).out).text(); },
             .wanted = tree.text(),
             .onlyWatched = true});
    }
    for (const StreamPlan& stream : cell_.streams) {
        if (!stream.leaves(device.name())) {
            continue;
        }
        if (const auto obstacle = tree.obstacle(stream)) {
            device.fail(fmt::format("on {}, {}", tuner.interface(), *obstacle));
        }
        if (const Qdisc* etf = tree.etfOf(stream.priority); etf != nullptr && stream.margin) {
            run.setup[streamKey(stream.name, "delta_ns")] =
                wordAfter(etf->options, "delta").value_or("");
            run.setup[streamKey(stream.name, "etf_offload")] =
                wordAfter(etf->options, "offload").value_or("");
        }
    }
}

void Setup::readBefore(RunData& data) {
    for (auto& [name, tuner] : tuners_) {
        describe(tuner, data.run.setup);
        if (cell_.kind != TestKind::wakeup && !tuner.interface().empty()) {
            checkQueues(tuner, data.run);
        }
        tuner.readBefore(data.run.setup);
    }
    for (ClockSync& sync : syncs_) {
        data.tracks.push_back(sync.record());
    }
}

void Setup::poll() {
    for (ClockSync& sync : syncs_) {
        sync.poll();
    }
}

void Setup::readAfter(Run& run) {
    for (const ClockSync& sync : syncs_) {
        lockHeld_ = sync.report(run) && lockHeld_;
    }
    for (const auto& [name, tuner] : tuners_) {
        checkClock(bench_.device(name), run);
        for (std::string& fault : tuner.readAfter(run.setup, run.notices)) {
            worsen(run, RunState::failed, "setting_lost", std::move(fault));
        }
    }
}

Words Setup::probeCommand(const std::string& device, const Words& arguments) const {
    const Words probe = bench_.device(device).probe(arguments);
    // It must be inside before it pins itself.
    return shields_.contains(device) ? script(R"(echo $$ > "$1" && shift && exec "$@")",
                                              Words{shields_.at(device)} + probe)
                                     : probe;
}

bool Setup::keepsPtpTime(const std::string& device, bool nicClock) const {
    const Tuning& tuning = cell_.tuningOf(device);
    return lockHeld_ && tuning.ptp4l &&
           (tuning.ptp4l->hardwareStamps == nicClock || tuning.phc2sys);
}

bool Setup::keepsNicInStep(const std::string& device) const {
    return lockHeld_ && cell_.tuningOf(device).phc2sys;
}

} // namespace takt::lab
