#include "core/lab/tuning/clock_sync.h"

#include "core/lab/tuning/clock_keeper.h"
#include "core/model/constants.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt::lab {
namespace {

constexpr std::size_t keptChars = 300;
// As far as a clock is slewed, and slewed back, in a few minutes.
constexpr Nanos longestSlew = 100'000'000;

[[noreturn]] void refuseToStep(const Device& device, const char* program, Nanos step) {
    device.fail(fmt::format(
        "{} would move its date {} by {}. If that is meant, add step_date = true to the "
        "tuning, and it is put back afterwards. Else check the master's time and its UTC offset.",
        program, step < 0 ? "back" : "forward",
        formatDuration(std::abs(static_cast<double>(step)))));
}

/// Not the usual ones, which a ptp4l of the device's own may be using.
Words socketOptions(Tuner& tuner, const std::string& version) {
    const std::string path = "/run/taktlab/ptp4l-" + tuner.interface();
    return Words{"--uds_address", path} +
           (leadingNumber(version) >= 4 ? Words{"--uds_ro_address", path + "-ro"} : Words{});
}

std::string storeVersion(Tuner& tuner, const std::string& program) {
    std::string version = trimmed(tuner.device().attempt({program, "-v"}).out);
    tuner.expect({program + ".version", [version] { return version; }});
    return version;
}

} // namespace

ClockSync::ClockSync(Tuner& tuner, const Words& command, LockRule rule)
    : device_(&tuner.device()), program_(command[0]), rule_(rule),
      child_(tuner.keepRunning(command)), log_(rule.tolerance) {}

ClockSync ClockSync::startPtp4l(Tuner& tuner, const Tuning& tuning) {
    const Ptp4l& ptp4l = tuning.ptp4l.value();
    Device& device = tuner.device();
    // Each offset is printed only if no more than one falls in a summary interval. Under load, a
    // driver may take longer than the usual 1 or 10 ms to fetch a timestamp.
    Words command =
        Words{
            "ptp4l", "-m", "-q", "-i", tuner.interface(), ptp4l.hardwareTimestamps ? "-H" : "-S"} +
        Words{"--summary_interval=-7",
              fmt::format("--tx_timestamp_timeout={}", Ptp4l::sendTimestampTimeoutMs)} +
        socketOptions(tuner, storeVersion(tuner, "ptp4l"));
    // Without a file of the user's: over Ethernet, and quick to lock.
    command =
        command + (ptp4l.config ? Words{"-f", *ptp4l.config}
                                : Words{"-2", "--logSyncInterval=-3", "--logAnnounceInterval=-1",
                                        "--logMinDelayReqInterval=-3", "--clock_servo=linreg"});
    const bool keepsDate = ptp4l.steersSystem() && !tuning.stepDate;
    if (ptp4l.master) {
        const std::int64_t taiOffset =
            device.wholeValue(device.clocks(std::nullopt), "tai_offset_s");
        command = command +
                  Words{"--masterOnly=1", fmt::format("--utc_offset={}",
                                                      taiOffset != 0 ? taiOffset : usualTaiOffset)};
    } else {
        // By default a servo steps only once, and would slew after a master that steps later.
        command =
            command + (keepsDate ? Words{"-s", "--first_step_threshold=0", "--step_threshold=0"}
                                 : Words{"-s", "--step_threshold=1"});
    }
    ClockSync sync(tuner, command, ptp4l.lock);
    sync.keepsDate_ = keepsDate;
    return sync;
}

ClockSync ClockSync::startPhc2sys(Tuner& tuner, const Tuning& tuning) {
    const Phc2sys& phc2sys = tuning.phc2sys.value();
    Device& device = tuner.device();
    const KeyValues said = device.clocks(tuner.interface());
    const std::int64_t taiOffset = device.wholeValue(said, "tai_offset_s");
    const bool keepsDate = phc2sys.steersSystem && !tuning.stepDate;
    if (keepsDate && !tuner.dryRun() &&
        std::abs(device.wholeValue(said, "phc_minus_tai_ns")) > longestSlew) {
        refuseToStep(device, "phc2sys", device.wholeValue(said, "phc_minus_tai_ns"));
    }
    storeVersion(tuner, "phc2sys");
    const Words clocks = phc2sys.steersSystem
                             ? Words{"-s", tuner.interface(),         "-c", "CLOCK_REALTIME",
                                     "-O", std::to_string(-taiOffset)}
                             : Words{"-s", "CLOCK_REALTIME",         "-c", tuner.interface(),
                                     "-O", std::to_string(taiOffset)};
    // It would slew a first offset of under 20 µs, and ring.
    return {tuner,
            Words{"phc2sys", "-m", "-q", "-R", "4", "-F", keepsDate ? "0" : "0.000000001"} + clocks,
            phc2sys.lock};
}

void ClockSync::poll() {
    if (!child_) {
        return;
    }
    const News news = device_->link().take(*child_);
    log_.add(news.out + news.err, timeNow());
    if (const Nanos first = log_.firstOffset().value_or(0);
        keepsDate_ && std::abs(first) > longestSlew) {
        refuseToStep(*device_, "ptp4l", -first);
    }
    if (news.status) {
        child_.reset();
        device_->fail(fmt::format("{} ended with status {}: {}", program_, *news.status,
                                  log_.lastLines().empty() ? squeezed(news.err).substr(0, keptChars)
                                                           : log_.lastLines()));
    }
}

void ClockSync::awaitLock(const Progress& progress) {
    const Clock::time_point deadline = Clock::now() + std::chrono::nanoseconds(rule_.timeout);
    for (poll(); child_ && !log_.locked(); poll()) {
        progress.throwIfCancelled();
        if (Clock::now() > deadline) {
            device_->fail(fmt::format(
                "{} did not lock to within {} in {}. Check that it has a master and that nothing "
                "else steers the clock, or raise its tolerance or timeout. It last said: {}",
                program_, formatDuration(static_cast<double>(rule_.tolerance)),
                formatDuration(static_cast<double>(rule_.timeout)), log_.lastLines()));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

std::shared_ptr<const TrackReader> ClockSync::record() {
    poll();
    const auto track =
        std::make_shared<GrowingTrack>(TrackInfo{.name = title(),
                                                 .clock = "workbench",
                                                 .columns = {"time", "offset", "state"},
                                                 .log = DeviceLog{device_->name(), program_}});
    log_.record(track);
    return track;
}

bool ClockSync::report(Run& run) const {
    const bool held = child_ && log_.locked() && !log_.lostLock();
    Setting& lock = run.settings(device_->name(), program_);
    lock.before = "locked";
    lock.after = held ? "locked" : "lock lost";
    if (const auto worst = log_.worstOffset()) {
        run.settings.setIncidental(lock.name(), "worst_offset_ns", std::to_string(*worst));
    }
    if (!held) {
        run.notices.push_back(
            note(notice_codes::lockLost,
                 fmt::format("{}: {} lost its lock during the run{}.", device_->name(), program_,
                             log_.worstOffset()
                                 ? "; its worst offset was " +
                                       formatDuration(static_cast<double>(*log_.worstOffset()))
                                 : "")));
    }
    return held;
}

} // namespace takt::lab
