#include "core/measure/streams/frame_stages.h"

#include "core/measure/recipes/difference.h"
#include "core/measure/recipes/round_trip.h"
#include "core/measure/streams/warm_up.h"
#include "core/model/tracks/growing_track.h"

#include <fmt/core.h>

namespace takt {
namespace {

std::int64_t sequenceAt(const TrackReader& track, std::int64_t row) {
    std::vector<std::int64_t> values;
    for (std::size_t chunk = 0; row >= 0 && chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, track.info().columnIndex(columns::sequence), values);
        if (row < std::ssize(values)) {
            return values[static_cast<std::size_t>(row)];
        }
        row -= std::ssize(values);
    }
    return missing;
}

/// With its first row of that cycle, if it has one.
std::shared_ptr<const TrackReader> narrowed(const TrackReader& track, std::int64_t sequence,
                                            const Progress& progress) {
    const auto one = std::make_shared<GrowingTrack>(track.info());
    const std::optional<std::size_t> column = track.info().findColumn(columns::sequence);
    std::vector<std::int64_t> values;
    for (std::size_t chunk = 0; column && chunk < track.chunkCount(); ++chunk) {
        progress.throwIfCancelled();
        track.read(chunk, *column, values);
        const auto at =
            static_cast<std::size_t>(std::ranges::find(values, sequence) - values.begin());
        if (at < values.size()) {
            std::vector<std::int64_t> row;
            for (std::size_t each = 0; each < track.info().columns.size(); ++each) {
                track.read(chunk, each, values);
                row.push_back(values[at]);
            }
            one->append(row);
            break;
        }
    }
    return one;
}

std::optional<double> valueIn(const Tracks& cycle, Metric metric, const Recipe& recipe) {
    return (recipe.as<ReplyRecipe>() != nullptr ? measureReplies(cycle, metric, recipe, {})
                                                : measureDifference(cycle, recipe, {}))
        .summary.statistics.max;
}

void keepOneResponder(Tracks& cycle, const Measurement& measurement) {
    const auto trip = [&](std::size_t track) {
        Recipe own = *measurement.recipe;
        own.track = track;
        return valueIn(cycle, measurement.metric, own);
    };
    std::vector<std::size_t> responders;
    for (std::size_t track = 0; track < cycle.size(); ++track) {
        if (cycle[track]->info().responder) {
            responders.push_back(track);
        }
    }
    if (responders.size() < 2) {
        return;
    }
    const auto counted = [&](std::size_t track) {
        return cycle[track]->info().responder->unexpected ? std::nullopt : trip(track);
    };
    const std::size_t kept = measurement.summary.isOfOneResponder()
                                 ? measurement.recipe->track
                                 : std::ranges::max(responders, {}, counted);
    std::erase(responders, kept);
    for (const std::size_t other : responders) {
        cycle[other] = std::make_shared<GrowingTrack>(cycle[other]->info());
    }
}

} // namespace

std::vector<std::size_t> stagesOf(const Picked& picked) {
    const std::optional<Recipe>& own = picked.measurement().recipe;
    const std::vector<Measurement>& all = picked.run.measurements;
    std::map<Stage, std::size_t> known;
    std::optional<std::size_t> wholeTrip;
    for (std::size_t index = 0; own && own->stream && index < all.size(); ++index) {
        const Measurement& each = all[index];
        if (!each.recipe || each.recipe->stream != own->stream) {
            continue;
        }
        if (each.stage() || each.metric == Metric::wakeupLatency) {
            known.emplace(each.stage().value_or(Stage::wakeup), index);
        } else if (each.metric == Metric::roundTrip && !wholeTrip) {
            wholeTrip = index;
        }
    }
    // Only the finest split of a round trip, or its time would count twice.
    if (known.contains(Stage::forward) && known.contains(Stage::reverse)) {
        known.erase(Stage::network);
    } else if (wholeTrip) {
        known.emplace(Stage::network, *wholeTrip);
    }
    std::vector<std::size_t> stages;
    for (const auto& [stage, index] : known) {
        stages.push_back(index);
    }
    return stages.size() > 1 ? stages : std::vector<std::size_t>();
}

FrameStages frameStagesOf(const Picked& picked, const Tracks& recorded, std::int64_t frame,
                          const Progress& progress) {
    const std::vector<std::size_t> stages = stagesOf(picked);
    if (stages.empty()) {
        throw InputError(fmt::format(
            "'{}' has no stages: they need the records of the probe that sent its frames.",
            picked.run.name));
    }
    const Measurement& measurement = picked.measurement();
    const Recipe& recipe = *measurement.recipe;
    const bool ofReplies = recipe.as<ReplyRecipe>() != nullptr;
    Tracks cycle = withoutWarmUp(recorded);
    const std::int64_t sequence =
        ofReplies ? frame - 1 : sequenceAt(*cycle.at(recipe.track), frame - 1);
    for (auto& track : cycle) {
        track = narrowed(*track, sequence, progress);
    }
    if (sequence == missing || cycle[recipe.track]->rowCount() == 0) {
        throw InputError(fmt::format("'{}' has no frame {}.", picked.run.name, frame));
    }
    if (ofReplies) {
        keepOneResponder(cycle, measurement);
    }
    FrameStages frameStages{frame};
    for (const std::size_t index : stages) {
        const Measurement& stage = picked.run.measurements[index];
        frameStages.stages.push_back({stage.name, valueIn(cycle, stage.metric, *stage.recipe),
                                      stage.summary.statistics.p50});
    }
    return frameStages;
}

} // namespace takt
