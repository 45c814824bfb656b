// A monitor's runs after retention, generated: three hours at 500 µs, twice a day.
#pragma once

#include "core/monitor/digest.h"
#include "core/store/workspace.h"

#include <random>

namespace takt::test {

inline constexpr Nanos watchedHour = 3600 * nanosPerSecond;

/// The last ends an hour before `now`. The last but one has a new kernel, a warning and a spike of
/// 987,654 ns.
inline void storeWatch(const std::string& workspace, const std::string& name, int rounds,
                       Nanos now) {
    std::mt19937 random(1);
    std::vector<RunData> runs;
    for (int left = rounds - 1; left >= 0; --left) {
        const Nanos start = now - now % TimeWindow::length - (4 + 12 * Nanos{left}) * watchedHour;
        Digest digest;
        for (Nanos place = 0; place < 36; ++place) {
            digest.windows.push_back(
                {start + place * TimeWindow::length, 600'000,
                 left == 1 && place == 20 ? 987'654 : 260'000 + Nanos(random() % 40'000), 4000,
                 1700 + Nanos(random() % 50)});
        }
        const Nanos max = std::ranges::max(digest.windows, {}, &TimeWindow::max).max;
        std::int64_t rest = 21'600'000 - 1;
        for (Nanos value = 80'000; value < 260'000; value += value < 100'000 ? 100 : 1000) {
            const std::int64_t count = rest / (value < 100'000 ? 400 : 12);
            digest.bins.emplace_back(value, count);
            rest -= count;
        }
        digest.bins.back().second += rest;
        digest.bins.emplace_back(max / 1000 * 1000, 1);
        digest.worst = {{0, 1, static_cast<double>(max)}};
        const Statistics statistics{.count = 21'600'000, .min = 80'000, .max = max};
        runs.push_back(
            {{.name = name,
              .origin = Origin::generated,
              .created = start,
              .settings = {{"client", "kernel", left <= 1 ? "6.6-rt" : "6.1-rt"}},
              .provenance = {.samplesDropped = "as generated"},
              .campaign = CampaignPlace{.plan = name, .round = Round{name}},
              .measurements = {{.name = "Round trip",
                                .metric = Metric::roundTrip,
                                .recipe = Recipe{.track = 1,
                                                 .kind = Readings{.binned = true,
                                                                  .statistics = statistics}},
                                .summary = {.lost = 0, .statistics = statistics, .binned = true},
                                .analysisVersion = analysisVersion}}},
             digest.tracks()});
        if (left == 1) {
            runs.back().run.notices = {note("load_faltered", "The load faltered.")};
        }
        for (int setting = 0; setting < 80; ++setting) {
            runs.back().run.settings("client", "setting_" + std::to_string(setting)).before =
                "as it was read back";
        }
    }
    Workspace::openOrCreate(workspace).save(runs);
}

} // namespace takt::test
