#include "capture/taps/live_prefix.h"

#include "capture/decode/link_layer.h"

namespace takt {
namespace {

std::uint64_t highWordOf(const Frame& record) {
    return livePrefixTicks(record).value() >> 32;
}

} // namespace

std::optional<LivePrefixClock> LivePrefixClock::of(std::span<const Frame> records) {
    std::vector<Frame> prefixed;
    std::ranges::copy_if(records, std::back_inserter(prefixed),
                         [](const Frame& each) { return livePrefixTicks(each).has_value(); });
    LivePrefixClock whole;
    whole.unit_ = livePrefixUnit(prefixed);
    // A high word that has not moved may be no part of the time, and would fail at the first wrap.
    if (whole.unit_ && highWordOf(prefixed.front()) != highWordOf(prefixed.back())) {
        return whole;
    }
    LivePrefixClock trial;
    PaceCheck pace;
    for (const Frame& record : prefixed) {
        pace.add(trial.timeOf(livePrefixTicks(record).value(), record.time), record.time);
    }
    if (pace.passes()) {
        LivePrefixClock low;
        if (whole.unit_) {
            low.latestRecorded_ = prefixed.front().time;
            low.latest_ = whole.timeOf(livePrefixTicks(prefixed.front()).value(), missing);
        }
        return low;
    }
    return whole.unit_ ? std::optional(whole) : std::nullopt;
}

Nanos LivePrefixClock::timeOf(std::uint64_t count, Nanos recorded) {
    if (unit_) {
        return unit_->timeOf(count);
    }
    if (recorded == missing) {
        return missing;
    }
    const Int128 expected =
        latest_ == missing ? recorded : Int128{latest_} + recorded - latestRecorded_;
    const auto beyond = static_cast<std::int32_t>(count - static_cast<std::uint64_t>(expected));
    latestRecorded_ = recorded;
    latest_ = usableTime(expected + beyond);
    return latest_;
}

} // namespace takt
