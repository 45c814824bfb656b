#include "core/lab/tuning/clock_keeper.h"

#include "core/model/constants.h"
#include "core/model/units.h"

#include <fmt/ranges.h>

namespace takt::lab {
namespace {

// No crystal is so far off. chronyd slews by the rate, and would leave it so while it is paused.
constexpr std::int64_t mostRatePpb = 500'000;
// Over a cycle of 1 ms, each is a tenth of a nanosecond or so.
constexpr std::int64_t leastRateChangePpb = 100;
constexpr Nanos leastCorrection = 1000;
// ptp4l rests for 16 s after a fault, and then listens for its master.
constexpr std::chrono::seconds longestRelock(60);
constexpr std::chrono::milliseconds betweenLooks(500);
constexpr std::chrono::seconds longestSyncInterval(3);
constexpr int samplesToSettle = 6;

constexpr const char* holdScript = R"sh(
    file=/run/taktlab/clock-$1 interface=$1
    shift
    for pid; do ! grep -qsxE "ptp4l|phc2sys|ts2phc" "/proc/$pid/comm" || kill -s STOP "$pid"; done
    [ -s "$file" ] || takt-probe clocks --interface "$interface" > "$file")sh";
constexpr const char* releaseScript = R"sh(
    file=/run/taktlab/clock-$1 interface=$1
    shift
    [ ! -s "$file" ] || takt-probe clocks --interface "$interface" \
        --set-phc-offset "$(sed -n s/^phc_minus_tai_ns=//p "$file")" \
        --restore-phc "$(sed -n s/^phc_frequency=//p "$file")"
    status=$?
    rm -f "$file"
    for pid; do ! grep -qsxE "ptp4l|phc2sys|ts2phc" "/proc/$pid/comm" || kill -s CONT "$pid"; done
    exit $status)sh";

} // namespace

ClockKeeper::ClockKeeper(Tuner& tuner, const Tuning& tuning, NicFacts nic,
                         std::vector<Daemon> daemons)
    : tuner_(tuner), tuning_(tuning), found_(std::move(nic)), daemons_(std::move(daemons)) {}

void ClockKeeper::pauseNtp() {
    Device& device = tuner_.device();
    for (const Daemon& daemon : daemons_) {
        if (daemon.kind != Daemon::Kind::ntp || daemon.stopped) {
            continue;
        }
        if (std::abs(device.wholeValue(found_.said, "clock_rate_ppb")) > mostRatePpb) {
            device.fail(fmt::format("{} is in the middle of a large correction of its clock, and "
                                    "cannot be paused now. Run again when that is over.",
                                    daemon.title()));
        }
        // Its watchdog would kill it after three minutes' pause.
        const auto service = [](const char* verb) {
            return Words{"systemctl", verb, "systemd-timesyncd"};
        };
        if (daemon.name == "systemd-timesyn" && device.attempt(service("is-active")).status == 0) {
            tuner_.change(service("stop"), service("start"));
        } else {
            tuner_.change(signalTo(daemon.name, daemon.pid, "STOP"),
                          signalTo(daemon.name, daemon.pid, "CONT"));
        }
        tuner_.expect({"ntp", [name = daemon.name] { return name + ", paused"; }});
    }
}

void ClockKeeper::keepSystemClock() {
    const bool setsTaiOffset =
        tuning_.phc2sys && tuning_.ptp4l && tuning_.ptp4l->hardwareTimestamps;
    const bool pending = found_.value("pending") != "0,0";
    Words restore{"clocks", "--set-pending", found_.value("pending")};
    // phc2sys clears the clock's status as it starts, even if it only reads that clock.
    if (needsSteadyClock(tuning_)) {
        restore = restore + Words{"--restore", found_.value("discipline")};
    }
    if (tuning_.steersSystemClock()) {
        restore = restore + Words{"--restore-date", found_.value("date")} +
                  (tuning_.stepDate ? Words{"--step-date"} : Words{});
    }
    tuner_.undoLater(Device::probeCommand(restore));
    if (pending) {
        tuner_.change(Device::probeCommand({"clocks", "--set-pending", "0,0"}), std::nullopt);
    }
    // Now, because a software taprio would have to catch up with a later step of CLOCK_TAI.
    if (setsTaiOffset && found_.value("tai_offset_s") == "0") {
        setTaiOffset(usualTaiOffset);
    }
}

void ClockKeeper::setTaiOffset(std::int64_t seconds) {
    const std::string discipline = tuner_.device().clocks(std::nullopt)["discipline"];
    const std::string wanted =
        fmt::format("{},{}", discipline.substr(0, discipline.rfind(',')), seconds);
    if (wanted != discipline) {
        tuner_.change(Device::probeCommand({"clocks", "--restore", wanted}), std::nullopt);
    }
}

/// So that no daemon has to step it far, which a schedule in the NIC may not follow.
void ClockKeeper::setNicClock() {
    // ptp4l announces TAI, which without phc2sys the kernel has not been told of.
    const bool untold = !tuning_.phc2sys && found_.value("tai_offset_s") == "0";
    tuner_.change(
        Device::probeCommand({"clocks", "--interface", tuner_.interface(), "--set-phc-offset",
                              std::to_string(untold ? usualTaiOffset * nanosPerSecond : 0)}),
        std::nullopt);
}

bool ClockKeeper::followsSystemClock() const {
    return needsSteadyClock(tuning_) ||
           (offloadsTime(tuning_) && std::ranges::any_of(daemons_, [&](const Daemon& each) {
                return each.name == "phc2sys" && each.uses(found_.value("phc"));
            }));
}

void ClockKeeper::prepare() {
    if (followsSystemClock()) {
        pauseNtp();
    }
    Words users;
    for (const Daemon& daemon : daemons_) {
        if (daemon.uses(found_.value("phc")) && !daemon.stopped) {
            users.push_back(daemon.pid);
        }
    }
    wasSteered_ = !users.empty() && mayResetLink(tuning_) && !tuner_.dryRun() &&
                  rateChanges(1, longestSyncInterval, {});
    // Of a driver that is not known, the worst is assumed.
    const bool resets = found_.hasClock() && mayResetLink(tuning_) &&
                        (found_.driver->resetSetsClock || !found_.driver->known());
    const bool readable =
        found_.said.contains("phc_minus_tai_ns") && found_.said.contains("phc_frequency");
    if (resets && !users.empty()) {
        const Words arguments = Words{tuner_.interface()} + users;
        hold_.emplace(
            script(holdScript, arguments),
            fmt::format("kill -s STOP {}  # and note the NIC's clock", fmt::join(users, " ")));
        release_.emplace(script(releaseScript, arguments),
                         fmt::format("kill -s CONT {}  # after setting the NIC's clock as noted",
                                     fmt::join(users, " ")));
        tuner_.change(*hold_, release_);
    } else if ((resets || ownsNicClock()) && readable) {
        // From a mark, as the system's clock may by then be stepped, or still be slewing back.
        const Device& device = tuner_.device();
        const Nanos aheadOfUtc = device.wholeValue(found_.said, "phc_minus_tai_ns") +
                                 device.wholeValue(found_.said, "tai_offset_s") * nanosPerSecond;
        tuner_.undoLater(
            Device::probeCommand({"clocks", "--interface", tuner_.interface(), "--set-phc-offset",
                                  std::to_string(aheadOfUtc), "--from-date", found_.value("date"),
                                  "--restore-phc", found_.value("phc_frequency")}));
    }
    if (followsSystemClock()) {
        keepSystemClock();
    }
    if (ownsNicClock()) {
        setNicClock();
    }
}

void ClockKeeper::settle() {
    if (hold_ && release_) {
        tuner_.undoLater(*hold_);
        tuner_.change(*release_, std::nullopt);
    }
    if (ownsNicClock() && mayResetLink(tuning_)) {
        setNicClock();
    }
}

/// A servo that has a master sets the rate at each of its samples.
bool ClockKeeper::rateChanges(int times, Clock::duration limit, const Progress& progress) const {
    const auto read = [&] { return tuner_.device().clocks(tuner_.interface())["phc_frequency"]; };
    const Clock::time_point deadline = Clock::now() + limit;
    for (std::string rate = read(); times > 0 && Clock::now() < deadline;) {
        progress.throwIfCancelled();
        std::this_thread::sleep_for(betweenLooks);
        const std::string before = std::exchange(rate, read());
        times -= rate != before ? 1 : 0;
    }
    return times == 0;
}

void ClockKeeper::awaitOwnDaemons(const Listener& listener, const Progress& progress) {
    if (wasSteered_) {
        listener.step(tuner_.device().name() +
                      ": waiting for its own daemons to steer the NIC's clock again");
        unsteered_ = !rateChanges(samplesToSettle, longestRelock, progress);
    }
}

void ClockKeeper::readAfter(Run& run, const KeyValues& now) const {
    if (unsteered_) {
        run.notices.push_back(doubt(
            "not_steered",
            fmt::format("{}: its own daemons had not begun to steer the NIC's clock again {} s "
                        "after the link's reset. Check their log, or stop them and let the plan "
                        "run its own.",
                        tuner_.device().name(), longestRelock.count())));
    }
    if (!tuning_.phc2sys || tuning_.steersSystemClock()) {
        return;
    }
    const Device& device = tuner_.device();
    const auto change = [&](const std::string& name) {
        const std::int64_t after = device.wholeValue(now, name);
        run.settings(device.name(), name).after = std::to_string(after);
        return std::abs(after - run.settings.number(device.name(), name).value_or(after));
    };
    const std::int64_t rate = change("clock_rate_ppb");
    const Nanos correction = change("clock_pending_ns");
    if (rate >= leastRateChangePpb || correction >= leastCorrection) {
        run.notices.push_back(doubt(
            "clock_corrected",
            fmt::format(
                "{}: NTP or another program corrected its clock during the run ({:.1f} ppm of "
                "rate, {} of offset), and phc2sys passed that on to the NIC. Stop that "
                "program in commands, with first = true.",
                device.name(), static_cast<double>(rate) / 1000,
                formatDuration(static_cast<double>(correction)))));
    }
}

} // namespace takt::lab
