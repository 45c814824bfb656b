#include "core/analysis/cycles/round_period.h"
#include "core/measure/measure.h"
#include "core/model/tracks/track_writer.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

struct Seen {
    Nanos time;
    std::int64_t sequence;
};
using Frames = std::vector<Seen>;

constexpr Counter rtp{.modulus = 65536};

/// Frames `first` up to `end`, each on its millisecond.
Frames steady(std::int64_t first, std::int64_t end) {
    Frames frames;
    for (std::int64_t n = first; n < end; ++n) {
        frames.push_back({today + n * millisecond, n});
    }
    return frames;
}

Frames joined(Frames first, const Frames& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Summary summarise(const Frames& frames, std::optional<Counter> counter,
                  std::optional<double> periodNs = {}) {
    const auto track = std::make_shared<PackedTrack>(
        TrackInfo{.columns = {"time", "sequence"}, .counter = counter});
    TrackWriter writer(*track);
    const std::int64_t modulus = counter.value_or(Counter{}).modulus.value_or(INT64_MAX);
    for (const Seen& frame : frames) {
        writer.append({frame.time, frame.sequence % modulus});
    }
    writer.flush();
    return measure({track}, Metric::periodDeviation,
                   {.timeColumn = "time", .kind = CycleRecipe{periodNs}})
        .summary;
}

} // namespace

TEST_CASE("a rate difference of 6 ppm shows as the mean and the clock offset") {
    Frames frames = steady(0, 60'000);
    for (Seen& frame : frames) {
        frame.time += 6 * frame.sequence;
    }
    const Summary summary = summarise(frames, Counter{});
    CHECK(summary.periodNs == 1e6);
    CHECK(summary.cycles.value().periodSource == PeriodSource::inferred);
    CHECK(summary.statistics.mean == 6);
    CHECK(summary.statistics.stddev == 0);
    CHECK_THAT(summary.cycles.value().fittedPeriodNs.value(), near(1'000'006, 1e-6));
    CHECK_THAT(summary.cycles.value().frequencyOffsetPpm.value(), near(6, 1e-6));
}

TEST_CASE("a period that is not round is the fitted one, and has no clock offset") {
    Frames frames = steady(0, 100);
    for (Seen& frame : frames) {
        frame.time += 234'567 * frame.sequence - 3000 * frame.sequence;
    }
    const Summary summary = summarise(frames, std::nullopt);
    CHECK_THAT(summary.periodNs.value(), near(1'231'567, 1e-6));
    CHECK_FALSE(summary.cycles.value().frequencyOffsetPpm.has_value());
}

TEST_CASE("round periods are two digits as a time or a rate, PROFINET's, and video's") {
    CHECK(roundPeriod(1'000'400) == 1e6);
    CHECK(roundPeriod(208'340) == 1e9 / 4800);
    CHECK(roundPeriod(31'255) == 31'250);
    CHECK(roundPeriod(16'683'000) == 1.001e9 / 60);
    CHECK_FALSE(roundPeriod(1'000'600).has_value());
}

TEST_CASE("a deviation keeps the fraction of its period") {
    Frames frames;
    for (std::int64_t n = 0; n <= 300; ++n) {
        frames.push_back({today + n * 1'000'000'000 / 4800, n});
    }
    const Statistics statistics = summarise(frames, rtp).statistics;
    CHECK_THAT(statistics.min.value(), near(-1.0 / 3, 1e-9));
    CHECK_THAT(statistics.max.value(), near(2.0 / 3, 1e-9));
    CHECK(statistics.range == 1);
}

TEST_CASE("a counter tells loss, copies and reordering apart, and every interval is a sample") {
    Frames frames = steady(0, 1000);
    std::swap(frames[500].sequence, frames[501].sequence);
    frames.insert(frames.begin() + 301, {frames[300].time + 10, 300});
    frames.erase(frames.begin() + 100, frames.begin() + 103);
    const Summary summary = summarise(frames, rtp);
    CHECK(summary.frames == 998);
    CHECK(summary.lost == 3);
    CHECK(summary.duplicates == 1);
    CHECK(summary.reordered == 1);
    CHECK(summary.statistics.count == 996);
    // One of the swapped pair is a period late, and the other a period early.
    CHECK(summary.statistics.max == 1e6);
    CHECK(summary.statistics.min == -1e6);
    CHECK(summary.cycles.value().longestInterval == 4 * millisecond);
    CHECK(summary.cycles.value().pauses == 0);
}

TEST_CASE("without a counter a gap is a sample, and loss is unknown") {
    const Summary summary = summarise(joined(steady(0, 100), steady(103, 200)), std::nullopt);
    CHECK(summary.statistics.max == 3e6);
    CHECK(summary.cycles.value().fittedPeriodNs == 1e6);
    CHECK_FALSE(summary.lost.has_value());
    CHECK_FALSE(summary.duplicates.has_value());
    CHECK_FALSE(summary.reordered.has_value());
}

TEST_CASE("elapsed time decides how often a counter wrapped") {
    const Summary summary =
        summarise(joined(steady(65'000, 66'000), steady(200'000, 201'000)), rtp);
    CHECK(summary.lost == 134'000);
    CHECK(summary.cycles.value().restarts == 0);
    CHECK(summary.cycles.value().pauses == 1);
}

TEST_CASE("a jump that time cannot explain is a restart, and neither loss nor copies") {
    Frames frames = steady(0, 2000);
    const std::int64_t jump = GENERATE(-1000, 20'000);
    for (std::size_t n = 1000; n < frames.size(); ++n) {
        frames[n].sequence += jump;
    }
    const Summary summary = summarise(frames, rtp);
    CHECK(summary.cycles.value().restarts == 1);
    CHECK(summary.lost == 0);
    CHECK(summary.duplicates == 0);
    CHECK_THAT(summary.notices.at(0).text, contains("1 restart"));
}

TEST_CASE("loss is counted in frames, whatever the counter's step") {
    Frames frames = joined(steady(0, 100), steady(102, 3000));
    for (Seen& frame : frames) {
        frame.sequence *= 32;
    }
    CHECK(summarise(frames, Counter{65536, 32}).lost == 2);
}

TEST_CASE("a pause is warned of, stays the worst sample, and does not bend the fit") {
    Frames frames = steady(0, 200);
    for (std::size_t n = 100; n < frames.size(); ++n) {
        frames[n].time += 50'300'000;
    }
    const Summary summary = summarise(frames, GENERATE(std::optional<Counter>(), rtp));
    CHECK(summary.cycles.value().pauses == 1);
    CHECK(summary.statistics.max == 50'300'000);
    CHECK(summary.cycles.value().fittedPeriodNs == 1e6);
    CHECK_THAT(summary.notices.at(0).text, contains("1 pause") && contains("51.3 ms"));
}

TEST_CASE("a burst is one cycle, and a partial first burst is left out") {
    Frames frames;
    for (std::int64_t n = 2; n < 400; ++n) {
        frames.push_back({today + n / 4 * millisecond + n % 4 * 12'000, n});
    }
    const Summary summary = summarise(frames, GENERATE(std::optional<Counter>(), rtp));
    CHECK(summary.cycles.value().framesPerCycle == 4);
    CHECK(summary.periodNs == 1e6);
    CHECK(summary.statistics.count == 98);
    CHECK(summary.statistics.range == 0);
}

TEST_CASE("periodic takes ten frames and regular intervals") {
    CHECK(summarise(steady(0, 10), std::nullopt).cycles.value().periodic == true);
    CHECK(summarise(steady(0, 9), std::nullopt).cycles.value().periodic == false);

    std::mt19937 random(1);
    std::exponential_distribution<double> gap(1e-6);
    Frames events{{today, 0}};
    for (std::int64_t n = 1; n < 1000; ++n) {
        events.push_back({events.back().time + Nanos(gap(random)), n});
    }
    CHECK(summarise(events, std::nullopt).cycles.value().periodic == false);
    CHECK_THAT(summarise(events, std::nullopt, 1e6).notices.at(0).text, contains("not periodic"));
}

TEST_CASE("the timestamp resolution is the one that they show, or unknown") {
    std::mt19937 random(1);
    Frames frames = steady(0, 100);
    CHECK_FALSE(summarise(frames, rtp).resolution.has_value());
    for (Seen& frame : frames) {
        frame.time += 3 + 8 * Nanos(random() % 9);
    }
    CHECK(summarise(frames, rtp).resolution == 8);
}

TEST_CASE("a given period that the stream does not have is warned of") {
    const Summary summary = summarise(steady(0, 100), rtp, 2e6);
    CHECK(summary.cycles.value().periodSource == PeriodSource::given);
    CHECK(summary.statistics.max == -1e6);
    CHECK_THAT(summary.notices.at(0).text, contains("Its own period is 1 ms, not the 2 ms given"));
}

namespace {

/// From that frame on.
Frames later(Frames frames, std::size_t first, Nanos by, std::int64_t counterJump = 0) {
    for (Seen& frame : std::span(frames).subspan(first)) {
        frame = {frame.time + by, frame.sequence + counterJump};
    }
    return frames;
}

Frames inTimeOrder(Frames frames) {
    std::ranges::stable_sort(frames, {}, &Seen::time);
    return frames;
}

constexpr Counter avtp{.modulus = 256};

} // namespace

TEST_CASE("across loss, the fitted periods are taken off, and a delay there still shows") {
    Frames frames = joined(steady(0, 500), steady(503, 1000));
    for (Seen& frame : frames) {
        frame.time += 6 * frame.sequence;
    }
    CHECK(summarise(frames, rtp).statistics.range == 0);
    const Summary late = summarise(later(frames, 500, 5'000'000), rtp);
    CHECK(late.lost == 3);
    CHECK(late.statistics.max == 5'000'006);
    CHECK(late.statistics.count == 996);
}

TEST_CASE("an overtaken frame's lateness is a sample, even past half a wrap") {
    const Nanos lateness = GENERATE(2'500'000, 90'500'000, 200'500'000, 300'500'000);
    Frames frames = steady(0, 1000);
    frames[400].time += lateness;
    const Summary summary = summarise(inTimeOrder(frames), GENERATE(rtp, avtp));
    CAPTURE(lateness);
    if (summary.reordered == 1) {
        CHECK(summary.statistics.max == lateness);
        CHECK(summary.statistics.min == 0);
        CHECK(summary.lost == 0);
    } else {
        // Over a whole wrap late, its value is that of a frame just seen.
        CHECK(lateness > 256 * millisecond);
        CHECK(summary.lost == 1);
        CHECK(summary.duplicates == 1);
    }
}

TEST_CASE("a slip, or an odd first or last cycle, does not move the period") {
    const std::size_t first = GENERATE(1U, 2U, 50U, 98U, 99U);
    const Nanos by = GENERATE(5'000'000, 5'300'000, 100'000, -400'000);
    CAPTURE(first, by);
    const Summary summary =
        summarise(later(steady(0, 100), first, by), GENERATE(std::optional<Counter>(), rtp));
    CHECK(summary.cycles.value().fittedPeriodNs == 1e6);
    CHECK(summary.statistics.p50 == 0);
    CHECK(summary.statistics.range == std::abs(by));
}

TEST_CASE("steps that recur are the period, and no slips") {
    Frames frames = steady(0, 1000);
    for (Seen& frame : frames) {
        frame.time += frame.sequence / 5 * millisecond;
    }
    CHECK(summarise(frames, rtp).periodNs == 1.2e6);
}

TEST_CASE("a stall is taken for a wrap only if it is just as long") {
    const Summary stalled = summarise(later(steady(0, 1000), 500, 250 * millisecond), avtp);
    CHECK(stalled.lost == 0);
    CHECK(stalled.statistics.max == 250e6);
    CHECK(summarise(joined(steady(0, 500), steady(756, 1000)), avtp).lost == 256);
    CHECK(summarise(joined(steady(0, 500), steady(700, 1000)), avtp).lost == 200);
}

TEST_CASE("a short jump from which the counter goes on is a restart too, and its delay shows") {
    const std::int64_t jump = GENERATE(-80, -3, 40);
    CAPTURE(jump);
    const Summary summary = summarise(later(steady(0, 1000), 500, 5'000'000, jump), rtp);
    CHECK(summary.cycles.value().restarts == 1);
    CHECK(summary.lost == 0);
    CHECK(summary.duplicates == 0);
    CHECK(summary.statistics.max == 5e6);
    CHECK(summary.notices.at(0).isDoubt());
}

TEST_CASE("a block of copies is no restart, and a flushed queue's loss is none either") {
    Frames copied = steady(0, 1000);
    for (std::int64_t n = 0; n < 80; ++n) {
        copied.push_back({copied[499].time + 1000 * (n + 1), 420 + n});
    }
    const Summary copies = summarise(inTimeOrder(copied), rtp);
    CHECK(copies.duplicates == 80);
    CHECK(copies.cycles.value().restarts == 0);
    CHECK(copies.statistics.range == 0);

    Frames queued = joined(steady(0, 520), steady(550, 1000));
    for (Seen& frame : std::span(queued).subspan(500, 20)) {
        frame.time = today + 549 * millisecond + frame.sequence * 1000;
    }
    const Summary flushed = summarise(queued, rtp);
    CHECK(flushed.lost == 30);
    CHECK(flushed.cycles.value().restarts == 0);
    CHECK(flushed.statistics.max == 49'500'000);
}

TEST_CASE("frames whose counter sticks are measured by time, with a doubt") {
    Frames frames = steady(0, 1000);
    for (Seen& frame : std::span(frames).subspan(600, GENERATE(5U, 400U))) {
        frame.sequence = 599;
    }
    frames[603].time += 700'000;
    const Summary summary = summarise(frames, rtp);
    CHECK(summary.duplicates == 0);
    CHECK(summary.lost == 0);
    CHECK(summary.statistics.max == 700'000);
    CHECK(summary.notices.at(0).code == "counter_stuck");
    CHECK(summary.notices.at(0).isDoubt());
}

TEST_CASE("a counter that steps by no whole number of cycles is a clock, and shows no loss") {
    Frames frames = later(later(steady(0, 1000), 300, 1'500'000), 600, 4'000'000);
    for (Seen& frame : frames) {
        frame.sequence = (frame.time - today) / 31'250;
    }
    const Summary summary = summarise(frames, Counter{65536, 32});
    CHECK_FALSE(summary.lost.has_value());
    CHECK(summary.statistics.max == 4e6);
    CHECK(summary.periodNs == 1e6);
}

TEST_CASE("a stall within a burst shows, and the bursts that catch up are not lost") {
    Frames frames;
    for (std::int64_t n = 0; n < 1000; ++n) {
        const Nanos due = today + n / 2 * millisecond + n % 2 * 12'000;
        frames.push_back({std::max(due, n == 0 ? 0 : frames.back().time + 12'000), n});
        frames.back().time += n == 501 ? 8 * millisecond : 0;
    }
    const Summary summary = summarise(frames, GENERATE(std::optional<Counter>(), rtp));
    CHECK(summary.cycles.value().framesPerCycle == 2);
    CHECK(summary.cycles.value().fittedPeriodNs == 1e6);
    CHECK(summary.statistics.max == 7'012'000);
    CHECK(summary.cycles.value().longestBurst > 150'000);
    CHECK(summary.lost.value_or(0) == 0);
}

TEST_CASE("a grid makes a stream periodic however it jitters, and chance does not") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    Frames jittery = steady(0, 1000);
    Frames events = jittery;
    std::exponential_distribution<double> gap(1e-6);
    for (std::size_t n = 1; n < jittery.size(); ++n) {
        jittery[n].time += Nanos(random() % 900'000);
        events[n].time = events[n - 1].time + Nanos(gap(random));
    }
    CHECK(summarise(jittery, rtp).cycles.value().periodic == true);
    CHECK(summarise(jittery, rtp).periodNs == 1e6);
    CHECK(summarise(jittery, std::nullopt).cycles.value().periodic == true);
    CHECK(summarise(jittery, std::nullopt).periodNs == 1e6);
    CHECK(summarise(events, std::nullopt).cycles.value().periodic == false);
    CHECK(summarise(events, rtp).cycles.value().periodic == false);

    // A stream that breaks down was periodic, and must not drop out of the verdict.
    Frames broken = steady(0, 400);
    for (const Seen& event : events) {
        broken.push_back({event.time + 400 * millisecond, 0});
    }
    CHECK(summarise(broken, std::nullopt).cycles.value().periodic == true);
    CHECK(summarise(broken, std::nullopt).periodNs > 0.99e6);
}

TEST_CASE("jitter of several periods is not taken for lost cycles") {
    const Nanos jitter = GENERATE(3 * millisecond, 6 * millisecond);
    std::mt19937 random(GENERATE(1U, 2U));
    Frames frames = steady(0, 5000);
    for (Seen& each : frames) {
        each.time += Nanos(random()) % jitter;
    }
    CHECK(summarise(inTimeOrder(frames), std::nullopt).periodNs == 1e6);
}

TEST_CASE("a change to a shorter path shows, though the frames of both interleave") {
    const Nanos saved = GENERATE(5'000'100, 20'500'000, 150'000'100);
    const Summary summary = summarise(inTimeOrder(later(steady(0, 2000), 600, -saved)), rtp);
    CHECK(summary.statistics.min == -saved);
    CHECK(summary.lost == 0);
    CHECK(summary.cycles.value().restarts == 0);
    CHECK(summary.periodNs == 1e6);
}

TEST_CASE("a stream that often overruns, or was steady only at first, keeps its period") {
    std::mt19937 random(1);
    Frames overrunning = steady(0, 1);
    Frames brief = steady(0, 100);
    for (std::int64_t n = 1; n < 1000; ++n) {
        const Nanos overrun = n % 5 < 2 ? 300'000 + Nanos(random() % 1'700'000) : 0;
        overrunning.push_back({overrunning.back().time + millisecond + overrun, n});
        brief.push_back({brief.back().time + Nanos(random() % 9'000'000), 99 + n});
    }
    for (const Frames& frames : {overrunning, brief}) {
        const Summary summary = summarise(frames, GENERATE(std::optional<Counter>(), rtp));
        CHECK(summary.cycles.value().periodic == true);
        CHECK(summary.statistics.max > 1.9e6);
    }
}

TEST_CASE("a counter that sticks for the last frames alone hides no delay") {
    Frames frames = steady(0, 100);
    frames[98].sequence = frames[99].sequence = 97;
    frames[99].time += 400'000;
    CHECK(summarise(frames, rtp).statistics.max == 400'000);
}

TEST_CASE("bursts are found where most are one frame, and a small first one may be late") {
    Frames video;
    Frames uneven;
    for (std::int64_t cycle = 0; cycle < 200; ++cycle) {
        const auto add = [&](Frames& frames, std::int64_t size, Nanos late) {
            for (std::int64_t n = 0; n < size; ++n) {
                frames.push_back(
                    {today + cycle * 10 * millisecond + late + n * 12'000, std::ssize(frames)});
            }
        };
        add(video, cycle % 25 == 0 ? 40 : 1, 0);
        add(uneven, 2 + cycle % 7, cycle == 0 ? 4 * millisecond : 0);
    }
    const std::optional<Counter> counter = GENERATE(std::optional<Counter>(), rtp);
    CHECK(summarise(video, counter).periodNs == 10e6);
    CHECK(summarise(video, counter).statistics.range == 0);
    CHECK(summarise(uneven, counter).statistics.min == -4e6);
}

TEST_CASE(
    "a jittery loop without a counter, which stalls and slowly catches up, keeps its period") {
    std::mt19937_64 dice(7);
    const auto upTo = [&](Nanos most) {
        return static_cast<Nanos>(dice() % static_cast<std::uint64_t>(most));
    };
    Frames frames = steady(0, 1200);
    for (std::size_t n = 1; n < frames.size(); ++n) {
        const bool busy = n % 300 >= 200 && n % 300 < 260;
        const Nanos stall = n % 300 == 200         ? 22 * millisecond
                            : busy && upTo(6) == 0 ? upTo(4 * millisecond)
                                                   : 0;
        const Nanos late = upTo(8) == 0 ? upTo(400'000) : upTo(30'000);
        frames[n].time = std::max(frames[n].time + late,
                                  frames[n - 1].time + stall + upTo(busy ? 600'000 : 50'000));
    }
    CHECK(summarise(frames, {}).periodNs == 1e6);
}
