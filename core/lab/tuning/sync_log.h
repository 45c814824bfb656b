#pragma once

#include "core/model/tracks/growing_track.h"

namespace takt::lab {

/// What ptp4l or phc2sys says about its clock, line by line.
class SyncLog {
public:
    explicit SyncLog(Nanos tolerance) : tolerance_(tolerance) {}

    /// `now` is the workbench's time. A line may come in pieces.
    void add(const std::string& text, Nanos now);
    /// A master is. Any other is once its offsets have been locked and within the tolerance for
    /// three seconds: a servo that rings passes through the tolerance in less.
    bool locked() const;
    /// From now on, offsets go into this track, as `time`, `offset` and `state`.
    void record(std::shared_ptr<GrowingTrack> track);
    /// Since recording began.
    bool lostLock() const { return lostLock_; }
    std::optional<Nanos> worstOffset() const { return worst_; }
    std::optional<Nanos> firstOffset() const { return first_; }
    /// How far a slave's master says that its time leads UTC, in seconds, if ptp4l has mentioned
    /// it.
    std::optional<std::int64_t> utcOffset() const { return arbitraryTime_ ? 0 : utcOffset_; }
    const std::string& lastLines() const { return lastLines_; }

private:
    void addLine(const std::string& line, Nanos now);
    void addOffset(Nanos offset, int state, std::int64_t loggedMs, Nanos now);

    Nanos tolerance_;
    std::string unfinished_;
    std::string lastLines_;
    std::shared_ptr<GrowingTrack> track_;
    bool master_ = false;
    int goodInARow_ = 0;
    /// In ms by the daemon's own log: the first and the latest of those.
    std::int64_t goodFrom_ = 0;
    std::int64_t goodUntil_ = 0;
    bool lostLock_ = false;
    std::optional<Nanos> worst_;
    std::optional<Nanos> first_;
    bool arbitraryTime_ = false;
    std::optional<std::int64_t> utcOffset_;
};

} // namespace takt::lab
