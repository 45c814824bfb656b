#include "capture/pairing/matching.h"

#include "capture/streams/counter_trial.h"

namespace takt {
namespace {

/// A number that comes again within so many frames is a duplicate, and not a restart.
constexpr std::int64_t mostFramesToARepeat = 100;
constexpr Int128 forever = Int128{1} << 100;

struct Marked {
    std::uint64_t mark;
    /// From 1, in time order.
    std::int64_t frame;
    Nanos time;

    auto operator<=>(const Marked&) const = default;
};
using Marks = std::span<const Marked>;
using Mark = std::uint64_t SeenFrame::*;

std::vector<Marked> marked(const Viewpoint& point, Mark mark) {
    std::vector<Marked> all;
    all.reserve(point.frames.size());
    for (const SeenFrame& each : point.frames) {
        all.push_back({each.*mark, std::ssize(all) + 1, each.time});
    }
    std::ranges::sort(all);
    return all;
}

/// `visit(sends, copies)` for each mark that was sent.
template <typename Visit>
void forEachMark(Marks sent, Marks seen, Visit visit) {
    const auto take = [](Marks& from, std::uint64_t mark) {
        const auto first =
            std::ranges::find_if(from, [&](const Marked& each) { return each.mark >= mark; });
        const auto end =
            std::find_if(first, from.end(), [&](const Marked& each) { return each.mark > mark; });
        from = {end, from.end()};
        return Marks(first, end);
    };
    while (!sent.empty()) {
        const std::uint64_t mark = sent.front().mark;
        visit(take(sent, mark), take(seen, mark));
    }
}

/// Of the frames that are one of a kind at both points.
std::vector<Nanos> sureDelays(Marks sent, Marks seen) {
    std::vector<Nanos> delays;
    forEachMark(sent, seen, [&](Marks sends, Marks copies) {
        if (sends.size() == 1 && copies.size() == 1) {
            delays.push_back(copies[0].time - sends[0].time);
        }
    });
    return delays;
}

Nanos medianOf(std::vector<Nanos> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? missing : *middle;
}

/// Which copies of its mark a sending may claim.
struct Rule {
    enum class By { content, counter, reply };

    By by = By::content;
    /// How long the counter takes to come round, if it does.
    std::optional<Nanos> round;
    /// How far the second clock is ahead, as far as that is needed to tell sendings apart.
    Nanos offset = 0;
    bool reusesNumbers = false;

    Int128 startOf(Marks sends, std::size_t own) const {
        if (own == sends.size()) {
            return forever;
        }
        if (sends.size() == 1 && !round && by != By::reply) {
            return -forever;
        }
        const std::size_t next = std::max<std::size_t>(own, 1);
        const Nanos apart = std::min(next < sends.size() ? sends[next].time - sends[next - 1].time
                                                         : round.value_or(0),
                                     round.value_or(std::numeric_limits<Nanos>::max()));
        return Int128{sends[own].time} + offset - (by == By::counter ? apart / 4 : 0);
    }

    Int128 endOf(Marks sends, std::size_t own) const {
        return std::min(startOf(sends, own + 1), round ? startOf(sends, own) + *round : forever);
    }

    bool repeats(const Marked& earlier, const Marked& later) const {
        return by == By::counter && !reusesNumbers &&
               later.frame - earlier.frame <= mostFramesToARepeat &&
               (!round || later.time - earlier.time < *round / 2);
    }
};

class Matcher {
public:
    Matcher(const Trail& trail, const Viewpoint& first, const Viewpoint& second,
            const std::array<Extent, 2>& spans)
        : trail_(trail), first_(first), second_(second), spans_(spans),
          content_(trail.sliced ? &SeenFrame::head : &SeenFrame::content) {}

    Pairs byContent() {
        const std::vector<Marked> sent = marked(first_, content_);
        const std::vector<Marked> seen = marked(second_, content_);
        Nanos behind = 0;
        for (const Nanos delay : sureDelays(sent, seen)) {
            behind = std::min(behind, delay);
        }
        return pair(sent, seen, {.offset = behind});
    }

    Pairs byReply() {
        return pair(marked(first_, &SeenFrame::number), marked(second_, &SeenFrame::number),
                    {.by = Rule::By::reply});
    }

    /// Empty if the counter cannot tell the frames apart.
    std::optional<Pairs> byCounter() {
        const std::vector<Marked> sent = marked(first_, &SeenFrame::number);
        const bool steady = isSteady();
        if (!steady && std::ranges::adjacent_find(sent, {}, &Marked::mark) != sent.end()) {
            return std::nullopt;
        }
        const std::vector<Marked> seen = marked(second_, &SeenFrame::number);
        Rule rule{.by = Rule::By::counter,
                  .round = steady ? timeToComeRound() : std::nullopt,
                  .reusesNumbers = trail_.reusesNumbers};
        Pairs pairs = pair(sent, seen, rule);
        if (contentAgreed_) {
            return pairs;
        }
        // The clocks may be so far apart that each number was sought in the wrong round.
        rule.offset = medianOf(sureDelays(marked(first_, content_), marked(second_, content_)));
        if (rule.offset == missing && pairs.pairs.empty()) {
            rule.offset = medianOf(sureDelays(sent, seen));
        }
        return rule.offset == missing ? pairs : pair(sent, seen, rule);
    }

private:
    bool isSteady() const {
        CounterTrial trial(trail_.modulus);
        for (const SeenFrame& each : first_.frames) {
            trial.add(static_cast<std::int64_t>(each.number));
        }
        return trial.usualStep(true).has_value();
    }

    std::optional<Nanos> timeToComeRound() const {
        const std::deque<SeenFrame>& frames = first_.frames;
        double moved = 0;
        double elapsed = 0;
        for (std::size_t index = 1; trail_.modulus && index < frames.size(); ++index) {
            const std::int64_t move =
                shortestMove(static_cast<std::int64_t>(frames[index - 1].number),
                             static_cast<std::int64_t>(frames[index].number), trail_.modulus);
            if (move >= -mostFramesToARepeat) {
                moved += static_cast<double>(move);
                elapsed += static_cast<double>(frames[index].time - frames[index - 1].time);
            }
        }
        const double round = moved > 0 ? elapsed / moved * static_cast<double>(*trail_.modulus) : 0;
        return round >= 1 && round < 1e18 ? std::optional(static_cast<Nanos>(round)) : std::nullopt;
    }

    Pairs pair(Marks sent, Marks seen, const Rule& rule) {
        Pairs result;
        std::vector<Nanos> unpaired;
        std::vector<Marked> sends;
        forEachMark(sent, seen, [&](Marks all, Marks copies) {
            sends.clear();
            std::ranges::copy_if(all, std::back_inserter(sends), [&](const Marked& each) {
                return sends.empty() || !rule.repeats(sends.back(), each);
            });
            result.frames += std::ssize(sends);
            result.identical +=
                sends.size() > 1 && rule.by == Rule::By::content ? std::ssize(sends) : 0;
            for (std::size_t index = 0; index < sends.size(); ++index) {
                if (!claim(sends, index, copies, rule, result)) {
                    unpaired.push_back(sends[index].time);
                }
            }
        });
        std::ranges::sort(result.pairs, {}, &Pairs::Pair::frame);
        const Int128 usual = result.pairs.empty() || unpaired.empty() ? 0 : medianDelay(result);
        result.outside = std::ranges::count_if(unpaired, [&](Nanos time) {
            return time + usual < spans_[1].min || time + usual > spans_[1].max;
        });
        if (rule.by != Rule::By::content) {
            result.protocol = first_.stream.key.protocol->name;
        }
        return result;
    }

    bool claim(Marks sends, std::size_t own, Marks copies, const Rule& rule, Pairs& result) {
        const auto firstAt = [&](Int128 time) {
            return std::ranges::partition_point(
                copies, [&](const Marked& each) { return each.time < time; });
        };
        const auto copy = firstAt(rule.startOf(sends, own));
        Int128 end = rule.endOf(sends, own);
        if (copy == copies.end() || copy->time >= end) {
            return false;
        }
        const Marked& send = sends[own];
        const Nanos delay = copy->time - send.time;
        if (sends.size() > 1) {
            // Later ones may have been sent when the first capture had ended.
            end = std::min(end, Int128{spans_[0].max} + delay + 1);
        }
        result.pairs.push_back({send.frame, send.time, delay});
        result.duplicates += firstAt(end) - copy - 1;
        contentAgreed_ = contentAgreed_ || contentOf(first_, send) == contentOf(second_, *copy);
        return true;
    }

    std::uint64_t contentOf(const Viewpoint& point, const Marked& frame) const {
        return point.frames[static_cast<std::size_t>(frame.frame - 1)].*content_;
    }

    const Trail& trail_;
    const Viewpoint& first_;
    const Viewpoint& second_;
    std::array<Extent, 2> spans_;
    Mark content_;
    bool contentAgreed_ = false;
};

} // namespace

Pairs match(const Trail& trail, const Viewpoint& first, const Viewpoint& second,
            const std::array<Extent, 2>& spans) {
    Matcher matcher(trail, first, second, spans);
    if (trail.isConversation) {
        return matcher.byReply();
    }
    std::optional<Pairs> counted = trail.numbered ? matcher.byCounter() : std::nullopt;
    return counted ? std::move(*counted) : matcher.byContent();
}

Nanos medianDelay(const Pairs& pairs) {
    std::vector<Nanos> delays;
    delays.reserve(pairs.pairs.size());
    std::ranges::transform(pairs.pairs, std::back_inserter(delays), &Pairs::Pair::delay);
    return medianOf(std::move(delays));
}

} // namespace takt
