#include "core/lab/run/setup.h"

#include "core/import/recording_import.h"
#include "core/lab/run/obstacles.h"
#include "core/lab/run/own_commands.h"
#include "core/lab/run/tracing.h"
#include "core/lab/tuning/qdisc_tree.h"
#include "core/lab/tuning/steps.h"
#include "core/model/private_text.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt::lab {

Setup::Setup(Bench& bench, const Cell& cell, bool dryRun) : bench_(bench), cell_(cell) {
    for (const std::string& name : bench.plan().devicesOf(cell)) {
        tuners_.try_emplace(name, bench.device(name), dryRun);
    }
}

void Setup::keepTimestamping(Tuner& tuner, const Tuning& tuning) const {
    const std::string& name = tuner.device().name();
    bool sends = false;
    bool others = tuning.ptp4l && tuning.ptp4l->hardwareTimestamps;
    for (const StreamPlan& stream : cell_.streams) {
        sends = sends || (stream.sender == name && stream.timestamps == "hardware");
        others = others || (stream.receiver == name && stream.receiverHardwareTimestamps);
    }
    if (sends || others) {
        keepTimestampingSwitch(tuner, tuner.interface(), sends);
    }
    if (const auto& capture = bench_.plan().capture;
        capture && capture->device == name && capture->hardwareTimestamps) {
        keepTimestampingSwitch(tuner, capture->interface, false);
    }
}

void Setup::survey(Tuner& tuner) {
    Device& device = tuner.device();
    const Tuning& tuning = cell_.tuningOf(device.name());
    const Surroundings found = Surroundings::read(device, cell_);
    // In a dry run the first commands, which may clear the way, have not been run.
    if (!tuner.dryRun() || std::ranges::none_of(tuning.commands, &OwnCommand::first)) {
        refuse(device, obstaclesTo(bench_.plan(), cell_, device, found));
    }
    for (Notice& caution : cautionsFor(bench_, cell_, device, found)) {
        caution.text.insert(0, device.name() + ": ");
        cautions_.push_back(std::move(caution));
    }
    parts_[device.name()] = {fitted(tuning, *found.nic.driver), found.nic.driver};
    clocks_.add(tuner, tuning, found.nic, found.daemons);
}

void Setup::tune(Tuner& tuner, Part& part, const Listener& listener, const Progress& progress) {
    const Tuning& tuning = part.tuning;
    if (tuning.vlan) {
        addVlan(tuner, *tuning.vlan);
    }
    runOwnCommands(tuner, tuning.commands, false, listener, progress);
    if (tuning.pauseIrqbalance) {
        pauseIrqbalance(tuner);
    }
    if (tuning.otherIrqCpus && !earlierTwin(tuner, &Tuning::otherIrqCpus)) {
        moveAllIrqs(tuner, *tuning.otherIrqCpus);
    }
    for (const Irq& irq : tuning.irqs) {
        part.pinnedIrqs.merge(tuneIrqs(tuner, irq, *part.driver));
    }
    if (tuning.timerPriority) {
        setTimerPriority(tuner, *tuning.timerPriority);
    }
    if (tuning.governor) {
        setGovernor(tuner, *tuning.governor);
    }
    if (tuning.cpuLatency) {
        holdCpuLatency(tuner, *tuning.cpuLatency);
    }
    keepTimestamping(tuner, tuning);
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
    // Each step on every device before the next: they may share a cable, or a machine.
    const auto each = [&](const auto& step) {
        for (auto& [name, tuner] : tuners_) {
            progress.throwIfCancelled();
            step(tuner, cell_.tuningOf(name));
        }
    };
    links_.emplace(bench_, cell_);
    each([&](Tuner& tuner, const Tuning& tuning) {
        if (cell_.tuning.contains(tuner.device().name())) {
            listener.step(tuner.device().name() + ": tuning");
        }
        runOwnCommands(tuner, tuning.commands, true, listener, progress);
    });
    each([&](Tuner& tuner, const Tuning&) { survey(tuner); });
    clocks_.prepare();
    each([&](Tuner& tuner, const Tuning&) {
        const Part& part = parts_.at(tuner.device().name());
        links_->awaitWhenUndone(tuner);
        tuneNic(tuner, part.tuning.nic, *part.driver);
        if (part.tuning.changesQdiscs()) {
            tuneQdiscs(tuner, part.tuning, *part.driver);
        }
    });
    if (!tuners_.begin()->second.dryRun()) {
        links_->await(listener, progress);
    }
    clocks_.settle();
    each([&](Tuner& tuner, const Tuning&) {
        tune(tuner, parts_.at(tuner.device().name()), listener, progress);
    });
    const std::vector<std::string> traced = cell_.tracedDevices();
    for (std::size_t index = 0; index < traced.size(); ++index) {
        startTrace(tuners_.at(traced[index]), traceFolder(cell_, index));
    }
    clocks_.lock(listener, progress);
}

void Setup::greetNeighbours(const Listener& listener, const Progress& progress) const {
    links_.value().greetNeighbours(listener, progress);
}

void Setup::describe(Tuner& tuner, Settings& settings) {
    Device& device = tuner.device();
    constexpr const char* facts = R"sh(
        echo "kernel=$(uname -r -v)"; echo "machine=$(uname -m)"; echo "host=$(uname -n)"
        read -r line < /proc/sys/kernel/random/boot_id && echo "boot_id=$line"
        read -r line < /proc/sys/kernel/sched_rt_runtime_us && echo "rt_runtime_us=$line"
        read -r line < /proc/sys/kernel/sched_rt_period_us && echo "rt_period_us=$line"
        [ -n "$1" ] && echo "interface=$1" &&
            read -r line < "/sys/class/net/$1/speed" && echo "speed=$line")sh";
    KeyValues found = parseKeyValues(device.attempt(script(facts, {tuner.interface()})).out);
    found.merge(device.clocks(device.plan().interface));
    found["kernel_command_line"] = timingParameters(device.read("/proc/cmdline").value_or(""));
    clocks_.readBefore(device.name(), found);
    for (const char* key :
         {"realtime_ns", "boot_time_ns", "discipline", "phc_frequency", "pending", "date"}) {
        found.erase(key);
    }
    for (const auto& [key, value] : found) {
        if (!value.empty()) {
            constexpr std::array incidental{"boot_id", "phc_minus_tai_ns", "clock_rate_ppb",
                                            "clock_pending_ns"};
            settings.set(device.name(), key, value);
            settings(device.name(), key).incidental = std::ranges::count(incidental, key) > 0;
        }
    }
}

/// The kernel gives a frame that the NIC did not timestamp the time of its own clock, unmarked.
void Setup::checkCaptureTimestamps(Run& run) const {
    const std::optional<CapturePlan>& capture = bench_.plan().capture;
    if (!cell_.kind.isOneWay() || !capture || !capture->device || !capture->hardwareTimestamps) {
        return;
    }
    const std::string setting =
        bench_.device(*capture->device).clocks(capture->interface)["stamping"];
    if (!setting.empty() && !setting.ends_with(",1")) {
        worsen(
            run, RunState::failed, "mixed_timestamps",
            fmt::format("{}: {} stopped timestamping every frame in hardware during the run, so "
                        "the capture "
                        "mixes two clocks. Something changed that, as ptp4l does when it starts.",
                        *capture->device, capture->interface));
    }
}

void Setup::checkQueues(Tuner& tuner, Run& run) {
    Device& device = tuner.device();
    const Words show{"tc", "qdisc", "show", "dev", tuner.interface()};
    const CommandResult shown = device.attempt(show);
    // Without tc, the probe's own timestamps still tell afterwards.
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
            run.settings(stream.name, "delta_ns").before =
                wordAfter(etf->options, "delta").value_or("");
            run.settings(stream.name, "etf_offload").before =
                wordAfter(etf->options, "offload").value_or("");
        }
    }
}

void Setup::readBefore(RunData& data) {
    for (auto& [name, tuner] : tuners_) {
        describe(tuner, data.run.settings);
        if (cell_.kind.needsLink() && !tuner.interface().empty()) {
            checkQueues(tuner, data.run);
        }
        tuner.readBefore(data.run.settings);
        if (Part& part = parts_.at(name); !part.pinnedIrqs.empty()) {
            part.irqs.emplace(tuner.device(), part.pinnedIrqs);
        }
    }
    clocks_.record(data);
    data.run.notices.insert(data.run.notices.end(), cautions_.begin(), cautions_.end());
}

void Setup::readAfter(Run& run, double shareSent) {
    clocks_.readAfter(run);
    links_.value().readAfter(run);
    checkCaptureTimestamps(run);
    for (const auto& [name, tuner] : tuners_) {
        for (std::string& fault : tuner.readAfter(run.settings, run.notices)) {
            worsen(run, RunState::failed, "setting_lost", std::move(fault));
        }
        std::int64_t cycles = 0;
        for (const StreamPlan& stream : cell_.streams) {
            const bool here =
                cell_.kind.sendsFrames && (stream.leaves(name) || stream.receiver == name);
            cycles = std::max(cycles, here ? static_cast<std::int64_t>(
                                                 shareSent * static_cast<double>(stream.count))
                                           : 0);
        }
        if (const std::optional<IrqWatch>& irqs = parts_.at(name).irqs) {
            irqs->readAfter(run, cycles, cell_.load.iperf.empty());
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
    const auto masters = std::ranges::count_if(cell_.tuning, [](const auto& each) {
        return each.second.ptp4l && each.second.ptp4l->master;
    });
    return clocks_.lockHeld() && tuning.ptp4l && masters <= 1 &&
           (tuning.ptp4l->hardwareTimestamps == nicClock || tuning.phc2sys);
}

bool Setup::keepsNicInStep(const std::string& device) const {
    return clocks_.lockHeld() && cell_.tuningOf(device).phc2sys;
}

} // namespace takt::lab
