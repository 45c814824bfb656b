#include "core/network/gates/proposal.h"

#include "core/analysis/cycles/round_period.h"
#include "core/analysis/samples/median.h"

#include <cmath>
#include <map>

namespace takt {
namespace {

constexpr double fewestCycles = 8;
constexpr std::size_t mostCandidates = 24;

struct Passing {
    /// Since the first of all.
    double time = 0;
    double duration = 0;
};
/// In time order, by priority.
using Traffic = std::map<int, std::vector<Passing>>;

struct Arc {
    double from = 0;
    double to = 0;
    std::size_t frames = 0;
};

/// Where in the cycle the frames come, but for a few strays. None if no part of it is evidently
/// without frames.
std::vector<Arc> arcsOf(std::span<const Passing> frames, double cycle) {
    std::vector<Arc> folded;
    // A burst is one piece of evidence, however many frames it has.
    double bursts = 0;
    for (std::size_t at = 0; at < frames.size(); ++at) {
        const double phase = std::fmod(frames[at].time, cycle);
        folded.push_back({phase, phase + frames[at].duration, 1});
        bursts += at == 0 || frames[at].time - frames[at - 1].time > cycle / 50 ? 1 : 0;
    }
    // Chance leaves a gap of that size once in a thousand times.
    const double leastGap = cycle * std::max((std::log(bursts) + 7) / bursts, 0.02);
    std::ranges::sort(folded, {}, &Arc::from);
    // A stray frame must not hold a window open.
    const std::size_t neighbours = folded.size() / 200;
    std::vector<Arc> arcs;
    for (std::size_t at = 0; at < folded.size(); ++at) {
        const auto apart = [&](std::size_t from, std::size_t to) {
            return std::fmod(
                folded[to % folded.size()].from - folded[from % folded.size()].from + cycle, cycle);
        };
        const double fair =
            10 * cycle * static_cast<double>(neighbours) / static_cast<double>(folded.size());
        if (std::min(apart(at, at + neighbours), apart(at + folded.size() - neighbours, at)) >
            std::max(leastGap, fair)) {
            continue;
        }
        if (arcs.empty() || folded[at].from - arcs.back().to > leastGap) {
            arcs.push_back(folded[at]);
        } else {
            arcs.back() = {arcs.back().from, std::max(arcs.back().to, folded[at].to),
                           arcs.back().frames + 1};
        }
    }
    if (!arcs.empty() && arcs.front().from + cycle - arcs.back().to <= leastGap) {
        arcs.back() = {arcs.back().from, arcs.front().to + cycle,
                       arcs.back().frames + arcs.front().frames};
        arcs.erase(arcs.begin());
    }
    return arcs;
}

struct Candidate {
    double cycle = 0;
    /// Frames queue up at that interval, as they do before a closed gate.
    bool ofBursts = false;
    std::map<int, std::vector<Arc>> arcs;
    int gatedClasses = 0;
    double openShare = 0;

    void weigh(const Traffic& traffic) {
        for (const auto& [priority, frames] : traffic) {
            const std::vector<Arc>& own = arcs[priority] = arcsOf(frames, cycle);
            double longestGap = 0;
            double open = own.empty() ? cycle : 0;
            for (std::size_t at = 0; at < own.size(); ++at) {
                longestGap = std::max(
                    longestGap,
                    (at + 1 < own.size() ? own[at + 1].from : own[0].from + cycle) - own[at].to);
                open += own[at].to - own[at].from;
            }
            gatedClasses += longestGap > cycle / 6 ? 1 : 0;
            openShare += open / cycle;
        }
    }
};

/// The usual time from the end of one long silence to that of the next.
std::optional<double> cycleOfSilences(std::span<const Passing> frames) {
    std::vector<double> gaps;
    for (std::size_t at = 1; at < frames.size(); ++at) {
        gaps.push_back(frames[at].time - frames[at - 1].time);
    }
    std::vector<double> sorted = gaps;
    std::ranges::sort(sorted, std::greater());
    std::vector<double> ends;
    for (std::size_t at = 0; at < gaps.size() && sorted.size() > 10; ++at) {
        if (gaps[at] > 0.6 * sorted[10]) {
            ends.push_back(frames[at + 1].time);
        }
    }
    std::vector<double> steps;
    for (std::size_t at = 1; at < ends.size(); ++at) {
        steps.push_back(ends[at] - ends[at - 1]);
    }
    std::ranges::sort(steps);
    if (steps.empty() || steps[steps.size() / 4] <= 0) {
        return std::nullopt;
    }
    // Some cycles may have no frame. Each end on the grid so far makes the cycle more exact.
    double cycle = steps[steps.size() / 4];
    std::vector<double> estimates;
    for (std::size_t apart = 1; apart < ends.size(); apart *= 2) {
        estimates.clear();
        for (std::size_t at = apart; at < ends.size(); ++at) {
            const double length = ends[at] - ends[at - apart];
            estimates.push_back(length / std::max(std::round(length / cycle), 1.0));
        }
        cycle = std::max(medianOf(estimates), 1.0);
    }
    return cycle;
}

std::vector<Candidate> candidatesOf(const GatedPort& port, const Traffic& traffic) {
    std::vector<Candidate> all;
    const auto add = [&](std::optional<double> cycle, bool ofBursts) {
        if (cycle >= 1000 && all.size() < mostCandidates) {
            all.push_back({*cycle, ofBursts});
            if (const std::optional<double> round = roundPeriod(*cycle)) {
                all.push_back({*round, ofBursts});
            }
        }
    };
    for (const auto& [priority, frames] : traffic) {
        add(cycleOfSilences(frames), false);
    }
    for (const GatedPort::Member& each : port.members) {
        if (each.summary != nullptr && each.summary->cycles->periodic) {
            add(each.summary->cycles->fittedPeriodNs, each.summary->cycles->framesPerCycle > 1);
        }
    }
    return all;
}

Traffic trafficOf(const GateRule& open, const GatedPort& port, Nanos& origin,
                  const Progress& progress) {
    constexpr std::size_t mostChunks = 50;
    const std::size_t chunks = std::max<std::size_t>(mostChunks / port.members.size(), 1);
    std::vector<GatedFrame> all;
    // No further than the first stream that is cut short, or its class would seem to fall silent.
    Nanos end = std::numeric_limits<Nanos>::max();
    for (const GatedPort::Member& each : port.members) {
        if (all.size() > 2 * mostChunks * chunkRows) {
            break;
        }
        judgeFrames(
            open, each.stream, progress.silent(),
            [&](std::span<const GatedFrame> frames) {
                std::ranges::copy_if(frames, std::back_inserter(all),
                                     [](const GatedFrame& frame) { return frame.time != missing; });
            },
            [&](std::size_t chunk) { return chunk < chunks; });
        end = each.stream.track->chunkCount() > chunks && !all.empty()
                  ? std::min(end, all.back().time)
                  : end;
    }
    std::ranges::sort(all, {}, &GatedFrame::time);
    Traffic traffic;
    origin = all.empty() ? 0 : all.front().time;
    for (const GatedFrame& each : all) {
        if (each.time <= end) {
            traffic[each.trafficClass].push_back(
                {static_cast<double>(each.time - origin), static_cast<double>(each.duration)});
        }
    }
    return traffic;
}

Proposal proposalOf(const Candidate& best, const GateRule& open, Nanos origin) {
    Proposal proposal{open, ClockMap()};
    GateRule& rule = proposal.rule;
    rule.cycle = std::llround(roundPeriod(best.cycle).value_or(best.cycle));
    const double scale = static_cast<double>(rule.cycle) / best.cycle;
    // The cycle is taken to begin where the highest gated priority's first window does.
    double zero = 0;
    for (const auto& [priority, arcs] : best.arcs) {
        zero = arcs.empty() ? zero : arcs[0].from;
    }
    for (std::size_t priority = 0; priority < rule.classes.size(); ++priority) {
        std::vector<GateWindows::Window> windows;
        const auto own = best.arcs.find(static_cast<int>(priority));
        for (const Arc& arc : own != best.arcs.end() ? own->second : std::vector<Arc>()) {
            const Nanos from = phaseIn(rule.cycle, std::llround((arc.from - zero) * scale));
            const Nanos to = from + std::llround((arc.to - arc.from) * scale) + 1;
            windows.insert(windows.end(), {{from, to}, {0, to - rule.cycle}});
        }
        windows.resize(std::max<std::size_t>(windows.size(), 1), {0, rule.cycle});
        std::ranges::sort(windows);
        rule.classes[priority] = {rule.cycle, windows};
    }
    proposal.ppm = (scale - 1) * 1e6;
    const Nanos start = origin + std::llround(zero);
    proposal.clock = ClockMap(rule.cycle - phaseIn(rule.cycle, start), start, proposal.ppm);
    return proposal;
}

} // namespace

std::optional<Proposal> proposeGates(const GateRule& open, const GatedPort& port,
                                     const Progress& progress) {
    Nanos origin = 0;
    const Traffic traffic = trafficOf(open, port, origin, progress);
    double length = 0;
    std::int64_t frames = 0;
    for (const auto& [priority, own] : traffic) {
        length = std::max(length, own.back().time);
        frames += std::ssize(own);
    }
    std::vector<Candidate> candidates = candidatesOf(port, traffic);
    std::erase_if(candidates,
                  [&](const Candidate& each) { return each.cycle * fewestCycles > length; });
    for (Candidate& each : candidates) {
        progress.throwIfCancelled();
        each.weigh(traffic);
    }
    const auto ofBursts = [&](const Candidate& one) {
        return std::ranges::any_of(candidates, [&](const Candidate& each) {
            return each.ofBursts && std::abs(each.cycle / one.cycle - 1) < 0.01;
        });
    };
    const auto chosen = std::ranges::min_element(candidates, {}, [&](const Candidate& each) {
        return std::tuple(-each.gatedClasses, !ofBursts(each), each.cycle);
    });
    if (chosen == candidates.end() || chosen->gatedClasses == 0) {
        return std::nullopt;
    }
    // Of its estimates, the one at which the frames lie closest together.
    const Candidate& best = *std::ranges::min_element(candidates, {}, [&](const Candidate& each) {
        return std::tuple(std::abs(each.cycle / chosen->cycle - 1) > 0.01, -each.gatedClasses,
                          each.openShare);
    });
    Proposal proposal = proposalOf(best, open, origin);
    proposal.frames = frames;
    return proposal;
}

} // namespace takt
