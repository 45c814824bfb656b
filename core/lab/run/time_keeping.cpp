#include "core/lab/run/time_keeping.h"

#include "core/import/recording_import.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <cmath>

namespace takt::lab {
namespace {

// A NIC that is further than this from CLOCK_TAI launches frames visibly off.
constexpr double mostNicOffset = 100'000;
// Well above the doubt in a reading, even on a slow clocksource.
constexpr double leastClockStep = 100'000;

} // namespace

void TimeKeeping::add(Tuner& tuner, const Tuning& tuning, const NicFacts& nic,
                      const std::vector<Daemon>& daemons) {
    members_.try_emplace(tuner.device().name(),
                         Member{tuner, tuning, *nic.driver, {tuner, tuning, nic, daemons}});
}

void TimeKeeping::prepare() {
    for (auto& [name, member] : members_) {
        member.keeper.prepare();
    }
}

void TimeKeeping::settle() {
    for (auto& [name, member] : members_) {
        member.keeper.settle();
    }
}

void TimeKeeping::awaitLocks(const Listener& listener, const Progress& progress) {
    for (; locked_ < syncs_.size(); ++locked_) {
        listener.step("Waiting for " + syncs_[locked_].title() + " to lock");
        syncs_[locked_].awaitLock(progress);
    }
}

void TimeKeeping::lock(const Listener& listener, const Progress& progress) {
    for (auto& [name, member] : members_) {
        member.keeper.awaitOwnDaemons(listener, progress);
        if (member.tuning.phc2sys && !member.isSlave()) {
            syncs_.push_back(ClockSync::startPhc2sys(member.tuner, member.tuning));
        }
    }
    awaitLocks(listener, progress);
    std::map<std::string, const ClockSync*> ptp4l;
    for (auto& [name, member] : members_) {
        if (member.tuning.ptp4l) {
            ptp4l[name] = &syncs_.emplace_back(ClockSync::startPtp4l(member.tuner, member.tuning));
        }
    }
    awaitLocks(listener, progress);
    for (auto& [name, member] : members_) {
        if (member.tuning.phc2sys && member.isSlave()) {
            if (const auto announced = ptp4l.at(name)->log().utcOffset();
                announced && member.tuning.ptp4l->hardwareTimestamps) {
                member.keeper.setTaiOffset(*announced);
            }
            syncs_.push_back(ClockSync::startPhc2sys(member.tuner, member.tuning));
        }
    }
    awaitLocks(listener, progress);
}

void TimeKeeping::readBefore(const std::string& device, const KeyValues& said) {
    Member& member = members_.at(device);
    Device& own = member.tuner.device();
    member.bootTime = own.wholeValue(said, "boot_time_ns");
    // Launch times are on TAI and timestamps on UTC, so a change of the offset in mid-run shifts
    // them.
    member.tuner.expect({.name = "tai_offset_s",
                         .read = [&own] { return own.clocks(std::nullopt)["tai_offset_s"]; },
                         .wanted = std::to_string(own.wholeValue(said, "tai_offset_s")),
                         .onlyWatched = true});
    if (!offloadsTime(member.tuning) || !said.contains("phc_minus_tai_ns")) {
        return;
    }
    const auto apart = static_cast<double>(own.wholeValue(said, "phc_minus_tai_ns"));
    // A schedule of gates counts from its base time, with all its seconds.
    const bool wholeSecondsPass =
        member.driver.ignoresSeconds && !(member.tuning.root && member.tuning.root->offload);
    if (std::abs(wholeSecondsPass ? std::remainder(apart, nanosPerSecond) : apart) >
        mostNicOffset) {
        own.fail(fmt::format(
            "the clock of {} is {} from CLOCK_TAI, and offload takes the two to be equal. Add "
            R"(phc2sys = {{ steer = "{}" }} to the tuning; or if the device's own daemons )"
            "keep them together, see that those set the kernel's TAI offset.",
            member.tuner.interface(), formatDuration(apart), member.isSlave() ? "system" : "nic"));
    }
}

void TimeKeeping::record(RunData& data) {
    for (ClockSync& sync : syncs_) {
        data.tracks.push_back(sync.record());
    }
}

void TimeKeeping::poll() {
    std::ranges::for_each(syncs_, &ClockSync::poll);
}

void TimeKeeping::readAfter(Run& run) {
    for (const ClockSync& sync : syncs_) {
        lockHeld_ = sync.report(run) && lockHeld_;
    }
    for (const auto& [name, member] : members_) {
        Device& device = member.tuner.device();
        const KeyValues said = device.clocks(std::nullopt);
        // A sender notices a step by itself. This is for those that receive, capture or answer.
        if (const Nanos step =
                wrappingDifference(device.wholeValue(said, "boot_time_ns"), member.bootTime);
            std::abs(static_cast<double>(step)) > leastClockStep) {
            worsen(
                run, RunState::partial, "clock_stepped",
                fmt::format("{}: its clock was {} during the run, and its timestamps jump there.",
                            name, clockStepText(step)));
        }
        member.keeper.readAfter(run, said);
    }
}

} // namespace takt::lab
