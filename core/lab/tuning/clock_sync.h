#pragma once

#include "core/lab/tuning/tuner.h"
#include "core/model/growing_track.h"

namespace takt::lab {

/// What ptp4l or phc2sys says about its clock, line by line.
class SyncLog {
public:
    explicit SyncLog(Nanos tolerance) : tolerance_(tolerance) {}

    /// `now` is the workbench's time. A line may come in pieces.
    void add(const std::string& text, Nanos now);
    /// A master is; any other is once three offsets in a row were locked and within the tolerance.
    bool locked() const { return master_ || goodInARow_ >= 3; }
    /// From now on, offsets go into this track, as `time`, `offset` and `state`.
    void record(std::shared_ptr<GrowingTrack> track);
    /// Since recording began.
    bool lostLock() const { return lostLock_; }
    std::optional<Nanos> worstOffset() const { return worst_; }
    const std::string& lastLines() const { return lastLines_; }

private:
    void addLine(const std::string& line, Nanos now);

    Nanos tolerance_;
    std::string unfinished_;
    std::string lastLines_;
    std::shared_ptr<GrowingTrack> track_;
    bool master_ = false;
    int goodInARow_ = 0;
    bool lostLock_ = false;
    std::optional<Nanos> worst_;
};

/// A running ptp4l or phc2sys.
class ClockSync {
public:
    static ClockSync start(Tuner& tuner, const Ptp4l& ptp4l);
    /// Under ptp4l the NIC's clock keeps PTP's timescale, which ptp4l then tells phc2sys.
    static ClockSync start(Tuner& tuner, const Phc2sys& phc2sys, bool withPtp4l);

    /// "ptp4l on talker"
    std::string title() const { return program_ + " on " + device_->name(); }
    /// Throws SystemError if it ends or does not lock in time.
    void awaitLock(const Progress& progress);
    std::shared_ptr<const TrackReader> record();
    /// Takes what it has said. Throws SystemError if it has ended.
    void poll();
    /// Stores how it went, and warns if the lock was lost. False in that case.
    bool report(Run& run) const;

private:
    ClockSync(Tuner& tuner, const Words& command, LockRule rule);

    Device* device_;
    std::string program_;
    LockRule rule_;
    std::optional<RequestId> child_;
    SyncLog log_;
};

} // namespace takt::lab
