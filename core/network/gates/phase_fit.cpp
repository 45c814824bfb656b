#include "core/network/gates/phase_fit.h"

#include <bit>
#include <cmath>
#include <map>
#include <random>

namespace takt {
namespace {

/// Two ordinary crystals are no further apart.
constexpr double mostPpm = 200;

} // namespace

PhaseFit::PhaseFit(const GateRule& rule, const GatedPort& port, Nanos start,
                   const Progress& progress)
    : rule_(rule), start_(start) {
    constexpr std::size_t mostLikely = 4;
    for (const GatedPort::Member& each : port.members) {
        const std::optional<double> fitted =
            each.summary != nullptr ? each.summary->cycles->fittedPeriodNs : std::nullopt;
        const auto cycle = static_cast<double>(rule.cycle);
        const double nominal = fitted >= cycle / 1.5
                                   ? std::round(*fitted / cycle) * cycle
                                   : cycle / std::round(cycle / fitted.value_or(cycle));
        if (const double ppm = (nominal / fitted.value_or(nominal) - 1) * 1e6;
            std::abs(ppm) <= mostPpm && ppm != 0 && likelyPpms_.size() < mostLikely) {
            likelyPpms_.push_back(ppm);
        }
    }
    takeSample(port, progress);
    search();
}

/// As many of each class from the first second as from the last hour, as the search widens so.
void PhaseFit::takeSample(const GatedPort& port, const Progress& progress) {
    constexpr std::size_t mostOfEach = 192;
    struct Reservoir {
        std::vector<Sampled> kept;
        std::size_t seen = 0;
    };
    std::map<std::pair<int, int>, Reservoir> reservoirs;
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the same capture must give the same fit
    std::minstd_rand random(1);
    const auto take = [&](std::span<const GatedFrame> frames) {
        for (const GatedFrame& frame : frames) {
            if (frame.time == missing || rule_.classes[frame.trafficClass].neverCloses()) {
                continue;
            }
            const Sampled own{frame.time - start_, frame.duration, frame.trafficClass};
            Reservoir& reservoir = reservoirs[{
                frame.trafficClass,
                std::bit_width(static_cast<std::uint64_t>(own.time / rule_.cycle / 256)) / 2}];
            if (++reservoir.seen <= mostOfEach) {
                reservoir.kept.push_back(own);
            } else if (const std::size_t place = random() % reservoir.seen; place < mostOfEach) {
                reservoir.kept[place] = own;
            }
        }
    };
    for (const GatedPort::Member& each : port.members) {
        const std::size_t last = each.stream.track->chunkCount() - 1;
        judgeFrames(rule_, each.stream, progress.silent(), take, [last](std::size_t chunk) {
            return chunk == last ||
                   chunk % std::max<std::size_t>(std::bit_floor(chunk) / 4, 1) == 0;
        });
    }
    for (const auto& [key, reservoir] : reservoirs) {
        sample_.insert(sample_.end(), reservoir.kept.begin(), reservoir.kept.end());
    }
    std::ranges::stable_sort(sample_, {}, &Sampled::time);
}

/// Each frame fits at some ranges of phases. The best is where most of them overlap.
PhaseFit::Trial PhaseFit::tried(double ppm, std::span<const Sampled> frames) const {
    const Nanos cycle = rule_.cycle;
    std::vector<std::pair<Nanos, int>> edges;
    std::int64_t inside = 0;
    for (const Sampled& each : frames) {
        const Nanos time = each.time + std::llround(static_cast<double>(each.time) * ppm / 1e6);
        for (const auto& [open, close] : rule_.classes[each.trafficClass].windows()) {
            if (const Nanos room = close - open - each.duration; room >= 0) {
                const Nanos from = phaseIn(cycle, open - time);
                const bool wraps = from + room + 1 >= cycle;
                inside += wraps ? 1 : 0;
                edges.insert(edges.end(), {{from, 1}, {from + room + 1 - (wraps ? cycle : 0), -1}});
            }
        }
    }
    std::ranges::sort(edges);
    Trial best{ppm};
    for (std::size_t at = 0; at < edges.size(); ++at) {
        inside += edges[at].second;
        const Nanos room = (at + 1 < edges.size() ? edges[at + 1].first : edges[0].first + cycle) -
                           edges[at].first;
        if (const Trial own{ppm, edges[at].first + (room - 1) / 2, inside, room};
            room > 0 && own.isBetterThan(best)) {
            best = own;
        }
    }
    return best;
}

/// Over a short time any frequency is near enough. Each longer time then narrows the range.
void PhaseFit::search() {
    constexpr int stepsEachWay = 6;
    constexpr int lastRounds = 4;
    double reach = mostPpm;
    double centre = 0;
    for (int rounds = 0; !sample_.empty() && rounds < lastRounds; reach /= 3) {
        const double until = static_cast<double>(sample_.front().time) +
                             static_cast<double>(rule_.cycle) / 4 / (reach / 1e6);
        const std::span frames(sample_.begin(),
                               std::ranges::partition_point(sample_, [&](const Sampled& each) {
                                   return static_cast<double>(each.time) <= until;
                               }));
        rounds += frames.size() == sample_.size() ? 1 : 0;
        std::vector<double> ppms = likelyPpms_;
        for (int step = -stepsEachWay; step <= stepsEachWay; ++step) {
            ppms.push_back(std::clamp(centre + reach * step / stepsEachWay, -mostPpm, mostPpm));
        }
        best_ = {};
        for (const double ppm : ppms) {
            const Trial own = tried(ppm, frames);
            best_ = own.isBetterThan(best_) ? own : best_;
        }
        centre = best_.ppm;
    }
}

bool PhaseFit::improveBy(std::span<const GateFinding> violations) {
    constexpr std::size_t mostAdded = 100;
    const Trial before = best_;
    const std::size_t step = violations.size() / mostAdded + 1;
    for (std::size_t at = 0; at < violations.size(); at += step) {
        if (const GatedFrame& frame = violations[at].frame;
            frame.outcome != GateOutcome::missedWindow && frame.outcome != GateOutcome::credit) {
            sample_.push_back({frame.time, frame.duration, frame.trafficClass});
        }
    }
    std::ranges::stable_sort(sample_, {}, &Sampled::time);
    likelyPpms_.push_back(before.ppm);
    search();
    return best_.inside > before.inside;
}

} // namespace takt
