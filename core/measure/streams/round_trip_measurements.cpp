#include "core/measure/streams/round_trip_measurements.h"

#include "core/measure/measure.h"
#include "core/measure/streams/fates.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace takt {
namespace {

Recipe fromReplies(const StreamTracks& own, const char* column, const char* reference,
                   std::optional<std::size_t> referenceTrack, std::optional<Stage> stage = {},
                   Nanos lead = 0) {
    return {.track = own.sends.value(),
            .timeColumn = column,
            .stream = own.stream.id,
            .kind = ReplyRecipe{{reference, lead, referenceTrack, stage}}};
}

std::size_t stepsOf(const StreamTracks& own) {
    const Exchange& exchange = own.stream.exchange.value();
    return 4U + (exchange.synchronised ? 3 : 0) + (own.timestamps ? 1 : 0) +
           (own.hardware ? 1 : 0) + (exchange.group ? own.replies.size() : 0);
}

class RoundTripMeasurer {
public:
    RoundTripMeasurer(const Tracks& tracks, const StreamTracks& own, const Progress& progress)
        : tracks_(tracks), own_(own), exchange_(own.stream.exchange.value()),
          steps_(progress, stepsOf(own)) {}

    std::vector<Measurement> all() {
        made_.push_back(measured(wholeRoundTrip(own_)));
        Measurement jitter = wakeUpMeasurement(own_, "Client's jitter");
        jitter.recipe->as<DifferenceRecipe>()->stage.reset();
        made_.push_back(measured(std::move(jitter)));
        if (addPart("Server's turnaround", Metric::stageTime,
                    fromReplies(own_, "echo_sent", "echo_received", {}, Stage::turnaround))) {
            addPart("Round trip less turnaround", Metric::stageTime,
                    fromReplies(own_, "time", "sent", own_.sends, Stage::network));
            addDirections();
        }
        if (own_.timestamps) {
            addPart("Round trip between kernel timestamps", Metric::roundTrip,
                    fromReplies(own_, "software", "software", own_.timestamps));
        }
        if (own_.hardware && !addPart("Round trip between NIC timestamps", Metric::roundTrip,
                                      fromReplies(own_, "hardware", "hardware", own_.hardware))) {
            warn(note(
                "no_hardware_timestamps",
                "The client's NIC made no hardware timestamps, though they were switched on."));
        }
        if (own_.drops && tracks_[*own_.drops]->rowCount() > 0) {
            warn(note("never_left",
                      fmt::format("{} never left the client: its queue was full, or its link down.",
                                  formatCount(tracks_[*own_.drops]->rowCount(), "request"))));
        }
        if (exchange_.group) {
            addResponders();
        }
        return std::move(made_);
    }

private:
    Measurement measured(Measurement measurement) {
        summarise(tracks_, measurement, steps_.next());
        return measurement;
    }

    void warn(Notice notice) { made_.front().notices.push_back(std::move(notice)); }

    /// False, with nothing added, if the replies lack what it takes.
    bool addPart(const std::string& name, Metric metric, Recipe recipe) {
        Measurement part = measured(streamMeasurement(own_, name, metric, std::move(recipe)));
        const bool any = part.summary.statistics.count > 0;
        if (any) {
            made_.push_back(std::move(part));
        }
        return any;
    }

    void addDirections() {
        if (!exchange_.synchronised) {
            return;
        }
        const auto forward = [&](Nanos lead) {
            return fromReplies(own_, "echo_received", "sent", own_.sends, Stage::forward, lead);
        };
        const double usual = measure(tracks_, Metric::oneWayDelay, forward(0), steps_.next())
                                 .summary.statistics.p50.value_or(0);
        const std::optional<Nanos> lead = timescaleLead(usual, own_.stream);
        if (!lead) {
            warn(note("clocks_unsynchronised",
                      fmt::format("The time each way is unknown: the two clocks are evidently not "
                                  "synchronised, as they differ by {}.",
                                  formatDuration(usual))));
            return;
        }
        addPart("Forward delay", Metric::oneWayDelay, forward(*lead));
        addPart("Reverse delay", Metric::oneWayDelay,
                fromReplies(own_, "time", "echo_sent", {}, Stage::reverse, -*lead));
    }

    void addResponders() {
        std::vector<std::size_t> responders = own_.replies;
        std::ranges::stable_sort(responders, {}, [&](std::size_t position) {
            const std::string& address = tracks_[position]->info().responder->address;
            // By length first, so that .9 comes before .10.
            return std::pair(address.size(), address);
        });
        std::vector<std::string> silent;
        std::vector<std::string> unexpected;
        for (const std::size_t position : responders) {
            const Responder& responder = *tracks_[position]->info().responder;
            Recipe recipe = *made_.front().recipe;
            recipe.track = position;
            made_.push_back(measured(streamMeasurement(
                own_, responder.address + (responder.unexpected ? " (unlisted)" : ""),
                Metric::roundTrip, recipe)));
            // A stranger is no part of the test.
            made_.back().role = responder.unexpected ? Role::service : Role::cyclic;
            if (responder.unexpected) {
                unexpected.push_back(responder.address);
            } else if (tracks_[position]->rowCount() == 0) {
                silent.push_back(responder.address);
            }
        }
        if (!silent.empty()) {
            warn(note("silent_responders",
                      fmt::format("Never answered: {}.", fmt::join(silent, ", "))));
        }
        if (const std::int64_t unheard = own_.unheardResponders(); unheard > 0) {
            warn(note(
                "silent_responders",
                fmt::format("{} of the {} never answered. List their addresses to learn which.",
                            unheard, formatCount(*exchange_.expected, "responder"))));
        }
        if (!unexpected.empty()) {
            warn(note("unlisted_responders",
                      fmt::format("Answered, though not listed, and so left out of the whole: {}.",
                                  fmt::join(unexpected, ", "))));
        }
        if (!exchange_.expected) {
            warn(note(
                "responders_unknown",
                "Nothing says who should answer, so a responder that never did is not missed."));
        }
    }

    const Tracks& tracks_;
    const StreamTracks& own_;
    const Exchange& exchange_;
    Steps steps_;
    std::vector<Measurement> made_;
};

} // namespace

Measurement wholeRoundTrip(const StreamTracks& own) {
    Recipe recipe = fromReplies(own, "time", "sent", own.sends);
    recipe.deadline = own.stream.exchange.value().deadline;
    return streamMeasurement(
        own, own.stream.exchange->group ? "Round trip of all responders" : "Round trip",
        Metric::roundTrip, std::move(recipe));
}

std::vector<Measurement> measureRoundTrips(const Tracks& tracks, const StreamTracks& own,
                                           const Progress& progress) {
    return RoundTripMeasurer(tracks, own, progress).all();
}

} // namespace takt
