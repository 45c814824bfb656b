#include "core/lab/tuning/sync_log.h"

#include "core/lab/device/command.h"
#include "core/model/units.h"

#include <algorithm>

namespace takt::lab {
namespace {

constexpr int servoLocked = 2;
constexpr int fewestGoodOffsets = 3;
constexpr std::int64_t quietMs = 3000;
constexpr std::size_t longestKeptLine = 300;

/// "phc2sys[12.345]: ..." has 12345.
std::int64_t loggedMsOf(const std::string& line) {
    std::string time = line.substr(line.find('[') + 1, 16);
    std::erase(time, '.');
    return std::max<std::int64_t>(0, leadingNumber(time).value_or(0));
}

} // namespace

bool SyncLog::locked() const {
    return master_ || (goodInARow_ >= fewestGoodOffsets && goodUntil_ - goodFrom_ >= quietMs);
}

void SyncLog::add(const std::string& text, Nanos now) {
    unfinished_ += text;
    for (const std::string& line : takeWholeLines(unfinished_)) {
        addLine(line, now);
    }
}

void SyncLog::addOffset(Nanos offset, int state, std::int64_t loggedMs, Nanos now) {
    first_ = first_.value_or(offset);
    goodInARow_ = state >= servoLocked && std::abs(offset) <= tolerance_ ? goodInARow_ + 1 : 0;
    goodFrom_ = goodInARow_ == 1 ? loggedMs : goodFrom_;
    goodUntil_ = loggedMs;
    if (track_) {
        track_->append({now, offset, state});
        worst_ = std::max(worst_.value_or(0), std::abs(offset));
    }
}

void SyncLog::addLine(const std::string& line, Nanos now) {
    if (line.starts_with("ptp4l[") || line.starts_with("phc2sys[")) {
        lastLines_ = squeezed(lastLines_ + " " + line.substr(line.find(' ') + 1));
        keepEnd(lastLines_, longestKeptLine);
    }
    const auto says = [&](const char* part) { return line.find(part) != std::string::npos; };
    const Words words = wordsOf(line);
    const auto label = std::ranges::find(words, "offset");
    const std::optional<std::string> afterTo = wordAfter(line, "to");
    if (words.end() - label > 2 && label[2].size() == 2 && label[2][0] == 's' &&
        leadingNumber(label[1])) {
        addOffset(*leadingNumber(label[1]), label[2][1] - '0', loggedMsOf(line), now);
    } else if (afterTo && says("updating UTC offset")) {
        utcOffset_ = leadingNumber(*afterTo);
    } else if (says("not using PTP timescale")) {
        arbitraryTime_ = true;
    } else if (afterTo && says(" port 1")) {
        // "port 1: LISTENING to MASTER on ANNOUNCE_RECEIPT_TIMEOUT_EXPIRES"
        master_ = afterTo == "MASTER" || afterTo == "GRAND_MASTER";
        goodInARow_ = afterTo == "SLAVE" ? goodInARow_ : 0;
    }
    lostLock_ = lostLock_ || (track_ && !locked());
}

void SyncLog::record(std::shared_ptr<GrowingTrack> track) {
    track_ = std::move(track);
}

} // namespace takt::lab
