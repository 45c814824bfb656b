#include "core/lab/plan/schedule.h"

#include <algorithm>
#include <ctime>

namespace takt::lab {
namespace {

/// From the day before that time to the day after, in order.
std::vector<Nanos> roundsAround(Nanos time, const std::vector<int>& minutes) {
    const std::time_t seconds = time / nanosPerSecond;
    std::tm today{};
    localtime_r(&seconds, &today);
    std::vector<Nanos> rounds;
    for (const int day : {-1, 0, 1}) {
        for (const int minute : minutes) {
            std::tm then{.tm_min = minute % 60,
                         .tm_hour = minute / 60,
                         .tm_mday = today.tm_mday + day,
                         .tm_mon = today.tm_mon,
                         .tm_year = today.tm_year,
                         .tm_isdst = -1};
            rounds.push_back(std::mktime(&then) * nanosPerSecond);
        }
    }
    std::ranges::sort(rounds);
    return rounds;
}

} // namespace

Nanos Schedule::latestRound(Nanos now, std::optional<Nanos> earlier) const {
    if (!every) {
        const std::vector<Nanos> rounds = roundsAround(now, minutes);
        return *std::prev(std::ranges::upper_bound(rounds, now));
    }
    // The earlier one is in the future if the clock has been set back.
    const Nanos since = now - earlier.value_or(now - now % nanosPerSecond);
    return now - (since % *every + *every) % *every;
}

Nanos Schedule::roundAfter(Nanos round) const {
    if (every) {
        return round + *every;
    }
    const std::vector<Nanos> rounds = roundsAround(round, minutes);
    return *std::ranges::upper_bound(rounds, round);
}

} // namespace takt::lab
