#include "core/analysis/cycles/gated_frames.h"

#include <cmath>

namespace takt {
namespace {

/// By its counter, a stream's windows lie on a grid. A frame whose window is later than that has
/// missed its own. If all after it stay as late, the sender has slipped, which is one fault.
class WindowGrid {
public:
    WindowGrid(const Counter& counter, Nanos period) : counter_(counter), period_(period) {}

    void add(const GatedFrame& frame, Nanos opened, std::int64_t sequence,
             std::vector<GatedFrame>& missed) {
        constexpr std::size_t mostHeld = 16;
        const std::int64_t move = shortestMove(sequence_, sequence, counter_.modulus);
        const std::int64_t steps = move == counter_.step ? 1 : move / counter_.step;
        const Int128 due = Int128{due_} + Int128{steps} * period_;
        const Int128 late = opened - due;
        sequence_ = sequence;
        // Far off, the counter has started again or wrapped unseen.
        if (late <= 0 || late > Int128{period_} * 1000 || !begun_) {
            release(late == 0 ? held_.size() : 1, missed);
            due_ = opened;
            begun_ = true;
            return;
        }
        due_ = static_cast<Nanos>(due);
        if (steps != 0) {
            GatedFrame& own = held_.emplace_back(frame);
            own.outcome = GateOutcome::missedWindow;
            own.margin = -static_cast<Nanos>(late);
        }
        if (held_.size() == mostHeld) {
            release(1, missed);
            due_ = opened;
        }
    }

    /// The clock has stepped, which moves the grid and no frame.
    void startAgain() { begun_ = false; }

    void release(std::size_t count, std::vector<GatedFrame>& missed) {
        if (!held_.empty()) [[unlikely]] {
            std::copy_n(held_.begin(), count, std::back_inserter(missed));
            held_.clear();
        }
    }

private:
    Counter counter_;
    Nanos period_;
    bool begun_ = false;
    std::int64_t sequence_ = 0;
    Nanos due_ = 0;
    std::vector<GatedFrame> held_;
};

GateOutcome outcomeOf(const GateWindows::Fit& fit, const GatedFrame& frame, Nanos uncertainty) {
    if (fit.margin == missing || fit.margin >= uncertainty) {
        return GateOutcome::inside;
    }
    const auto [open, close] = fit.window;
    if (fit.margin >= -uncertainty && open < close) {
        return GateOutcome::nearEdge;
    }
    if (frame.phase + frame.duration <= open || frame.phase >= close || open == close) {
        return GateOutcome::closed;
    }
    return frame.phase - open == fit.margin ? GateOutcome::early : GateOutcome::overran;
}

class Gatekeeper {
public:
    Gatekeeper(const GateRule& rule, const GatedStream& stream, bool withMissed)
        : rule_(rule), stream_(stream), info_(stream.track->info()),
          byIntendedTime_(withMissed && stream.byIntendedTime &&
                          info_.findColumn(columns::intended)) {
        if (withMissed && !byIntendedTime_ && stream.period && info_.counter) {
            grid_.emplace(*info_.counter, *stream.period);
        }
    }

    void judge(std::size_t chunk, const GatedFrames& visit) {
        stream_.track->read(chunk, info_.columnIndex(stream_.timeColumn), times_);
        read(chunk, columns::packet, {}, packets_);
        read(chunk, columns::length, stream_.length, lengths_);
        read(chunk, columns::priority, stream_.priority, priorities_);
        if (byIntendedTime_ || grid_) {
            read(chunk, byIntendedTime_ ? columns::intended : columns::sequence, {}, marks_);
        }
        starts_ = times_;
        stream_.clock->convert(starts_);
        frames_.resize(times_.size());
        std::size_t count = 0;
        for (std::size_t row = 0; row < times_.size(); ++row) {
            // A further message of a frame has no length.
            if (lengths_[row] > 0) {
                judge(row, frames_[count++]);
            }
        }
        visit(std::span(frames_).first(count));
        visit(std::exchange(missed_, {}));
    }

    void finish(const GatedFrames& visit) {
        if (grid_) {
            grid_->release(1, missed_);
            visit(missed_);
        }
    }

private:
    void read(std::size_t chunk, std::string_view name, std::optional<std::int64_t> given,
              std::vector<std::int64_t>& values) const {
        if (const std::optional<std::size_t> column = info_.findColumn(name); column && !given) {
            stream_.track->read(chunk, *column, values);
        } else {
            values.assign(times_.size(), given.value_or(missing));
        }
    }

    void judge(std::size_t row, GatedFrame& frame) {
        if (lengths_[row] != length_) {
            length_ = lengths_[row];
            duration_ = rule_.timeOf(bytesOfFrame(length_));
        }
        // `missing` gives priority 0.
        const int trafficClass =
            rule_.classOfPriority[static_cast<std::size_t>(priorities_[row] & 15)];
        const GateWindows& gate = rule_.classes[static_cast<std::size_t>(trafficClass)];
        frame = {.time = times_[row],
                 .packet = packets_[row],
                 .duration = duration_,
                 .length = static_cast<std::int32_t>(std::min<std::int64_t>(length_, INT32_MAX)),
                 .trafficClass = static_cast<std::uint8_t>(trafficClass)};
        if (starts_[row] == missing) {
            frame.outcome = gate.neverCloses() ? GateOutcome::inside : GateOutcome::unplaced;
            return;
        }
        const Nanos start = wrappingDifference(starts_[row], -stream_.shift);
        watchForStep(frame.time, start);
        frame.phase = phaseOf(start);
        const GateWindows::Fit fit = gate.fit(frame.phase, duration_);
        frame.margin = fit.margin;
        frame.outcome = outcomeOf(fit, frame, stream_.uncertainty);
        if (fit.margin == missing || frame.outcome >= GateOutcome::early ||
            (!grid_ && !byIntendedTime_) || marks_[row] == missing) {
            return;
        }
        if (grid_) {
            grid_->add(frame, wrappingDifference(cycleStart_, -fit.window.first), marks_[row],
                       missed_);
        } else {
            judgeByIntendedTime(frame, fit.before, wrappingDifference(start, marks_[row]));
        }
    }

    void watchForStep(Nanos captured, Nanos start) {
        const Nanos elapsed = wrappingDifference(captured, std::exchange(lastCaptured_, captured));
        const Nanos gained = wrappingDifference(
            wrappingDifference(start, std::exchange(lastStart_, start)), elapsed);
        // Two clocks drift apart by far less than one part in a thousand.
        if (const Nanos most = elapsed / 1024 + rule_.cycle / 8; gained > most || gained < -most)
            [[unlikely]] {
            lead_.reset();
            if (grid_) {
                grid_->startAgain();
            }
        }
    }

    Nanos phaseOf(Nanos start) {
        // A division only now and then, as most frames are in the last one's cycle or the next.
        auto phase = static_cast<std::uint64_t>(wrappingDifference(start, cycleStart_));
        const auto cycle = static_cast<std::uint64_t>(rule_.cycle);
        phase = phase < 2 * cycle ? phase - (phase >= cycle ? cycle : 0)
                                  : static_cast<std::uint64_t>(phaseIn(
                                        rule_.cycle, wrappingDifference(start, rule_.base)));
        cycleStart_ = wrappingDifference(start, static_cast<Nanos>(phase));
        return static_cast<Nanos>(phase);
    }

    void judgeByIntendedTime(const GatedFrame& frame, GateWindows::Window before, Nanos late) {
        // TAI and UTC differ by whole seconds.
        lead_ = lead_ ? lead_ : std::round(static_cast<double>(late) / 1e9) * 1e9;
        const double ready =
            static_cast<double>(frame.phase) - (static_cast<double>(late) - *lead_);
        if (ready + static_cast<double>(frame.duration + stream_.uncertainty) <=
                static_cast<double>(before.second) &&
            before.second - before.first >= frame.duration) {
            GatedFrame& own = missed_.emplace_back(frame);
            own.outcome = GateOutcome::missedWindow;
            own.margin = before.second - frame.phase;
        }
    }

    const GateRule& rule_;
    const GatedStream& stream_;
    const TrackInfo& info_;
    bool byIntendedTime_;
    std::optional<WindowGrid> grid_;
    std::optional<double> lead_;
    Nanos cycleStart_ = rule_.base;
    Nanos lastCaptured_ = 0;
    Nanos lastStart_ = 0;
    std::int64_t length_ = 0;
    Nanos duration_ = 0;
    std::vector<Nanos> times_;
    std::vector<Nanos> starts_;
    std::vector<std::int64_t> packets_;
    std::vector<std::int64_t> lengths_;
    std::vector<std::int64_t> priorities_;
    /// Intended times or counters.
    std::vector<std::int64_t> marks_;
    std::vector<GatedFrame> frames_;
    std::vector<GatedFrame> missed_;
};

} // namespace

void judgeFrames(const GateRule& rule, const GatedStream& stream, const Progress& progress,
                 const GatedFrames& visit, const std::function<bool(std::size_t)>& wanted) {
    Gatekeeper keeper(rule, stream, !wanted);
    for (std::size_t chunk = 0; chunk < stream.track->chunkCount(); ++chunk) {
        progress.report(chunk, stream.track->chunkCount());
        if (!wanted || wanted(chunk)) {
            keeper.judge(chunk, visit);
        }
    }
    keeper.finish(visit);
}

bool showsMissedWindows(const GatedStream& stream) {
    const TrackInfo& info = stream.track->info();
    return (stream.byIntendedTime && info.findColumn(columns::intended)) ||
           (stream.period && info.counter);
}

} // namespace takt
