#include "core/lab/tuning/clock_sync.h"

#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace takt::lab {
namespace {

constexpr int servoLocked = 2;
constexpr std::size_t keptChars = 300;

/// Not the usual one, which a ptp4l of the device's own may be using.
std::string socketOf(const Tuner& tuner) {
    return "/run/taktlab/ptp4l-" + tuner.interface();
}

/// A daemon leaves the clock's rate as it last set it. Its time cannot be put back, but that can.
void restoreLater(Tuner& tuner, bool systemClock, const char* program, bool needsPhc) {
    Device& device = tuner.device();
    KeyValues clocks = device.clocks(tuner.interface());
    if (needsPhc && clocks["phc"] == "none") {
        device.fail(fmt::format("{} has no PTP hardware clock, which this plan's {} needs. {}",
                                tuner.interface(), program,
                                program == std::string("ptp4l")
                                    ? R"(For software stamps, set stamps = "software".)"
                                    : "Take phc2sys out of the tuning, and any offload."));
    }
    const Words restore = systemClock ? Words{"clocks", "--restore", clocks["discipline"]}
                                      : Words{"clocks", "--interface", tuner.interface(),
                                              "--restore-phc", clocks["phc_frequency"]};
    if (!restore.back().empty()) {
        tuner.undoLater(device.probeCommand(restore));
    }
}

} // namespace

void SyncLog::add(const std::string& text, Nanos now) {
    unfinished_ += text;
    for (const std::string& line : takeWholeLines(unfinished_)) {
        addLine(line, now);
    }
}

void SyncLog::addLine(const std::string& line, Nanos now) {
    if (line.starts_with("ptp4l[") || line.starts_with("phc2sys[")) {
        lastLines_ = squeezed(lastLines_ + " " + line.substr(line.find(' ') + 1));
        keepEnd(lastLines_, keptChars);
    }
    const Words words = wordsOf(line);
    const auto label = std::ranges::find(words, "offset");
    if (words.end() - label > 2 && label[2].size() == 2 && label[2][0] == 's' &&
        leadingNumber(label[1])) {
        const Nanos offset = *leadingNumber(label[1]);
        const int state = label[2][1] - '0';
        goodInARow_ = state >= servoLocked && std::abs(offset) <= tolerance_ ? goodInARow_ + 1 : 0;
        if (track_) {
            track_->append({now, offset, state});
            worst_ = std::max(worst_.value_or(0), std::abs(offset));
        }
    } else if (const auto state = wordAfter(line, "to");
               state && line.find(" port 1") != std::string::npos) {
        // "port 1: LISTENING to MASTER on ANNOUNCE_RECEIPT_TIMEOUT_EXPIRES"
        master_ = state == "MASTER" || state == "GRAND_MASTER";
        goodInARow_ = state == "SLAVE" ? goodInARow_ : 0;
    }
    lostLock_ = lostLock_ || (track_ && !locked());
}

void SyncLog::record(std::shared_ptr<GrowingTrack> track) {
    track_ = std::move(track);
}

ClockSync::ClockSync(Tuner& tuner, const Words& command, LockRule rule)
    : device_(&tuner.device()), program_(command[0]), rule_(rule),
      child_(tuner.keepRunning(command)), log_(rule.tolerance) {}

ClockSync ClockSync::start(Tuner& tuner, const Ptp4l& ptp4l) {
    restoreLater(tuner, !ptp4l.hardwareStamps, "ptp4l", ptp4l.hardwareStamps);
    // Each offset is printed only if no more than one falls in a summary interval.
    Words command{"ptp4l",
                  "-m",
                  "-q",
                  "-i",
                  tuner.interface(),
                  ptp4l.hardwareStamps ? "-H" : "-S",
                  "--summary_interval=-7",
                  "--uds_address",
                  socketOf(tuner)};
    // Without a file of the user's: over Ethernet, and quick to lock.
    command =
        command + (ptp4l.config ? Words{"-f", *ptp4l.config}
                                : Words{"-2", "--logSyncInterval=-3", "--logAnnounceInterval=-1",
                                        "--logMinDelayReqInterval=-3", "--clock_servo=linreg"});
    command.emplace_back(ptp4l.master ? "--masterOnly=1" : "-s");
    return {tuner, command, ptp4l.lock};
}

ClockSync ClockSync::start(Tuner& tuner, const Phc2sys& phc2sys, bool withPtp4l) {
    restoreLater(tuner, phc2sys.steersSystem, "phc2sys", true);
    // So that the NIC's clock equals CLOCK_TAI, as launch-time offload takes for granted.
    Device& device = tuner.device();
    const std::int64_t taiOffset = device.figure(device.clocks(std::nullopt), "tai_offset_s");
    const Words clocks = phc2sys.steersSystem
                             ? Words{"-s", tuner.interface(), "-c", "CLOCK_REALTIME"}
                             : Words{"-s", "CLOCK_REALTIME", "-c", tuner.interface()};
    const Words offset =
        withPtp4l ? Words{"-w", "-z", socketOf(tuner)}
                  : Words{"-O", std::to_string(phc2sys.steersSystem ? -taiOffset : taiOffset)};
    return {tuner, Words{"phc2sys", "-m", "-q", "-R", "4"} + clocks + offset, phc2sys.lock};
}

void ClockSync::poll() {
    if (!child_) {
        return;
    }
    const News news = device_->link().take(*child_);
    log_.add(news.out + news.err, timeNow());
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
    const auto track = std::make_shared<GrowingTrack>(
        TrackInfo{.name = title(), .clock = "workbench", .columns = {"time", "offset", "state"}});
    log_.record(track);
    return track;
}

bool ClockSync::report(Run& run) const {
    const std::string key = device_->name() + "." + program_;
    const bool held = child_ && log_.locked() && !log_.lostLock();
    run.setup[key] = "locked";
    run.setup[key + std::string(afterRunSuffix)] = held ? "locked" : "lock lost";
    if (const auto worst = log_.worstOffset()) {
        run.setup[key + ".worst_offset_ns"] = std::to_string(*worst);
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
