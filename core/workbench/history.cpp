#include "core/workbench/history.h"

#include "core/analysis/limit_check.h"
#include "core/analysis/stream_tracks.h"
#include "core/import/probe_measurements.h"
#include "core/model/growing_track.h"
#include "core/store/workspace.h"
#include "core/tables/run_tags.h"
#include "core/tables/setup.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

/// The one that is watched: the run's main one, which a running run has yet to get.
std::optional<Measurement> watchedOf(const Run& run, const Tracks& tracks) {
    if (!run.measurements.empty()) {
        return run.measurements[0].backing() == Backing::times ? std::optional(run.measurements[0])
                                                               : std::nullopt;
    }
    const std::vector<StreamTracks> streams = probeStreams(tracks);
    return run.state == RunState::running && !streams.empty() &&
                   (streams[0].sends || streams[0].wakeups)
               ? std::optional(mainMeasurement(tracks, streams[0]))
               : std::nullopt;
}

Digest digestAfresh(const Run& run, const Measurement& watched, const Tracks& tracks,
                    const Progress& progress) {
    Nanos began = run.created;
    std::vector<CounterCurve> counters = counterCurves(tracks);
    if (const std::vector<StreamTracks> streams = probeStreams(tracks); !streams.empty()) {
        const ProbeStream& stream = streams[0].stream;
        began += static_cast<Nanos>(stream.periodNs * static_cast<double>(stream.warmUp));
        std::erase_if(counters,
                      [&](const CounterCurve& each) { return each.device != stream.device; });
    }
    return digestOf(measure(tracks, watched.metric, *watched.recipe, progress).samples,
                    !isLatency(watched.metric), began, counters, progress);
}

std::string leftOut(const Run& run, const DamagedChunk& damage) {
    return fmt::format("{} Run {} is left out of the history.", damage.what(), number(*run.id));
}

/// Without the worst samples.
std::optional<std::pair<Digest, Metric>> readDigest(const Workspace& workspace, const Run& run,
                                                    const Progress& progress) {
    if (const Tracks windows = workspace.tracks(*run.id, Digest::windowsTrack); !windows.empty()) {
        return std::pair(Digest{windowsIn(*windows[0]),
                                binsIn(*workspace.tracks(*run.id, Digest::binsTrack).at(0))},
                         run.measurements.at(0).metric);
    }
    const Tracks tracks = workspace.tracks(*run.id);
    const std::optional<Measurement> watched = watchedOf(run, tracks);
    if (!watched) {
        return std::nullopt;
    }
    return std::pair(digestAfresh(run, *watched, tracks, progress), watched->metric);
}

void addTo(std::optional<std::int64_t>& total, std::optional<std::int64_t> more) {
    total = more ? *more + total.value_or(0) : total;
}

/// Both are in order, and so is the result.
template <typename Item, typename Key, typename Join>
void mergeInto(std::vector<Item>& all, const std::vector<Item>& more, Key key, Join join) {
    std::vector<Item> both;
    both.reserve(all.size() + more.size());
    std::ranges::merge(all, more, std::back_inserter(both), {}, key, key);
    all.clear();
    for (const Item& each : both) {
        !all.empty() && all.back().*key == each.*key ? join(all.back(), each) : all.push_back(each);
    }
}

/// Takes one watch's runs, the latest first.
class Chronicle {
public:
    Chronicle(const std::string& name, std::span<const Nanos> spans, Nanos now) {
        for (const Nanos span : spans) {
            histories_.push_back({.name = name, .from = now - span, .to = now});
        }
        maxima_.resize(spans.size(), missing);
    }

    /// False if no earlier run can reach into any span.
    bool take(const Workspace& workspace, const Run& run, const Progress& progress) {
        if (!histories_[0].latest && run.state != RunState::running) {
            std::ranges::for_each(histories_, [&](History& each) { each.latest = run; });
        }
        const auto read = readDigest(workspace, run, progress);
        if (!read || read->first.windows.empty()) {
            countWithoutSamples(run);
            return true;
        }
        if (read->second != metric_.value_or(read->second)) {
            return true;
        }
        metric_ = read->second;
        noteChanges(run);
        bool reaches = false;
        for (std::size_t index = 0; index < histories_.size(); ++index) {
            histories_[index].metric = *metric_;
            reaches =
                read->first.windows.back().start + TimeWindow::length > histories_[index].from ||
                reaches;
            add(histories_[index], maxima_[index], run, read->first);
        }
        return reaches;
    }

    std::vector<History> finish() {
        for (History& each : histories_) {
            std::vector<TimeWindow> all = std::exchange(each.windows, {});
            std::ranges::stable_sort(all, {}, &TimeWindow::start);
            mergeInto(each.windows, all, &TimeWindow::start,
                      [](TimeWindow& one, const TimeWindow& other) {
                          const TimeWindow& longer = other.samples > one.samples ? other : one;
                          one = {one.start, one.samples + other.samples,
                                 std::max(one.max, other.max), longer.ownRate, longer.otherRate};
                      });
            std::ranges::reverse(each.changes);
        }
        return std::move(histories_);
    }

private:
    static void add(History& history, Nanos& max, const Run& run, const Digest& digest) {
        const std::size_t before = history.windows.size();
        for (const TimeWindow& window : digest.windows) {
            if (window.start + TimeWindow::length > history.from && window.start <= history.to) {
                history.windows.push_back(window);
                history.worstRun = window.max >= max ? run.id : history.worstRun;
                max = std::max(max, window.max);
            }
        }
        if (history.windows.size() == before) {
            return;
        }
        ++history.runs;
        ++history.runsWithSamples;
        history.warnedRuns += run.notices.empty() ? 0 : 1;
        history.origin = std::max(history.origin, run.origin);
        mergeInto(history.bins, digest.bins, &Bins::value_type::first,
                  [](auto& bin, const auto& other) { bin.second += other.second; });
        addLosses(history, run);
    }

    /// Of each stream's main measurement. A group's has its responders' in it.
    static void addLosses(History& history, const Run& run) {
        for (const Measurement* each : subjectsOf({}, run)) {
            if (!each->summary.responder) {
                addTo(history.lost, each->summary.lost);
                addTo(history.missedDeadlines, each->summary.missedDeadlines);
            }
        }
    }

    /// Or a watch whose runs all fail would look merely idle.
    void countWithoutSamples(const Run& run) {
        for (History& each : histories_) {
            if (run.state != RunState::running && run.created >= each.from &&
                run.created <= each.to) {
                ++each.runs;
                ++each.warnedRuns;
                addLosses(each, run);
            }
        }
    }

    /// Only a complete run has every setting read.
    void noteChanges(const Run& run) {
        if (run.state != RunState::complete) {
            return;
        }
        const Run* later = std::exchange(later_, &run);
        const std::vector<std::string> words =
            later != nullptr ? settingsChanged(run, *later) : std::vector<std::string>();
        for (History& each : histories_) {
            if (!words.empty() && later->created >= each.from && later->created <= each.to) {
                each.changes.push_back(
                    {later->created,
                     settingsNamed(run, "kernel") != settingsNamed(*later, "kernel"), words});
            }
        }
    }

    std::vector<History> histories_;
    std::vector<Nanos> maxima_;
    std::optional<Metric> metric_;
    const Run* later_ = nullptr;
};

/// The main measurement becomes its histogram, and the others their summaries.
void dropSamples(RunData& data, const Digest& digest, std::string record) {
    data.tracks = digest.tracks();
    data.run.setup[samplesDroppedKey] = std::move(record);
    for (Measurement& each : data.run.measurements) {
        // Nothing could find these again.
        each.notices = each.allNotices();
        each.summary.notices.clear();
        each.recipe.reset();
    }
    Measurement& main = data.run.measurements[0];
    Summary& summary = main.summary;
    summary.binned = true;
    main.recipe = {.track = 1,
                   .deadline = summary.deadline,
                   .readings = Readings{.binned = true,
                                        .frames = summary.frames,
                                        .lost = summary.lost,
                                        .duplicates = summary.duplicates,
                                        .reordered = summary.reordered,
                                        .statistics = summary.statistics}};
}

} // namespace

std::vector<History> readHistories(const Workbench& workbench, std::span<const Nanos> spans,
                                   Nanos now, const std::optional<std::string>& watch,
                                   const Progress& progress) {
    const std::vector<Run> runs = workbench.runs();
    std::map<std::string, std::vector<const Run*>> watches;
    for (const Run& run : runs) {
        if (const std::string name = tagOf(run, monitorTag);
            !name.empty() && name == watch.value_or(name)) {
            watches[name].push_back(&run);
        }
    }
    if (watch && watches.empty()) {
        throw InputError(fmt::format("Nothing in {} is watched under the name '{}'. 'takt history' "
                                     "lists what is.",
                                     workbench.path(), *watch));
    }
    std::vector<History> all;
    for (auto& [name, own] : watches) {
        const Workspace workspace = workbench.existing();
        Chronicle chronicle(name, spans, now);
        std::ranges::sort(own, std::greater(),
                          [](const Run* run) { return std::pair(run->created, run->id); });
        for (std::size_t index = 0; index < own.size(); ++index) {
            try {
                if (!chronicle.take(workspace, *own[index], progress.part(0, 0))) {
                    break;
                }
            } catch (const DamagedChunk& damage) {
                workbench.tellOfDamage(leftOut(*own[index], damage));
            }
            progress.report(index, own.size());
        }
        std::ranges::move(chronicle.finish(), std::back_inserter(all));
    }
    return all;
}

Series seriesOf(const History& history) {
    const Tracks tracks = Digest{.bins = history.bins}.tracks();
    Measurement measurement{.name = history.name,
                            .metric = history.metric,
                            .recipe = Recipe{.track = 1, .readings = Readings{.binned = true}}};
    if (isLatency(history.metric)) {
        measurement.recipe->readings->statistics.max =
            std::max(history.worst()->max, history.bins.back().first);
    }
    if (history.latest && !history.latest->measurements.empty()) {
        measurement.recipe->deadline = history.latest->measurements[0].summary.deadline;
    }
    auto samples = std::make_shared<Samples>(summarise(tracks, measurement));
    return {{{.name = history.name, .origin = history.origin, .measurements = {measurement}}},
            std::move(samples)};
}

void tidyWatches(const Workbench& workbench, const std::string& plan, Nanos now,
                 std::optional<Nanos> keepFrom) {
    for (Run& run : workbench.runs()) {
        if (tagOf(run, "plan") != plan || !run.tags.contains(monitorTag) ||
            run.state == RunState::running || run.readInPart ||
            run.setup.contains(samplesDroppedKey)) {
            continue;
        }
        Workspace workspace = workbench.existing();
        const bool old = keepFrom && run.created < *keepFrom;
        if (!old && !workspace.tracks(*run.id, Digest::windowsTrack).empty()) {
            continue;
        }
        RunData data{run, workspace.tracks(*run.id)};
        const std::optional<Measurement> watched = watchedOf(run, data.tracks);
        if (!watched) {
            continue;
        }
        Digest digest;
        try {
            digest = digestAfresh(run, *watched, data.tracks, {});
        } catch (const DamagedChunk& damage) {
            workbench.tellOfDamage(leftOut(run, damage));
            continue;
        }
        if (old) {
            dropSamples(data, digest,
                        fmt::format("on {}, by the rule to keep them for {}",
                                    formatDate(now).substr(0, 10), formatWait(now - *keepFrom)));
            workspace.replaceTracks(data);
        } else {
            std::ranges::copy(digest.tracks(), std::back_inserter(data.tracks));
            workspace.save({&data, 1});
        }
    }
}

} // namespace takt
