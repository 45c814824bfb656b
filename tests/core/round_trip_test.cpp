#include "core/analysis/reduce/cloud.h"
#include "core/analysis/samples/order_statistics.h"
#include "core/measure/measure.h"
#include "core/measure/streams/frame_stages.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/model/tracks/growing_track.h"
#include "core/tables/round_trip_tables.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

/// A generated client's run of 10,000 requests, with a deadline of 500 µs.
class Client {
public:
    explicit Client(const std::function<void(ProbeStream&)>& change = {}) {
        if (change) {
            change(stream_);
        }
        const auto sends = add(
            {.name = "sends", .columns = {"sequence", "intended", "wake_target", "woke", "sent"}});
        for (std::int64_t n = 0; n < stream_.count; ++n) {
            sends->append({n, due(n), due(n), sent(n) - 10, sent(n)});
        }
    }

    /// The server takes a tenth of the trip, and its clock is `ahead`.
    void reply(std::int64_t n, Nanos trip, const std::string& from = "a", Nanos ahead = 0) {
        auto& track = replies_[from];
        track = track ? track
                      : add({.name = "replies",
                             .columns = {"sequence", "time", "echo_received", "echo_sent"},
                             .responder = Responder{from}});
        const Nanos there = sent(n) + trip / 5 + ahead;
        track->append({n, sent(n) + trip, there, there + trip / 10});
    }

    std::optional<Summary> summary(const std::string& name) {
        measureProbeStreams(data);
        const auto found = std::ranges::find(data.run.measurements, name, &Measurement::name);
        return found != data.run.measurements.end() ? std::optional(found->summary) : std::nullopt;
    }

    RunData data;

private:
    static Nanos due(std::int64_t n) { return today + n * millisecond; }
    /// The client stalls once.
    static Nanos sent(std::int64_t n) { return due(n) + (n == 7000 ? 600'000 : 50); }

    std::shared_ptr<GrowingTrack> add(TrackInfo info) {
        info.clock = "tai";
        info.sender = stream_;
        const auto track = std::make_shared<GrowingTrack>(std::move(info));
        data.tracks.push_back(track);
        return track;
    }

    ProbeStream stream_{.id = 7,
                        .count = 10'000,
                        .attempted = 10'000,
                        .periodNs = 1e6,
                        .exchange = Exchange{.deadline = 500'000}};
    std::map<std::string, std::shared_ptr<GrowingTrack>> replies_;
};

} // namespace

TEST_CASE("late, lost, reordered and duplicate replies are told apart, after the warm-up") {
    const std::int64_t warmUp = GENERATE(0, 4500);
    Client client([&](ProbeStream& stream) { stream.warmUp = warmUp; });
    for (std::int64_t n = 0; n < 10'000; ++n) {
        if (n % 1000 != 999 && n != 5000) {
            client.reply(n, n == 3 ? 9'000'000 : n == 6000 ? 500'000 : 100'000);
        }
        if (n == 5002) {
            client.reply(5000, 2'500'000);
            client.reply(5001, 30'000'000);
        }
    }

    const Summary whole = client.summary("Round trip").value();
    const std::int64_t early = warmUp == 0 ? 1 : 0;
    CHECK(whole.lost == 6 + 4 * early);
    CHECK(whole.reordered == 1);
    CHECK(whole.duplicates == 1);
    CHECK(whole.missedDeadlines == 1 + early);
    // Also the one that took just the deadline, and the one that the client sent late.
    CHECK(whole.replies.value().lateCycles == 3 + early);
    CHECK(whole.statistics.count == 10'000 - warmUp - *whole.lost);
    CHECK(whole.statistics.max == (warmUp == 0 ? 9'000'000 : 2'500'000));
    CHECK(client.summary("Client's jitter").value().statistics.max == 599'990);
}

TEST_CASE("each direction is given only if the clocks are synchronised") {
    const auto [vouched, ahead] = GENERATE(std::pair(false, Nanos{0}), std::pair(true, Nanos{0}),
                                           std::pair(true, 5 * nanosPerSecond));
    Client client(
        [vouched = vouched](ProbeStream& stream) { stream.exchange->synchronised = vouched; });
    client.reply(0, 100'000, "a", ahead);

    CHECK(client.summary("Server's turnaround").value().statistics.max == 10'000);
    CHECK(client.summary("Round trip less turnaround").value().statistics.max == 90'000);
    if (vouched && ahead == 0) {
        CHECK(client.summary("Forward delay").value().statistics.max == 20'000);
        CHECK(client.summary("Reverse delay").value().statistics.max == 70'000);
    } else {
        CHECK_FALSE(client.summary("Forward delay").has_value());
    }
}

TEST_CASE("responders that are expected only by number are still missed") {
    Client client([](ProbeStream& stream) {
        stream.exchange->group = true;
        stream.exchange->expected = 3;
    });
    for (std::int64_t n = 0; n < 10'000; ++n) {
        client.reply(n, 100'000, "a");
        client.reply(n, n == 1234 ? 900'000 : 200'000, "b");
    }

    const Summary whole = client.summary("Round trip of all responders").value();
    CHECK(whole.lost == 10'000);
    CHECK_THAT(client.data.run.measurements[0].notices.at(0).text,
               contains("1 of the 3 responders never answered"));
    CHECK(client.summary("a").value().missedDeadlines == 0);
    CHECK(client.summary("b").value().missedDeadlines == 1);

    const Samples samples =
        measure(client.data.tracks, Metric::roundTrip, *client.data.run.measurements[0].recipe)
            .samples;
    const std::vector<Streak> streaks =
        cloud(samples, Along::time, wholeSpan(samples, Along::time), 10);
    CHECK(streaks.size() == 2 * 10 + 1);
    CHECK(std::ranges::max(streaks, {}, &Streak::highNs).highNs == 900'000);
}

TEST_CASE("a percentile plot's points are those of a plain sort, out to the last sample") {
    std::mt19937_64 random(GENERATE(1U, 2U));
    std::array<Samples, 2> sets;
    std::vector<double> sorted;
    for (Samples& samples : sets) {
        SampleWriter writer(samples);
        for (std::int64_t n = 0; n < 30'000; ++n) {
            const auto value = static_cast<std::int64_t>(random() >> (24 + random() % 40)) - 50;
            writer.add(n, n, value);
            sorted.push_back(static_cast<double>(value));
        }
        writer.finish();
    }
    std::ranges::sort(sorted);

    const std::vector<std::int64_t> ranks = ranksOverNines(60'000);
    std::vector<double> expected;
    std::ranges::transform(ranks, std::back_inserter(expected), [&](std::int64_t rank) {
        return sorted.at(static_cast<std::size_t>(rank - 1));
    });
    CHECK(ranks.back() == 60'000);
    CHECK(orderStatistics(std::array<const Samples*, 2>{sets.data(), &sets[1]}, ranks) == expected);
}

TEST_CASE("a deadline and a warm-up are changed afterwards, and outlast measuring again") {
    Client client([](ProbeStream& stream) { stream.warmUp = 100; });
    for (std::int64_t n = 200; n < 10'000; ++n) {
        client.reply(n, n == 500 ? 900'000 : n == 5000 ? 300'000 : 100'000);
    }
    const Summary before = client.summary("Round trip").value();
    CHECK(std::pair(*before.lost, *before.missedDeadlines) ==
          std::pair<std::int64_t, std::int64_t>(100, 1));

    readjust(client.data.tracks, client.data.run.measurements[0],
             {.deadline = 200'000, .warmUp = nanosPerSecond});
    const Summary after = client.summary("Round trip").value();
    CHECK(after.frames == 8900);
    CHECK(after.lost == 0);
    CHECK(after.missedDeadlines == 1);
    CHECK(after.statistics.max == 300'000);
    CHECK(after.leftOut.value().count == 900);
    CHECK(after.leftOut->max == 900'000);

    readjust(client.data.tracks, client.data.run.measurements[0], {});
    CHECK(client.summary("Round trip") == before);
}

TEST_CASE("a frame's stages add up to its trip, and in a group follow the slowest reply") {
    Client client([](ProbeStream& stream) {
        stream.exchange->group = true;
        stream.exchange->synchronised = true;
    });
    for (std::int64_t n = 0; n < 10'000; ++n) {
        client.reply(n, 100'000, "a");
        client.reply(n, n == 7000 ? 800'000 : 50'000, "b");
    }
    measureProbeStreams(client.data);
    const auto stages = [&](std::size_t measurement) {
        std::vector<double> times;
        for (const auto& stage :
             frameStagesOf({client.data.run, measurement}, client.data.tracks, 7001).stages) {
            times.push_back(stage.ns.value());
        }
        return times;
    };
    CHECK(stages(0) == std::vector<double>{599'990, 160'000, 80'000, 560'000});
    CHECK(stages(client.data.run.measurements.size() - 2) ==
          std::vector<double>{599'990, 20'000, 10'000, 70'000});
    CHECK_THROWS_WITH(frameStagesOf({client.data.run}, client.data.tracks, 10'001),
                      contains("no frame 10001"));
}

TEST_CASE("an unlisted responder that answered only in the warm-up is not counted as silent") {
    Client client([](ProbeStream& stream) {
        stream.warmUp = 100;
        stream.exchange->group = true;
    });
    for (std::int64_t n = 0; n < 10'000; ++n) {
        client.reply(n, 100'000);
    }
    TrackInfo info = client.data.tracks.back()->info();
    info.responder = Responder{"b", true};
    const auto unlisted = std::make_shared<GrowingTrack>(std::move(info));
    unlisted->append({0, today + 100'000, today + 20'000, today + 30'000});
    client.data.tracks.push_back(unlisted);
    measureProbeStreams(client.data);

    const Run& run = client.data.run;
    const RoundTripAccount account = roundTripAccount(run).value();
    CHECK(account.silent == 0);
    CHECK_THAT(responderNotes(run, account).at(0), contains("1 of 1 responder answered"));
    CHECK(std::ranges::count(run.measurements[0].notices, "silent_responders", &Notice::code) == 0);
}
