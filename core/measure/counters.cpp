#include "core/measure/counters.h"

#include "core/measure/streams/stream_tracks.h"

#include <algorithm>

namespace takt {
namespace {

using Values = std::vector<std::int64_t>;
using Kind = CounterCurve::Kind;

/// Adds to each of `totals` how many of the track's rows came before that one of `times`.
void countBefore(const TrackReader& track, std::string_view column, const Values& times,
                 Values& totals) {
    Values between(times.size() + 1);
    Values values;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, track.info().columnIndex(column), values);
        auto next = times.begin();
        for (const Nanos time : values) {
            if (next == times.end() || *next <= time ||
                (next != times.begin() && next[-1] > time)) {
                next = std::ranges::upper_bound(times, time);
            }
            ++between[static_cast<std::size_t>(next - times.begin())];
        }
    }
    std::int64_t sum = 0;
    for (std::size_t at = 0; at < totals.size(); ++at) {
        totals[at] += sum += between[at];
    }
}

class CurveBuilder {
public:
    explicit CurveBuilder(const Tracks& tracks) : tracks_(tracks), streams_(probeStreams(tracks)) {}

    std::vector<CounterCurve> curves(const Run& run, Nanos start) {
        if (!(run.provenance.observing ? findObservedOrigin(start, run) : findOrigin())) {
            return {};
        }
        for (const auto& track : tracks_) {
            const TrackInfo& info = track->info();
            if (isOfCounters(*track)) {
                addDevice(*track);
            } else if (info.log && info.log->clockDaemon) {
                addOffsets(*track, info.log->device, *info.log->clockDaemon);
            }
        }
        return std::move(curves_);
    }

private:
    static bool isOfCounters(const TrackReader& track) {
        return track.info().log && !track.info().log->clockDaemon && track.rowCount() > 0;
    }

    static std::string deviceOf(const TrackReader& track) { return track.info().log->device; }

    /// The workbench's clock minus the device's, by the line that was quickest to arrive.
    static Nanos leadOver(const TrackReader& counters) {
        Values seen = wholeColumn(counters, "seen");
        std::ranges::transform(seen, wholeColumn(counters, columns::time), seen.begin(),
                               std::minus());
        return std::ranges::min(seen);
    }

    /// An observed stream is on its device's UTC, and the counters on its TAI.
    bool findObservedOrigin(Nanos start, const Run& run) {
        const std::string& device = run.provenance.observing.value().device;
        const auto own = std::ranges::find_if(tracks_, [&](const auto& each) {
            return isOfCounters(*each) && deviceOf(*each) == device;
        });
        if (own != tracks_.end()) {
            origin_ = start + leadOver(**own) +
                      run.settings.number(device, "tai_offset_s").value_or(0) * nanosPerSecond;
        }
        return own != tracks_.end();
    }

    bool findOrigin() {
        const auto sender = std::ranges::find_if(tracks_, [&](const auto& each) {
            return !streams_.empty() && isOfCounters(*each) &&
                   deviceOf(*each) == streams_[0].stream.device;
        });
        const auto cycles = streams_.empty()    ? std::nullopt
                            : streams_[0].sends ? streams_[0].sends
                                                : streams_[0].wakeups;
        if (sender == tracks_.end() || !cycles || tracks_[*cycles]->rowCount() == 0) {
            return false;
        }
        Values due;
        tracks_[*cycles]->read(0, tracks_[*cycles]->info().columnIndex("wake_target"), due);
        const ProbeStream& stream = streams_[0].stream;
        origin_ = due[0] + leadOver(**sender) +
                  static_cast<Nanos>(stream.periodNs * static_cast<double>(stream.warmUp));
        return true;
    }

    void addOffsets(const TrackReader& track, std::string device, std::string daemon) {
        CounterCurve curve{Kind::clockOffset, std::move(device), std::move(daemon)};
        const Values times = wholeColumn(track, columns::time);
        const Values offsets = wholeColumn(track, "offset");
        for (std::size_t row = 0; row < times.size(); ++row) {
            curve.points.push_back(
                {static_cast<double>(times[row] - origin_), static_cast<double>(offsets[row])});
        }
        keep(std::move(curve));
    }

    /// How many frames of our streams the device had sent and received. Empty if it sends none.
    Values ownFrames(const std::string& device, const Values& times) const {
        Values totals;
        for (const StreamTracks& own : streams_) {
            if (own.stream.device == device && own.sends) {
                totals.resize(times.size());
                countBefore(*tracks_[*own.sends], "sent", times, totals);
                for (const std::size_t replies : own.replies) {
                    countBefore(*tracks_[replies], columns::time, times, totals);
                }
            }
        }
        return totals;
    }

    void addDevice(const TrackReader& track) {
        using Traffic = CounterCurve::Traffic;
        const Values times = wholeColumn(track, columns::time);
        const Nanos origin = origin_ - leadOver(track);
        const auto add = [&](Kind kind, const char* name, const Values& totals,
                             Traffic traffic = Traffic::all) {
            CounterCurve curve{kind, deviceOf(track), name, {}, traffic};
            for (std::size_t row = 1; row < totals.size(); ++row) {
                const double seconds = static_cast<double>(times[row] - times[row - 1]) / 1e9;
                if (totals[row] != missing && totals[row - 1] != missing && seconds > 0) {
                    // A frame may fall on either side of a reading, and a counter may be reset.
                    const auto more = static_cast<double>(
                        std::max<std::int64_t>(totals[row] - totals[row - 1], 0));
                    curve.points.push_back({static_cast<double>(times[row] - origin),
                                            kind == Kind::drops ? more : more / seconds});
                }
            }
            keep(std::move(curve));
        };
        add(Kind::interrupts, "IRQs", wholeColumn(track, "irqs"));
        add(Kind::interrupts, "softirqs", wholeColumn(track, "softirqs"));
        Values frames = wholeColumn(track, "frames");
        const Values own = ownFrames(deviceOf(track), times);
        for (std::size_t row = 0; row < own.size(); ++row) {
            frames[row] -= frames[row] != missing ? own[row] : 0;
        }
        add(Kind::traffic, "real-time", own, Traffic::own);
        add(Kind::traffic, own.empty() ? "all" : "other", frames,
            own.empty() ? Traffic::all : Traffic::other);
        add(Kind::drops, "qdisc", wholeColumn(track, "qdisc_drops"));
        add(Kind::drops, "NIC", wholeColumn(track, "nic_drops"));
    }

    void keep(CounterCurve curve) {
        std::erase_if(curve.points, [](const TracePoint& point) { return point.at < 0; });
        if (!curve.points.empty()) {
            curves_.push_back(std::move(curve));
        }
    }

    const Tracks& tracks_;
    std::vector<StreamTracks> streams_;
    /// On the workbench's clock.
    Nanos origin_ = 0;
    std::vector<CounterCurve> curves_;
};

} // namespace

std::vector<CounterCurve> counterCurves(const Run& run, const Tracks& tracks, Nanos start) {
    return CurveBuilder(tracks).curves(run, start);
}

} // namespace takt
