#include "core/measure/streams/probe_measurements.h"

#include "core/measure/measure.h"
#include "core/measure/streams/fates.h"
#include "core/measure/streams/round_trip_measurements.h"
#include "core/measure/streams/warm_up.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace takt {
namespace {

/// A moment in a frame's life.
struct TimeColumn {
    std::size_t track;
    std::string column;
};

std::int64_t rowsOf(const Tracks& tracks, std::optional<std::size_t> track) {
    return track ? tracks[*track]->rowCount() : 0;
}

Measurement observed(const Tracks& tracks, const StreamTracks& own, std::size_t position) {
    const TrackInfo& info = tracks[position]->info();
    Measurement measurement = streamMeasurement(own, info.observer->name, Metric::periodDeviation,
                                                {.track = position,
                                                 .timeColumn = std::string(columns::time),
                                                 .kind = CycleRecipe{own.stream.periodNs}});
    measurement.interface = info.stream->interface;
    return measurement;
}

bool nicLaunches(const Run& run, const StreamTracks& own) {
    return run.settings.value(own.stream.name, "etf_offload") == "on";
}

bool isTimestampedBeforeOffload(const Run& run, const StreamTracks& own, const Measurement& main) {
    const bool offloaded = nicLaunches(run, own) || (own.stream.gate && own.stream.gate->offloaded);
    return offloaded && own.observations.empty() && main.recipe->track != own.hardware;
}

class StreamMeasurer {
public:
    StreamMeasurer(const Tracks& tracks, const StreamTracks& own, bool nicLaunches,
                   const Progress& progress)
        : tracks_(tracks), own_(own), nicLaunches_(nicLaunches),
          steps_(progress, own.sends
                               ? 3 + 3 * own.observations.size() + (own.stream.launchTime ? 3 : 1)
                               : 1) {}

    /// The main one first.
    std::vector<Measurement> all() {
        add(mainMeasurement(tracks_, own_));
        if (!own_.sends) {
            return std::move(made_);
        }
        for (std::size_t index = 1; index < own_.observations.size(); ++index) {
            add(observed(tracks_, own_, own_.observations[index]));
        }
        if (own_.observations.empty()) {
            explainSendersView();
        }
        if (own_.hardware && rowsOf(tracks_, own_.hardware) == 0 &&
            rowsOf(tracks_, own_.timestamps) > 0) {
            warn(note(
                "no_hardware_timestamps",
                "The sender's NIC made no hardware timestamps, though they were switched on."));
        }
        addLaunchError();
        add(wakeUpMeasurement(own_));
        addStages();
        return std::move(made_);
    }

private:
    void add(Measurement measurement) {
        summarise(tracks_, measurement, steps_.next());
        made_.push_back(std::move(measurement));
    }

    void warn(Notice notice) { made_.front().notices.push_back(std::move(notice)); }

    std::optional<TimeColumn> timestamp(std::optional<std::size_t> track,
                                        const char* column) const {
        return rowsOf(tracks_, track) > 0 ? std::optional(TimeColumn{*track, column})
                                          : std::nullopt;
    }
    std::optional<TimeColumn> atNic() const {
        return own_.stream.nicSynchronised ? timestamp(own_.hardware, "hardware") : std::nullopt;
    }
    std::optional<TimeColumn> atObserver() const {
        const bool usable = !own_.observations.empty() &&
                            tracks_[own_.observations[0]]->info().observer->synchronised;
        return usable ? timestamp(own_.observations[0], "time") : std::nullopt;
    }

    /// Adds one timestamp minus another, on whichever timescales the two turn out to be. False if
    /// their clocks evidently differ.
    bool addDifference(const std::string& name, Metric metric, std::optional<Stage> stage,
                       const std::optional<TimeColumn>& later,
                       const std::optional<TimeColumn>& earlier) {
        if (!later || !earlier) {
            return true;
        }
        const std::string& laterClock = tracks_[later->track]->info().clock;
        const std::string& earlierClock =
            earlier->column == columns::intended ? "tai" : tracks_[earlier->track]->info().clock;
        // The sender's own two clocks differ by a known amount, however late a frame is.
        const bool known = tracks_[later->track]->info().sender && laterClock == "realtime";
        Recipe recipe{
            .track = later->track,
            .timeColumn = later->column,
            .kind = DifferenceRecipe{
                .referenceColumn = earlier->column,
                .referenceLead = known && earlierClock == "tai" ? own_.stream.taiOffset : 0,
                .referenceTrack =
                    earlier->track != later->track ? std::optional(earlier->track) : std::nullopt,
                .stage = stage}};
        if (!known) {
            const std::optional<double> usual =
                measure(tracks_, metric, recipe, steps_.next()).summary.statistics.p50;
            const std::optional<Nanos> lead = timescaleLead(usual.value_or(0), own_.stream);
            if (!lead) {
                warn(note(
                    "clocks_unsynchronised",
                    fmt::format("{} is unknown: the two clocks are evidently not synchronised, as "
                                "they differ by {}.",
                                name, formatDuration(*usual))));
                return false;
            }
            recipe.as<DifferenceRecipe>()->referenceLead = *lead;
        }
        add(streamMeasurement(own_, name, metric, std::move(recipe)));
        return true;
    }

    void addLaunchError() {
        const auto addAt = [&](const char* name, const std::optional<TimeColumn>& left) {
            if (left && own_.stream.launchTime) {
                clocksAgree_ =
                    addDifference(name, Metric::launchError, {}, left,
                                  TimeColumn{left->track, std::string(columns::intended)}) &&
                    clocksAgree_;
            }
        };
        addAt("Launch error", atObserver());
        // A NIC that keeps the launch time does so on its own clock, whatever the system's says.
        const std::optional<TimeColumn> nic =
            nicLaunches_ ? timestamp(own_.hardware, "hardware") : atNic();
        addAt("Launch error at the NIC", nic);
        if (own_.observations.empty() && !nic) {
            addAt("Launch error at the driver", timestamp(own_.timestamps, "software"));
        }
    }

    void addStages() {
        const std::optional<TimeColumn> queued = timestamp(own_.queued, "software");
        const std::optional<TimeColumn> atDriver = timestamp(own_.timestamps, "software");
        const auto addStage = [&](Stage stage, const std::optional<TimeColumn>& later,
                                  const std::optional<TimeColumn>& earlier,
                                  bool timedAtNic = false) {
            return addDifference(stageTitle(stage, timedAtNic), Metric::stageTime, stage, later,
                                 earlier);
        };
        addStage(Stage::systemCall, queued, timestamp(own_.sends, "woke"));
        addStage(Stage::qdisc, atDriver, queued);
        const bool nic = atNic() && addStage(Stage::driver, atNic(), atDriver);
        if (clocksAgree_) {
            addStage(Stage::wire, atObserver(), nic ? atNic() : atDriver, nic);
        }
    }

    void explainSendersView() {
        const Measurement& main = made_.front();
        const std::int64_t silent =
            rowsOf(tracks_, own_.sends) - *main.summary.frames - main.summary.lost.value_or(0);
        if (main.recipe->track == own_.sends) {
            warn(doubt(
                "send_calls_only",
                fmt::format(
                    "There are no kernel send timestamps, so this is the deviation of the send "
                    "calls{}. Only a capture can tell whether the frames left.",
                    own_.stream.launchTime ? ", which launch time does not affect" : "")));
        } else if (silent > 0) {
            warn(doubt("fate_unknown",
                       fmt::format(
                           "Of the frames sent, {} had neither a send timestamp nor a drop report. "
                           "Only a capture can tell whether they left.",
                           formatCount(silent))));
        }
    }

    const Tracks& tracks_;
    const StreamTracks& own_;
    bool nicLaunches_;
    Steps steps_;
    std::vector<Measurement> made_;
    bool clocksAgree_ = true;
};

/// A measurement that is new, as after attaching, takes those of its like.
void keepAdjustments(const RunData& before, std::vector<Measurement>& made,
                     const Progress& progress) {
    const std::vector<Measurement>& old = before.run.measurements;
    for (Measurement& each : made) {
        const auto like = std::ranges::find_if(old, [&](const Measurement& other) {
            return other.metric == each.metric && other.recipe &&
                   other.recipe->stream == each.recipe->stream && other.stage() == each.stage();
        });
        if (like != old.end()) {
            readjust(before.tracks, each, like->adjustment(), progress);
        } else if (!old.empty()) {
            readjust(before.tracks, each, {.warmUp = old[0].adjustment().warmUp}, progress);
        }
    }
}

} // namespace

Measurement streamMeasurement(const StreamTracks& own, const std::string& name, Metric metric,
                              Recipe recipe) {
    recipe.stream = own.stream.id;
    return {.name = own.stream.name.empty() ? name : own.stream.name + ": " + name,
            .metric = metric,
            .protocol = std::string(probeProtocolName),
            .recipe = std::move(recipe),
            .analysisVersion = analysisVersion};
}

Measurement wakeUpMeasurement(const StreamTracks& own, const std::string& name) {
    return streamMeasurement(
        own, name, Metric::wakeupLatency,
        {.track = own.sends ? *own.sends : own.wakeups.value(),
         .timeColumn = "woke",
         .kind = DifferenceRecipe{.referenceColumn = "wake_target", .stage = Stage::wakeup}});
}

Measurement mainMeasurement(const Tracks& tracks, const StreamTracks& own) {
    if (own.sends && own.stream.exchange) {
        return wholeRoundTrip(own);
    }
    Measurement main;
    const auto sendersView = [&](const char* name, std::size_t track, const char* column) {
        return streamMeasurement(
            own, name, Metric::periodDeviation,
            {.track = track, .timeColumn = column, .kind = CycleRecipe{own.stream.periodNs}});
    };
    if (!own.sends) {
        main = wakeUpMeasurement(own);
    } else if (!own.observations.empty()) {
        main = observed(tracks, own, own.observations[0]);
    } else if (rowsOf(tracks, own.hardware) > 0) {
        main = sendersView("NIC send timestamps", *own.hardware, "hardware");
    } else if (own.timestamps && (rowsOf(tracks, own.timestamps) > 0 ||
                                  rowsOf(tracks, own.drops) >= rowsOf(tracks, own.sends))) {
        // No timestamps at all is the right record of a run in which every frame was dropped.
        main = sendersView("Kernel send timestamps", *own.timestamps, "software");
    } else {
        main = sendersView("Send calls", *own.sends, "sent");
    }
    main.name = own.stream.name.empty() ? main.name : own.stream.name;
    return main;
}

void measureProbeStreams(RunData& data, const Progress& progress) {
    const Tracks tracks = withoutWarmUp(data.tracks);
    std::vector<StreamTracks> streams = probeStreams(tracks);
    std::erase_if(streams, [](const StreamTracks& own) { return !own.sends && !own.wakeups; });
    std::vector<Measurement> all;
    data.run.frames = 0;
    for (std::size_t index = 0; index < streams.size(); ++index) {
        const StreamTracks& own = streams[index];
        const Progress step = progress.step(index, streams.size());
        const bool client = own.sends && own.stream.exchange;
        std::vector<Measurement> made =
            client ? measureRoundTrips(tracks, own, step)
                   : StreamMeasurer(tracks, own, nicLaunches(data.run, own), step).all();
        if (!client && isTimestampedBeforeOffload(data.run, own, made.front())) {
            made.front().notices.push_back(
                doubt("stamped_before_offload",
                      "These timestamps were taken before the NIC held the frames, so they do not "
                      "show what "
                      "offload achieves. That takes a capture, or hardware timestamps."));
        }
        if (!client && own.stream.launchTime && own.hardware &&
            made.front().recipe->track == own.hardware && nicLaunches(data.run, own)) {
            made.front().notices.push_back(doubt(
                "own_clock",
                "The clock that launches the frames also timestamps them, so its wander does not "
                "show, and the jitter looks better than it is. Measure with a tap, or a "
                "receiver."));
        }
        if (!client && own.observations.empty() && data.run.provenance.expectsTapFile) {
            made.front().notices.push_back(doubt("tap_not_attached",
                                                 "The tap's recording is not attached, so these "
                                                 "are the sender's own timestamps. Add it "
                                                 "with `takt attach FILE`."));
        }
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(index), made.front());
        all.insert(all.end(), made.begin() + 1, made.end());
        *data.run.frames += rowsOf(data.tracks, own.sends ? own.sends : own.wakeups);
    }
    keepAdjustments(data, all, progress.part(1, 1));
    data.run.measurements = std::move(all);
}

} // namespace takt
