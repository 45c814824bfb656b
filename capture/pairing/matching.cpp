#include "capture/pairing/matching.h"

#include "capture/streams/counter_trial.h"
#include "core/model/spill/spill_sort.h"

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
    std::uint64_t content;
};
/// By mark, and then in time order.
using Marks = SpillList<Marked>;
using Mark = std::uint64_t SeenFrame::*;

/// Goes through the frames mark by mark. One mark may have all of them.
class MarkCursor {
public:
    explicit MarkCursor(const Marks& marks) : marks_(marks), count_(marks.size()) {}

    /// Empty after the last.
    std::optional<std::uint64_t> nextMark() {
        return at_ < count_ ? std::optional(marks_[at_].mark) : std::nullopt;
    }
    /// Passes over the lower marks, and gives the next frame if it has this one.
    std::optional<Marked> peek(std::uint64_t mark) {
        while (at_ < count_ && marks_[at_].mark < mark) {
            ++at_;
        }
        return nextMark() == mark ? std::optional(marks_[at_]) : std::nullopt;
    }
    std::optional<Marked> take(std::uint64_t mark) {
        const std::optional<Marked> next = peek(mark);
        at_ += next ? 1U : 0U;
        return next;
    }
    /// Returns how many there were.
    std::int64_t takeBefore(std::uint64_t mark, Int128 time) {
        std::int64_t taken = 0;
        for (auto next = peek(mark); next && next->time < time; next = peek(mark)) {
            ++at_;
            ++taken;
        }
        return taken;
    }

private:
    Marks::Reader marks_;
    std::size_t count_;
    std::size_t at_ = 0;
};

/// Of the frames that are one of a kind at both points.
SpillList<Nanos> sureDelays(const Marks& sent, const Marks& seen) {
    SpillList<Nanos> delays;
    MarkCursor sends(sent);
    MarkCursor copies(seen);
    while (const std::optional<std::uint64_t> mark = sends.nextMark()) {
        const std::optional<Marked> send = sends.take(*mark);
        const std::optional<Marked> copy = copies.take(*mark);
        if (sends.takeBefore(*mark, forever) == 0 && copy && !copies.peek(*mark)) {
            delays.add(copy->time - send->time);
        }
    }
    return delays;
}

template <typename Value, typename DelayOf = std::identity>
Nanos medianOf(const SpillList<Value>& all, DelayOf delayOf = {}) {
    constexpr std::size_t mostTaken = 1'000'000;
    typename SpillList<Value>::Reader reader(all);
    std::vector<Nanos> values;
    // An odd stride does not keep step with every second or fourth frame.
    for (std::size_t at = 0; at < all.size(); at += (all.size() / mostTaken) | 1U) {
        values.push_back(std::invoke(delayOf, reader[at]));
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? missing : *middle;
}

/// A frame at the first point, with the times of its neighbours of the same mark.
struct Sending {
    std::optional<Nanos> before;
    Marked own;
    std::optional<Marked> after;

    bool isAlone() const { return !before && !after; }
};

/// Which copies of its mark a sending may claim.
struct Rule {
    enum class By { content, counter, reply };

    By by = By::content;
    /// How long the counter takes to come round, if it does.
    std::optional<Nanos> round;
    /// How far the second clock is ahead, as far as that is needed to tell sendings apart.
    Nanos offset = 0;
    bool reusesNumbers = false;

    Int128 startOf(const Sending& sending) const {
        if (sending.isAlone() && !round && by != By::reply) {
            return -forever;
        }
        const Nanos time = sending.own.time;
        const Nanos apart = std::min(sending.before  ? time - *sending.before
                                     : sending.after ? sending.after->time - time
                                                     : round.value_or(0),
                                     round.value_or(std::numeric_limits<Nanos>::max()));
        return Int128{time} + offset - (by == By::counter ? apart / 4 : 0);
    }

    Int128 endOf(const Sending& sending) const {
        return std::min(sending.after ? startOf({sending.own.time, *sending.after}) : forever,
                        round ? startOf(sending) + *round : forever);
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
            const std::array<Extent, 2>& spans, const Progress& progress)
        : trail_(trail), first_(first), second_(second), spans_(spans), progress_(progress),
          content_(trail.sliced ? &SeenFrame::head : &SeenFrame::content) {}

    Pairs byContent() {
        const Marks sent = marked(first_, content_);
        const Marks seen = marked(second_, content_);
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
        const Marks sent = marked(first_, &SeenFrame::number);
        const bool steady = isSteady();
        if (!steady && std::ranges::adjacent_find(sent, {}, &Marked::mark) != sent.end()) {
            return std::nullopt;
        }
        const Marks seen = marked(second_, &SeenFrame::number);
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
        return rule.offset == missing ? std::move(pairs) : pair(sent, seen, rule);
    }

private:
    Marks marked(const Viewpoint& point, Mark mark) const {
        Marks all;
        for (const SeenFrame each : point.frames) {
            all.add({each.*mark, std::ssize(all) + 1, each.time, each.*content_});
        }
        progress_.throwIfCancelled();
        sortBy(all, &Marked::mark, progress_);
        return all;
    }

    bool isSteady() const {
        CounterTrial trial(trail_.modulus);
        for (const SeenFrame each : first_.frames) {
            trial.add(static_cast<std::int64_t>(each.number));
        }
        return trial.usualStep().has_value();
    }

    std::optional<Nanos> timeToComeRound() const {
        SpillList<SeenFrame>::Reader frames(first_.frames);
        double moved = 0;
        double elapsed = 0;
        for (std::size_t index = 1; trail_.modulus && index < first_.frames.size(); ++index) {
            const SeenFrame before = frames[index - 1];
            const SeenFrame own = frames[index];
            const std::int64_t move =
                shortestMove(static_cast<std::int64_t>(before.number),
                             static_cast<std::int64_t>(own.number), trail_.modulus);
            if (move >= -mostFramesToARepeat) {
                moved += static_cast<double>(move);
                elapsed += static_cast<double>(own.time - before.time);
            }
        }
        const double round = moved > 0 ? elapsed / moved * static_cast<double>(*trail_.modulus) : 0;
        return round >= 1 && round < 1e18 ? std::optional(static_cast<Nanos>(round)) : std::nullopt;
    }

    Pairs pair(const Marks& sent, const Marks& seen, const Rule& rule) {
        Pairs result;
        SpillList<Nanos> unpaired;
        MarkCursor sends(sent);
        MarkCursor copies(seen);
        const auto following = [&](const Marked& last) {
            std::optional<Marked> next = sends.take(last.mark);
            while (next && rule.repeats(last, *next)) {
                next = sends.take(last.mark);
            }
            return next;
        };
        while (const std::optional<std::uint64_t> mark = sends.nextMark()) {
            std::optional<Nanos> before;
            for (std::optional<Marked> own = sends.take(*mark); own;) {
                const Sending sending{before, *own, following(*own)};
                ++result.frames;
                result.identical += !sending.isAlone() && rule.by == Rule::By::content ? 1 : 0;
                if (!claim(sending, copies, rule, result)) {
                    unpaired.add(own->time);
                }
                before = own->time;
                own = sending.after;
            }
        }
        sortBy(result.pairs, &Pairs::Pair::frame, progress_);
        const Int128 usual = result.pairs.empty() || unpaired.empty() ? 0 : medianDelay(result);
        result.outside = std::ranges::count_if(unpaired, [&](Nanos time) {
            return time + usual < spans_[1].min || time + usual > spans_[1].max;
        });
        if (rule.by != Rule::By::content) {
            result.protocol = first_.stream.key.protocol->name;
        }
        return result;
    }

    bool claim(const Sending& sending, MarkCursor& copies, const Rule& rule, Pairs& result) {
        const Marked& send = sending.own;
        copies.takeBefore(send.mark, rule.startOf(sending));
        const std::optional<Marked> copy = copies.peek(send.mark);
        Int128 end = rule.endOf(sending);
        if (!copy || copy->time >= end) {
            return false;
        }
        const Nanos delay = copy->time - send.time;
        if (!sending.isAlone()) {
            // Later ones may have been sent when the first capture had ended.
            end = std::min(end, Int128{spans_[0].max} + delay + 1);
        }
        result.pairs.add({send.frame, send.time, delay});
        result.duplicates += copies.takeBefore(send.mark, end) - 1;
        contentAgreed_ = contentAgreed_ || send.content == copy->content;
        return true;
    }

    const Trail& trail_;
    const Viewpoint& first_;
    const Viewpoint& second_;
    std::array<Extent, 2> spans_;
    const Progress& progress_;
    Mark content_;
    bool contentAgreed_ = false;
};

} // namespace

Pairs match(const Trail& trail, const Viewpoint& first, const Viewpoint& second,
            const std::array<Extent, 2>& spans, const Progress& progress) {
    Matcher matcher(trail, first, second, spans, progress);
    if (trail.isConversation) {
        return matcher.byReply();
    }
    std::optional<Pairs> counted = trail.numbered ? matcher.byCounter() : std::nullopt;
    return counted ? std::move(*counted) : matcher.byContent();
}

Nanos medianDelay(const Pairs& pairs) {
    return medianOf(pairs.pairs, &Pairs::Pair::delay);
}

} // namespace takt
