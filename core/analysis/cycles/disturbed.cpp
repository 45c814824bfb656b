#include "core/analysis/cycles/disturbed.h"

#include <algorithm>
#include <cmath>

namespace takt {
namespace {

/// Fewer may look steady by chance.
constexpr std::size_t fewestCycles = 50;

/// Jitter about a grid does not add up from frame to frame, as the intervals of chance events do.
std::optional<double> gridPeriod(const Moves& moves) {
    constexpr std::size_t longestLag = 256;
    const std::size_t lag = std::clamp<std::size_t>(moves.size() / 8, 4, longestLag);
    if (std::ssize(moves) + 1 < Regularity::fewestFrames) {
        return std::nullopt;
    }
    Moves spans;
    Move span{};
    for (std::size_t index = 0; index < moves.size(); ++index) {
        const Move dropped = index >= lag ? moves[index - lag] : Move{};
        span.ns += moves[index].ns - dropped.ns;
        span.frames += moves[index].frames - dropped.frames;
        if (index + 1 >= lag) {
            spans.push_back(span);
        }
    }
    std::vector<double> values = intervalsOf(spans);
    const double period = median(values);
    const auto offGrid = [&](const Move& move) {
        return std::abs(move.ns - static_cast<double>(move.frames) * period);
    };
    double allowed = period / 2;
    // In a short stream, chance events would often pass this wider test.
    if (moves.size() >= longestLag) {
        values.resize(moves.size());
        std::ranges::transform(moves, values.begin(), offGrid);
        allowed = std::max(allowed, 2 * ranked(values, values.size() * 3 / 4));
    }
    const auto kept =
        std::ranges::count_if(spans, [&](const Move& each) { return offGrid(each) <= allowed; });
    return period >= 1 && Regularity::enough(kept, std::ssize(spans)) ? std::optional(period)
                                                                      : std::nullopt;
}

struct Stretch {
    std::span<const Move> moves;
    Move sum{};
};

/// Of a stream that was steady, and broke down. A short, fast stretch may be one large message.
std::optional<Stretch> steadyStretch(const Moves& moves) {
    double whole = 0;
    Stretch longest;
    Stretch now;
    for (const Move& move : moves) {
        whole += move.ns;
        if (now.moves.empty() || std::abs(perFrame(move) - perFrame(now.sum)) >
                                     Regularity::tolerance * perFrame(now.sum)) {
            now = {{&move, 0}};
        }
        now = {{now.moves.data(), now.moves.size() + 1},
               {.ns = now.sum.ns + move.ns, .frames = now.sum.frames + move.frames}};
        longest = now.moves.size() >= fewestCycles && now.sum.ns > longest.sum.ns ? now : longest;
    }
    // Slower than full frames back to back at 100 Mbit/s.
    constexpr double pacedNs = 200'000;
    return longest.sum.ns >= 1 && (longest.sum.ns * 5 >= whole || perFrame(longest.sum) >= pacedNs)
               ? std::optional(longest)
               : std::nullopt;
}

/// The intervals of a stream that often overruns, but keeps one period closely in between. Among
/// chance events, about 4 % of intervals are so alike.
Moves beatOf(Moves moves, Nanos tick) {
    if (moves.size() < fewestCycles) {
        return {};
    }
    std::ranges::sort(moves, {}, perFrame);
    double whole = 0;
    std::span<const Move> beat;
    auto first = moves.begin();
    for (auto last = moves.begin(); last != moves.end(); ++last) {
        whole += last->ns;
        while (first != last && perFrame(*first) * 1.1 < perFrame(*last)) {
            ++first;
        }
        if (perFrame(*first) > 10 * static_cast<double>(tick) && last - first >= std::ssize(beat)) {
            beat = {first, last + 1};
        }
    }
    const bool telling = beat.size() * 4 >= moves.size() &&
                         static_cast<double>(beat.size()) * beat.front().ns * 10 >= whole;
    return telling ? Moves(beat.begin(), beat.end()) : Moves();
}

} // namespace

std::optional<Disturbed> periodOfDisturbed(const Moves& moves, bool counted, Nanos tick) {
    if (const std::optional<double> period =
            counted || moves.size() >= fewestCycles ? gridPeriod(moves) : std::nullopt) {
        return Disturbed{*period, true, moves};
    }
    if (const std::optional<Stretch> stretch = steadyStretch(moves)) {
        return Disturbed{
            perFrame(stretch->sum), false, {stretch->moves.begin(), stretch->moves.end()}};
    }
    if (Moves beat = beatOf(moves, tick); !beat.empty()) {
        const double period = perFrame(beat[beat.size() / 2]);
        return Disturbed{period, false, std::move(beat)};
    }
    return std::nullopt;
}

} // namespace takt
