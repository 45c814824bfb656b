#include "core/measure/threads.h"

#include "core/measure/measure.h"

#include <algorithm>

namespace takt {
namespace {

using Threads = std::vector<const Measurement*>;

/// Empty unless every thread has it.
template <typename Of, typename Join>
auto joined(const Threads& threads, Of of, Join join) {
    auto all = of(threads.front()->summary);
    for (const Measurement* each : std::span(threads).subspan(1)) {
        const auto own = of(each->summary);
        all = all && own ? decltype(all)(join(*all, *own)) : std::nullopt;
    }
    return all;
}

/// What follows from the threads' statistics, without their samples.
Statistics pooledStatistics(const Threads& threads) {
    using S = const Summary&;
    Statistics all{.count = joined(
                       threads, [](S s) { return s.statistics.count; }, std::plus()),
                   .min = joined(
                       threads, [](S s) { return s.statistics.min; }, std::ranges::min),
                   .max = joined(
                       threads, [](S s) { return s.statistics.max; }, std::ranges::max)};
    const auto sumOf = [](S s) {
        const Statistics& own = s.statistics;
        return own.mean && own.count ? std::optional(*own.mean * static_cast<double>(*own.count))
                                     : std::nullopt;
    };
    if (const auto sum = joined(threads, sumOf, std::plus()); sum && all.count > 0) {
        all.mean = *sum / static_cast<double>(*all.count);
    }
    all.range = all.min && all.max ? std::optional(*all.max - *all.min) : std::nullopt;
    return all;
}

Recipe pooledRecipe(const Threads& threads) {
    Recipe recipe = *threads.front()->recipe;
    const auto& first = std::get<Readings>(recipe.kind);
    Readings all{.binned = first.binned, .overflowsFrom = first.overflowsFrom};
    for (const Measurement* each : threads) {
        const Readings& own = *each->recipeAs<Readings>();
        if (own.overflows > 0) {
            all.overflowsFrom = all.overflows > 0 ? std::min(all.overflowsFrom, own.overflowsFrom)
                                                  : own.overflowsFrom;
            all.overflows += own.overflows;
        }
        if (each != threads.front()) {
            all.pooled.push_back(each->recipe->track);
        }
    }
    if (all.binned) {
        all.statistics = pooledStatistics(threads);
    }
    recipe.kind = all;
    return recipe;
}

} // namespace

void poolThreads(RunData& data, const Progress& progress) {
    std::vector<Measurement>& all = data.run.measurements;
    if (all.empty() || all[0].metric != Metric::wakeupLatency) {
        return;
    }
    Threads threads;
    for (const Measurement& each : all) {
        if (each.recipe && each.recipeAs<Readings>() == nullptr) {
            return;
        }
        if (each.metric == Metric::wakeupLatency && each.summary.statistics.count != 0) {
            threads.push_back(&each);
        }
    }
    if (threads.size() < 2) {
        return;
    }
    Measurement pooled{
        .name = "All threads", .metric = Metric::wakeupLatency, .analysisVersion = analysisVersion};
    const Backing backing = threads.front()->backing();
    if (backing != Backing::summary && std::ranges::all_of(threads, [&](const Measurement* each) {
            return each->backing() == backing;
        })) {
        pooled.recipe = pooledRecipe(threads);
        summarise(data.tracks, pooled, progress);
    } else {
        pooled.summary.statistics = pooledStatistics(threads);
        pooled.summary.frames = pooled.summary.statistics.count;
    }
    all.insert(all.begin(), std::move(pooled));
}

} // namespace takt
