#include "capture/streams/stream_counter.h"

#include "capture/streams/counter_pace.h"
#include "capture/streams/counter_trial.h"
#include "capture/streams/flow_rows.h"
#include "capture/streams/fragment_count.h"

#include <cmath>
#include <map>
#include <utility>

namespace takt {
namespace {

using namespace flow_rows;
using Counting = Protocol::Counting;
using Extra = Protocol::Extra;

/// Empty unless every frame has a value.
std::optional<CounterTrial> trialOf(const TrackReader& track, const Counter& counter) {
    CounterTrial trial(counter.modulus, counter.step);
    bool whole = true;
    forEach<sequenceColumn>(track, [&](std::int64_t value) {
        whole = whole && value != missing;
        trial.add(value);
    });
    return whole ? std::optional(std::move(trial)) : std::nullopt;
}

bool hasEveryValue(const TrackReader& track) {
    bool whole = true;
    forEach<sequenceColumn>(track, [&](std::int64_t value) { whole = whole && value != missing; });
    return whole;
}

std::optional<Counter> withOwnStep(const TrackReader& track, const Counter& own) {
    const std::optional<CounterTrial> trial = trialOf(track, own);
    if (!trial) {
        return std::nullopt;
    }
    if (trial->keepsOwnStep(true)) {
        return own;
    }
    // As from a sender that writes its count in the wrong byte order.
    if (const auto stride = trial->usualStep()) {
        return Counter{own.modulus, *stride};
    }
    return trial->rises() ? std::optional(own) : std::nullopt;
}

std::optional<Counter> withLearntStep(const TrackReader& track,
                                      std::optional<std::int64_t> modulus) {
    const std::optional<CounterTrial> trial = trialOf(track, {modulus});
    const std::optional<std::int64_t> step = trial ? trial->usualStep() : std::nullopt;
    if (!step ||
        (!trial->movesOnlyByMultiplesOf(*step) && followsTheClock(track, {modulus, *step}))) {
        return std::nullopt;
    }
    return Counter{modulus, *step};
}

void settleLearnt(Stream& stream, std::optional<std::int64_t> modulus) {
    stream.counter = withLearntStep(*stream.track, modulus);
    if (stream.counter || stream.key.protocol->extra != Extra::otherCounter) {
        return;
    }
    // Test tools borrow PROFINET's frame ids for bursts of frames that have no cycle counter.
    if (const Extent values = stream.track->extent(sequenceColumn); values.min == values.max) {
        stream.framePerCycle = false;
    }
    if (!stream.track->extent(extraColumn).empty()) {
        stream.track = renumbered(*stream.track, [](const Row& row) { return row[extraColumn]; });
        stream.counter = withLearntStep(*stream.track, modulus);
    }
}

std::optional<Counter> ofSamples(const Stream& stream, std::optional<std::int64_t> modulus) {
    const PackedTrack& track = *stream.track;
    const Extent values = track.extent(sequenceColumn);
    const std::optional<CounterTrial> trial = trialOf(track, {modulus});
    if (!trial || values.empty() || values.min < 0 || values.max >= modulus.value_or(0) ||
        values.max > 0xFFFF) {
        return std::nullopt;
    }
    const std::int64_t step =
        stream.samplesPerFrame ? *stream.samplesPerFrame : trial->usualStep().value_or(1);
    return withOwnStep(track, {wrapOfSampleCount(track, step, values.max), step});
}

/// For the protocols that count by one.
void settleMessages(Stream& stream, std::optional<std::int64_t> modulus) {
    const Protocol& protocol = *stream.key.protocol;
    const bool isSession = protocol.counting == Counting::session;
    const Extent values = stream.track->extent(sequenceColumn);
    if (isSession && modulus > 2 && values.min > 0) {
        --*modulus;
    }
    if (protocol.extra == Extra::fragment && !stream.track->extent(extraColumn).empty() &&
        values.min < values.max && hasEveryValue(*stream.track)) {
        stream.track = countFragments(*stream.track, std::exchange(modulus, {}));
    }
    stream.counter = withOwnStep(*stream.track, {modulus});
    if (!isSession || !stream.counter) {
        return;
    }
    stream.skipsOnTime = skipsOnTime(*stream.track, {modulus});
    // Only one even stride can also be loss, such as that of every other frame.
    if (stream.skipsOnTime && trialOf(*stream.track, {modulus})->usualStep().value_or(1) == 1) {
        stream.counter.reset();
    }
}

Counter countFramesOfCycles(Stream& stream, std::int64_t cyclesToWrap) {
    const std::int64_t perCycle =
        std::clamp<std::int64_t>(stream.track->extent(extraColumn).max, 0, 0xFFFF) + 1;
    stream.track = renumbered(*stream.track, [&](const Row& row) {
        return static_cast<std::int64_t>(static_cast<std::uint32_t>(row[sequenceColumn])) *
                   perCycle +
               std::clamp<std::int64_t>(row[extraColumn], 0, perCycle - 1);
    });
    stream.framePerCycle = perCycle == 1;
    return {cyclesToWrap * perCycle};
}

/// The commonest, as a port may begin with another.
std::optional<double> periodFromLogarithms(const PackedTrack& track) {
    constexpr std::int64_t farthest = 32;
    std::array<std::int64_t, 2 * farthest + 1> counts{};
    forEach<extraColumn>(track, [&](std::int64_t logarithm) {
        if (logarithm >= -farthest && logarithm <= farthest) {
            ++counts[static_cast<std::size_t>(logarithm + farthest)];
        }
    });
    const auto* const usual = std::ranges::max_element(counts);
    return *usual > 0
               ? std::optional(std::ldexp(1e9, static_cast<int>(usual - counts.data() - farthest)))
               : std::nullopt;
}

} // namespace

void settleCounter(Stream& stream, std::optional<std::int64_t> modulus) {
    const Protocol& protocol = *stream.key.protocol;
    switch (protocol.counting) {
    case Counting::trusted:
        stream.counter = protocol.extra == Extra::placeInCycle
                             ? countFramesOfCycles(stream, modulus.value())
                             : Counter{modulus};
        break;
    case Counting::learnt:
        settleLearnt(stream, modulus);
        break;
    case Counting::samples:
        stream.counter = ofSamples(stream, modulus);
        break;
    case Counting::byOne:
    case Counting::session:
        settleMessages(stream, modulus);
        break;
    }
    if (protocol.extra == Extra::logPeriod) {
        stream.declaredPeriodNs = periodFromLogarithms(*stream.track);
    } else if (protocol.tickNs && stream.counter) {
        stream.declaredPeriodNs = *protocol.tickNs * static_cast<double>(stream.counter->step);
    }
}

void dropSharedCounters(std::span<Stream> streams) {
    // The same stream at two tap ports, or to two subscribers, is no evidence.
    std::map<std::pair<Addresses::Ip, Addresses::Mac>, Extent> identities;
    const auto ofSender = [&](const Stream& stream) -> Extent& {
        return identities[{stream.key.addresses.sourceIp, stream.key.addresses.sourceMac}];
    };
    for (const Stream& stream : streams) {
        if (stream.skipsOnTime) {
            const auto identity = static_cast<std::int64_t>(stream.key.identity);
            ofSender(stream).add({identity, identity});
        }
    }
    for (Stream& stream : streams) {
        if (stream.skipsOnTime) {
            const Extent& own = ofSender(stream);
            stream.counter = own.min == own.max ? stream.counter : std::nullopt;
        }
    }
}

} // namespace takt
