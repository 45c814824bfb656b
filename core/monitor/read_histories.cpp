#include "core/monitor/read_histories.h"

#include "core/measure/setup_comparison.h"
#include "core/measure/verdict/limit_check.h"
#include "core/monitor/run_digest.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

/// Without the worst samples.
std::optional<std::pair<Digest, Metric>> readDigest(const Workspace& workspace, const Run& run,
                                                    const Progress& progress) {
    if (const Tracks windows = workspace.tracks(*run.id, Digest::windowsTrack); !windows.empty()) {
        return std::pair(Digest{windowsIn(*windows[0]),
                                binsIn(*workspace.tracks(*run.id, Digest::binsTrack).at(0))},
                         run.measurements.at(0).metric);
    }
    const Tracks tracks = workspace.tracks(*run.id);
    const std::optional<Measurement> monitored = monitoredOf(run, tracks);
    if (!monitored) {
        return std::nullopt;
    }
    return std::pair(digestAfresh(run, *monitored, tracks, progress), monitored->metric);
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

/// Takes one history's runs, the latest first.
class HistoryBuilder {
public:
    HistoryBuilder(const std::string& name, std::span<const Nanos> spans, Nanos now) {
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
            if (!each->summary.isOfOneResponder()) {
                addTo(history.lost, each->summary.lost);
                addTo(history.missedDeadlines, each->summary.missedDeadlines);
            }
        }
    }

    /// Or a monitor whose runs all fail would look merely idle.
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
                     run.settings.valuesOf("kernel") != later->settings.valuesOf("kernel"), words});
            }
        }
    }

    std::vector<History> histories_;
    std::vector<Nanos> maxima_;
    std::optional<Metric> metric_;
    const Run* later_ = nullptr;
};

} // namespace

std::vector<History> readHistories(const WorkspaceAccess& access, std::span<const Nanos> spans,
                                   Nanos now, const std::optional<std::string>& onlyName,
                                   const Progress& progress) {
    const std::vector<Run> runs = access.runs();
    std::map<std::string, std::vector<const Run*>> byName;
    for (const Run& run : runs) {
        if (const Round* round = roundOf(run);
            round != nullptr && round->history == onlyName.value_or(round->history)) {
            byName[round->history].push_back(&run);
        }
    }
    if (onlyName && byName.empty()) {
        throw InputError(
            fmt::format("Nothing in {} is monitored under the name '{}'. 'takt history' "
                        "lists what is.",
                        access.path, *onlyName));
    }
    std::vector<History> all;
    for (auto& [name, own] : byName) {
        const Workspace workspace = access.open();
        HistoryBuilder builder(name, spans, now);
        std::ranges::sort(own, std::greater(),
                          [](const Run* run) { return std::pair(run->created, run->id); });
        for (std::size_t index = 0; index < own.size(); ++index) {
            try {
                if (!builder.take(workspace, *own[index], progress.part(0, 0))) {
                    break;
                }
            } catch (const DamagedChunk& damage) {
                access.tellOfDamage(leftOut(*own[index], damage));
            }
            progress.report(index, own.size());
        }
        std::ranges::move(builder.finish(), std::back_inserter(all));
    }
    return all;
}

} // namespace takt
