#include "core/monitor/digest.h"

#include "core/model/tracks/growing_track.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace takt {
namespace {

constexpr std::size_t worstKept = 50;

Nanos binOf(Nanos value) {
    Nanos unit = 1;
    while (std::abs(value / unit) >= 1000) {
        unit *= 10;
    }
    return value / unit * unit;
}

Nanos windowOf(Nanos time) {
    return time - time % TimeWindow::length;
}

void addRates(std::map<Nanos, TimeWindow>& windows, const CounterCurve& curve, Nanos began,
              std::int64_t TimeWindow::*rate) {
    std::map<Nanos, std::pair<double, double>> sums;
    for (const TracePoint& point : curve.points) {
        auto& [sum, count] = sums[windowOf(began + static_cast<Nanos>(point.at))];
        sum += point.ns;
        ++count;
    }
    for (auto& [start, window] : windows) {
        if (const auto found = sums.find(start); found != sums.end()) {
            window.*rate = std::llround(found->second.first / found->second.second);
        }
    }
}

std::shared_ptr<GrowingTrack> trackOf(std::string_view name, std::vector<std::string> names) {
    return std::make_shared<GrowingTrack>(
        TrackInfo{.name = std::string(name), .clock = "workbench", .columns = std::move(names)});
}

} // namespace

Tracks Digest::tracks() const {
    const auto timed = trackOf(windowsTrack, {"time", "count", "max", "own_rate", "other_rate"});
    for (const TimeWindow& each : windows) {
        timed->append({each.start, each.samples, each.max, each.ownRate, each.otherRate});
    }
    const auto binned = trackOf(binsTrack, {"value", "count"});
    for (const auto& [value, count] : bins) {
        binned->append({value, count});
    }
    const auto few = trackOf(worstTrack, {"time", "frame", "value"});
    for (const Sample& each : worst) {
        few->append({each.time, each.frame, std::llround(each.ns)});
    }
    return {timed, binned, few};
}

Digest digestOf(const Samples& samples, bool bothSigns, Nanos began,
                std::span<const CounterCurve> senderCounters, const Progress& progress) {
    std::map<Nanos, TimeWindow> windows;
    std::unordered_map<Nanos, std::int64_t> bins;
    TimeWindow* now = nullptr;
    forEachSample(samples, progress, [&](Nanos time, std::int64_t, std::int64_t raw) {
        const Nanos value = std::llround(samples.sample(raw));
        const Nanos size = bothSigns ? std::abs(value) : value;
        if (const Nanos start = windowOf(began + (time - samples.start));
            now == nullptr || now->start != start) {
            now = &windows.try_emplace(start, TimeWindow{start, 0, size}).first->second;
        }
        ++now->samples;
        now->max = std::max(now->max, size);
        ++bins[binOf(value)];
    });
    for (const CounterCurve& curve : senderCounters) {
        if (curve.traffic != CounterCurve::Traffic::all) {
            addRates(windows, curve, began,
                     curve.traffic == CounterCurve::Traffic::own ? &TimeWindow::ownRate
                                                                 : &TimeWindow::otherRate);
        }
    }
    Digest digest{
        .bins = {bins.begin(), bins.end()},
        .worst = worstSamples(samples, worstKept, bothSigns ? Worst::farthest : Worst::highest)};
    std::ranges::sort(digest.bins);
    for (const auto& each : windows) {
        digest.windows.push_back(each.second);
    }
    return digest;
}

std::vector<TimeWindow> windowsIn(const TrackReader& track) {
    std::vector<TimeWindow> windows(static_cast<std::size_t>(track.rowCount()));
    for (const auto& [name, member] : {std::pair("time", &TimeWindow::start),
                                       {"count", &TimeWindow::samples},
                                       {"max", &TimeWindow::max},
                                       {"own_rate", &TimeWindow::ownRate},
                                       {"other_rate", &TimeWindow::otherRate}}) {
        for (std::size_t row = 0; const std::int64_t value : wholeColumn(track, name)) {
            windows.at(row++).*member = value;
        }
    }
    return windows;
}

std::vector<Sample> worstIn(const TrackReader& track) {
    const std::vector<Nanos> times = wholeColumn(track, columns::time);
    const std::vector<std::int64_t> frames = wholeColumn(track, columns::frame);
    std::vector<Sample> worst;
    for (const Nanos value : wholeColumn(track, columns::value)) {
        worst.push_back(
            {times.at(worst.size()), frames.at(worst.size()), static_cast<double>(value)});
    }
    return worst;
}

} // namespace takt
