#include "core/model/stops.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

const EarlyStop& stopOf(const Measurement* measurement) {
    return *measurement->summary.earlyStop;
}

std::int64_t fewestFramesOf(std::span<const Measurement* const> measurements) {
    std::int64_t fewest = std::numeric_limits<std::int64_t>::max();
    for (const Measurement* each : measurements) {
        fewest = std::min(fewest, each->summary.frames.value_or(0));
    }
    return fewest;
}

/// In the run's order, so that the main one gives its name and time to the moment.
Notice noticeOf(std::span<const Measurement*> together, std::int64_t fewestOfAny) {
    std::ranges::sort(together);
    const Measurement& first = *together.front();
    const EarlyStop& stop = stopOf(&first);
    const std::int64_t others = std::ssize(together) - 1;
    const std::int64_t fewest = fewestFramesOf(together);
    return doubt(
        notice_codes::stoppedEarly,
        fmt::format("{} {}: {} {} there, {} before the capture ends. If that "
                    "was meant, leave out the rest with 'takt adjust --until', or {}.",
                    first.role == Role::cyclic ? "The cycle broke down at"
                                               : "Traffic ends early, at",
                    formatDuration(static_cast<double>(stop.at)), first.name,
                    others == 0 ? "stops" : "and " + formatCount(others, "more stream") + " stop",
                    formatDuration(static_cast<double>(stop.beforeEnd)),
                    // The limit would hold for the slower streams too.
                    fewest <= fewestOfAny ? fmt::format("add the limit frames>={}", fewest)
                                          : "filter out what stops"));
}

} // namespace

Notice stopNotice(const Summary& summary) {
    const EarlyStop& stop = summary.earlyStop.value();
    return doubt(notice_codes::stoppedEarly,
                 fmt::format("It stops at {}, {} before the capture ends. If it was meant to, add "
                             "the limit frames>={}, or leave out the time after that.",
                             formatDuration(static_cast<double>(stop.at)),
                             formatDuration(static_cast<double>(stop.beforeEnd)),
                             summary.frames.value_or(0)));
}

Notices stopNotices(std::span<const Measurement* const> measurements) {
    std::vector<const Measurement*> stopped;
    std::ranges::copy_if(measurements, std::back_inserter(stopped), [](const Measurement* each) {
        return each->summary.earlyStop.has_value();
    });
    std::ranges::stable_sort(stopped, {}, [](const Measurement* each) { return stopOf(each).at; });
    const std::int64_t fewestOfAny = fewestFramesOf(measurements);
    Notices notices;
    for (auto first = stopped.begin(); first != stopped.end();) {
        // Streams that stop for one cause do so within a few of their periods.
        const auto end = std::find_if(first + 1, stopped.end(), [&](const Measurement* each) {
            return static_cast<double>(stopOf(*first).beforeEnd) -
                       static_cast<double>(stopOf(each).beforeEnd) >
                   std::max(10 * (*first)->summary.periodNs.value_or(0),
                            static_cast<double>(stopOf(each).beforeEnd) / 20);
        });
        notices.push_back(noticeOf({first, end}, fewestOfAny));
        first = end;
    }
    return notices;
}

Notices noticesAbout(const Picked& picked) {
    Notices notices = wholeRunNotices(picked.run);
    if (!picked.run.measurements.empty()) {
        const Measurement& own = picked.measurement();
        std::ranges::copy_if(
            own.allNotices(), std::back_inserter(notices), [&](const Notice& each) {
                return each.code != notice_codes::stoppedEarly || !speaksForRun(own, picked.run);
            });
    }
    return notices;
}

} // namespace takt
