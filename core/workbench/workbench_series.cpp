// How Workbench reads a run's samples.
#include "core/analysis/reduce/outline.h"
#include "core/measure/campaigns.h"
#include "core/measure/measure.h"
#include "core/workbench/keeping/damage.h"
#include "core/workbench/stability_views.h"
#include "core/workbench/workbench.h"

#include <fmt/core.h>

namespace takt {

void Workbench::tellOfDamage(const std::string& warning) const {
    for (const auto& listener : onDamage_) {
        listener(warning);
    }
}

void Workbench::readTracks(Run& run, const Progress& progress,
                           const std::function<void(const Tracks&)>& read) const {
    try {
        read(existing().tracks(run.id.value()));
    } catch (const DamagedChunk&) {
        read(soundTracks(run, progress));
    }
}

Tracks Workbench::soundTracks(Run& run, const Progress& progress) const {
    Tracks tracks = existing().tracks(run.id.value());
    Salvage sound = salvage(run, tracks, progress);
    if (sound.warning.empty()) {
        return tracks;
    }
    worsen(run, RunState::partial, notice_codes::damaged, sound.warning);
    tellOfDamage(sound.warning);
    return std::move(sound.tracks);
}

Series Workbench::load(Picked picked, const Progress& progress) const {
    return withSamples({std::move(picked)}, progress);
}

Series Workbench::loadDerived(Picked picked, Measurement derived, const Progress& progress) const {
    return withSamples({.picked = std::move(picked), .derived = std::move(derived)}, progress);
}

Series Workbench::loadTimeErrors(const Picked& picked, const Progress& progress) const {
    if (const char* why = whyNoStability(picked.measurement())) {
        throw InputError(
            fmt::format("{} Choose another measurement of '{}'.", why, picked.run.name));
    }
    return picked.measurement().hasCycles()
               ? loadDerived(picked, timeIntervalErrorOf(picked), progress)
               : load(picked, progress);
}

Series Workbench::withSamples(Series series, const Progress& progress) const {
    const Measurement& measurement = series.measurement();
    if (!measurement.recipe) {
        return series;
    }
    Measured measured;
    readTracks(series.picked.run, progress, [&](const Tracks& tracks) {
        measured = measure(tracks, measurement.metric, *measurement.recipe, progress);
    });
    if (series.derived) {
        series.derived->summary.statistics = measured.summary.statistics;
        series.derived->summary.leftOut = measured.summary.leftOut;
    }
    if (measurement.backing() >= Backing::order) {
        makeZoomable(measured.samples, progress);
    }
    series.samples = std::make_shared<Samples>(std::move(measured.samples));
    series.spikes = spikes(series.picked);
    if (series.picked.run.provenance.samplesDropped) {
        series.worstKept =
            worstIn(*existing().tracks(*series.picked.run.id, Digest::worstTrack).at(0));
    }
    return series;
}

Series Workbench::loadOutline(Picked picked) const {
    const std::optional<Outline> outline =
        picked.measurement().backing() == Backing::times
            ? existing().outline(picked.run.id.value(), picked.measurement())
            : std::nullopt;
    return {std::move(picked), outline ? std::make_shared<Samples>(samplesOf(*outline)) : nullptr};
}

Series Workbench::loadCounters(Picked picked, const Progress& progress) const {
    Series series = load(std::move(picked), progress);
    readTracks(series.picked.run, progress, [&](const Tracks& tracks) {
        series.counters =
            counterCurves(series.picked.run, tracks, series.samples ? series.samples->start : 0);
    });
    if (series.counters.empty()) {
        throw InputError(fmt::format("'{}' has no counters of its devices. A plan records them "
                                     "with [counters].",
                                     series.picked.run.name));
    }
    return series;
}

std::vector<Spike> Workbench::spikes(const Picked& picked) const {
    if (!keepsSpikes(picked.run) || !picked.run.id) {
        return {};
    }
    std::vector<Spike> all = existing().spikes(picked.run.id.value());
    if (isMeasured(picked) && picked.measurement().recipe) {
        std::erase_if(all, [stream = picked.measurement().recipe->stream](const Spike& each) {
            return stream && each.stream != stream;
        });
    }
    return all;
}

Series Workbench::loadStages(Picked picked, std::optional<std::int64_t> frame,
                             const Progress& progress) const {
    if (!frame && !stagesOf(picked).empty()) {
        const std::vector<Sample> worst = worstSamples(*load(picked, progress).samples, 1,
                                                       traitsOf(picked.measurement().metric).worst);
        frame = worst.empty() ? 1 : worst[0].frame;
    }
    FrameStages frameStages;
    readTracks(picked.run, progress, [&](const Tracks& tracks) {
        frameStages = frameStagesOf(picked, tracks, frame.value_or(1), progress);
    });
    return {std::move(picked), nullptr, std::move(frameStages)};
}

} // namespace takt
