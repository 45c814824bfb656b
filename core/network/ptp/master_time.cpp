#include "core/network/ptp/master_time.h"

#include "core/analysis/samples/median.h"

#include <cmath>

namespace takt::ptp {
namespace {

using Point = ClockMap::Point;

/// A smaller jump is no step, however quiet the clocks are.
constexpr double leastStepNs = 1000;
constexpr double noisesToStandOut = 15;

/// `of(before, after)` for a few thousand successive pairs.
template <typename Item, typename Of>
std::vector<double> someOfPairs(const SpillList<Item>& items, Of of) {
    typename SpillList<Item>::Reader reader(items);
    std::vector<double> values;
    for (std::size_t at = 1; at < items.size(); at += (items.size() / 4096) | 1U) {
        values.push_back(of(reader[at - 1], reader[at]));
    }
    return values;
}

template <typename Item>
double elapsedNs(const Item& before, const Item& after) {
    return static_cast<double>(std::max<Nanos>(after.time - before.time, 1));
}

template <typename Item>
double gainNs(const Item& before, const Item& after) {
    return static_cast<double>(Int128{after.offset} - before.offset);
}

/// How far the offset jumps from one Sync to the next, beyond the rates on both sides. So a servo
/// that changes its frequency makes no jump.
class Jumps {
public:
    Jumps(const SpillList<Sync>& syncs, double slope)
        : syncs_(syncs), count_(std::ssize(syncs)), slope_(slope) {}

    double into(std::ptrdiff_t place) {
        if (place < 1 || place >= count_) {
            return 0;
        }
        const double before = rateAround(place - 2);
        const double after = rateAround(place + 2);
        const double own = rateInto(place);
        return (own - std::clamp(own, std::min(before, after), std::max(before, after))) *
               elapsedNs(at(place - 1), at(place));
    }
    /// The same over some Syncs on either side, within which a stray one comes back.
    double lastingAt(std::ptrdiff_t place) {
        const Sync first = at(std::max<std::ptrdiff_t>(place - 3, 0));
        const Sync last = at(std::min(place + 2, count_ - 1));
        return gainNs(first, last) -
               (rateAround(place - 2) + rateAround(place + 2)) / 2 * elapsedNs(first, last);
    }
    Sync at(std::ptrdiff_t place) { return syncs_[static_cast<std::size_t>(place)]; }

private:
    double rateInto(std::ptrdiff_t place) {
        return place < 1 || place >= count_
                   ? slope_
                   : gainNs(at(place - 1), at(place)) / elapsedNs(at(place - 1), at(place));
    }
    double rateAround(std::ptrdiff_t place) {
        std::array rates{rateInto(place - 1), rateInto(place), rateInto(place + 1)};
        return medianOf(rates);
    }

    SpillList<Sync>::Reader syncs_;
    std::ptrdiff_t count_;
    double slope_;
};

} // namespace

MasterTime::MasterTime(const SpillList<Sync>& syncs) {
    std::vector<double> values = someOfPairs(syncs, elapsedNs<Sync>);
    interval_ = std::llround(medianOf(values));
    values = someOfPairs(
        syncs, [](const Sync& a, const Sync& b) { return gainNs(a, b) / elapsedNs(a, b); });
    slope_ = medianOf(values);
    sortOut(syncs);
    fitLine();
}

void MasterTime::sortOut(const SpillList<Sync>& syncs) {
    std::vector<double> noises = someOfPairs(syncs, [&](const Sync& a, const Sync& b) {
        return std::abs(gainNs(a, b) - slope_ * elapsedNs(a, b));
    });
    const double least = std::max(leastStepNs, noisesToStandOut * medianOf(noises));
    Jumps jumps(syncs, slope_);
    const auto count = std::ssize(syncs);
    std::int64_t stretch = 0;
    for (std::ptrdiff_t place = 0; place < count; ++place) {
        const Sync sync = jumps.at(place);
        const double into = jumps.into(place);
        const double out = jumps.into(place + 1);
        // A clock wanders further in a gap.
        const double gap =
            place > 0
                ? std::max(elapsedNs(jumps.at(place - 1), sync) / static_cast<double>(interval_),
                           1.0)
                : 1;
        const bool jumped = std::abs(into) > least * gap;
        // Nothing tells whether the first or the last alone is a step.
        const bool isStray = place == 0 ? std::abs(out) > least
                             : place + 1 == count
                                 ? jumped
                                 : jumped && std::abs(into + out) < std::abs(into) / 2;
        if (isStray && count > 3) {
            continue;
        }
        if (jumped && place > 1 && std::abs(jumps.lastingAt(place) - into) < std::abs(into) / 2) {
            steps_.add({sync, into});
            ++stretch;
        }
        points_.add({sync.time, sync.offset, stretch});
    }
}

void MasterTime::fitLine() {
    /// Of one stretch, about its first point and the rough slope.
    struct Sums {
        Point first;
        double count = 0;
        double x = 0;
        double y = 0;
    };
    Sums longest;
    Sums open;
    double xx = 0;
    double xy = 0;
    std::array<Point, 2> latest{};
    for (const Point point : points_) {
        open = open.count > 0 && open.first.stretch == point.stretch ? open : Sums{point};
        const auto x = static_cast<double>(point.time - open.first.time);
        const double y = gainNs(open.first, point) - slope_ * x;
        // Welford's, so that a day's run keeps its precision.
        const double fromMean = x - open.x;
        open.x += fromMean / ++open.count;
        open.y += (y - open.y) / open.count;
        xx += fromMean * (x - open.x);
        xy += fromMean * (y - open.y);
        longest = open.count >= longest.count ? open : longest;
        if (open.count >= 3) {
            const double between = gainNs(latest[0], point) * elapsedNs(latest[0], latest[1]) /
                                   elapsedNs(latest[0], point);
            const double off = std::min(std::abs(gainNs(latest[0], latest[1]) - between), 0x1p60);
            uncertainty_ = std::max(uncertainty_, static_cast<Nanos>(std::ceil(off)));
        }
        latest = {latest[1], point};
    }
    const double rest = xx > 0 ? xy / xx : 0;
    slope_ += rest;
    origin_ = longest.first;
    interceptNs_ = longest.y - rest * longest.x;
}

Int128 MasterTime::errorOf(const Sync& sync) const {
    const double line = interceptNs_ + slope_ * static_cast<double>(sync.time - origin_.time);
    return Int128{sync.offset} - origin_.offset - std::llround(std::clamp(line, -0x1p62, 0x1p62));
}

ClockMap MasterTime::clockMap() const {
    SpillList<Point> copy;
    for (const Point point : points_) {
        copy.add(point);
    }
    return {std::move(copy), interval_};
}

} // namespace takt::ptp
