// A capture as a whole, on generated frames with planted faults.
#include "core/import/import_file.h"
#include "core/measure/verdict/verdict.h"
#include "core/network/event_words.h"
#include "core/network/events.h"
#include "core/network/places_in_cycle.h"
#include "core/workbench/network_views.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <fmt/core.h>

using namespace takt;
using namespace takt::test;

namespace {

struct Captured {
    Records records;
    RunData data;
    Network network;

    explicit Captured(Records all) : records(std::move(all)) {
        std::ranges::stable_sort(records, {}, &Record::time);
        const TempDir folder;
        writeFile(folder / "capture", pcapFile(records));
        data = importFile(folder / "capture", {});
        network = networkOf(data.run, data.tracks).value();
    }

    /// Each event's packet must be the record that has its time.
    std::vector<std::string> events() const {
        std::vector<std::string> all;
        for (const Event& each : network.events) {
            CHECK(records.at(std::size_t(each.packet.value() - 1)).time ==
                  records[0].time + each.time);
            all.push_back(fmt::format("{} {} at {} ms", eventKey(each.kind), each.count,
                                      each.time / millisecond));
        }
        return all;
    }
};

Record rtpAt(std::int64_t cycle, std::int64_t sequence, int port = 5004) {
    return {today + cycle * millisecond + (port - 5004) * std::int64_t{10'000} + cycle % 3 * 5,
            udpFrame(std::uint16_t(port), rtpPayload(7, sequence))};
}

std::string powerlinkFrame(int type, int to, int from, std::int64_t cycle) {
    return ethernetFrame(0x88AB, bytesOf(std::uint64_t(type << 16 | to << 8 | from), 3) +
                                     std::string(11, 0) +
                                     bytesOf(std::uint64_t(cycle * 1000), 8, std::endian::little) +
                                     std::string(24, 0));
}

using Words = std::vector<std::string>;

} // namespace

TEST_CASE("each planted fault is one event, and a frame that was only overtaken is no loss") {
    Records records;
    for (std::int64_t n = 0; n < 12'000; ++n) {
        const bool lost = (n >= 5000 && n < 5003) || n == 6001;
        const std::int64_t cycle = n + (n >= 7000 ? 2 : 0) + (n >= 9000 ? 50 : 0);
        if (!lost) {
            records.push_back(rtpAt(cycle, n < 11'000 ? n : n + 20'000));
        }
    }
    records.push_back(rtpAt(6003, 6001));
    records.back().time += 300'000;
    const Captured capture(records);
    CHECK(capture.events() == Words{"loss 3 at 5003 ms", "reordered 1 at 6002 ms",
                                    "gap 2 at 7002 ms", "pause 0 at 9052 ms",
                                    "restart 0 at 11052 ms"});
    const Summary& summary = capture.data.run.measurements.at(0).summary;
    CHECK(std::tuple(summary.lost, summary.cycles->missedInARow) == std::tuple(3, 50));

    const std::vector<Moment> moments = momentsOf(capture.network);
    CHECK_THAT(momentWords(moments.at(0), capture.network),
               contains("goes on after a pause of 51 ms"));
    CHECK(moments[0].mark == 4);
    CHECK_THAT(overviewSentences(capture.data.run, capture.network).at(1),
               contains("did not hold: it lost 3 frames, missed up to 50 cycles in a row, had 1 "
                        "frame overtaken and restarted."));
}

TEST_CASE("an outage tells its loss too, and a clock that stepped back is no cycle that held") {
    Records records;
    for (std::int64_t n = 0; n < 1000; ++n) {
        records.push_back(rtpAt(n < 500 ? n : n + 200, n < 500 ? n : n + 200));
    }
    const Captured outage(records);
    CHECK_THAT(momentWords(momentsOf(outage.network).at(0), outage.network),
               contains("pause of 201 ms and loses 200 frames"));

    for (std::int64_t n = 500; n < 1000; ++n) {
        records[std::size_t(n)] = rtpAt(n - 1000, n);
    }
    const TempDir folder;
    writeFile(folder / "capture", pcapFile(records));
    const RunData stepped = importFile(folder / "capture", {});
    CHECK_THAT(overviewSentences(stepped.run, networkOf(stepped.run, stepped.tracks).value()).at(1),
               contains(" not ") && !contains("held, to"));
}

TEST_CASE("a sound capture has no events, and its cycle held") {
    const Captured capture(narrowRecords(3000));
    CHECK(capture.events().empty());
    CHECK_THAT(overviewSentences(capture.data.run, capture.network).at(1),
               contains("The 1 ms cycle of") && contains("held, to within 30 ns."));
    CHECK(capture.data.run.measurements.at(0).summary.cycles->missedInARow == 0);
}

TEST_CASE("the longest run of missed cycles can have a limit, with or without a counter") {
    const bool counted = GENERATE(false, true);
    Records records;
    for (std::int64_t n = 0; n < 500; ++n) {
        if (n != 100 && (n < 300 || n > 302)) {
            records.push_back(counted ? rtpAt(n, n)
                                      : Record{rtpAt(n, n).time, udpFrame(9, "same")});
        }
    }
    Run run = Captured(records).data.run;
    for (const auto& [limit, result] : {std::pair("missed_in_a_row<=2", Verdict::Result::fail),
                                        {"missed_in_a_row<=3", Verdict::Result::pass}}) {
        run.limits = {{limit}, {"lost<=4"}};
        CHECK(verdictOf(run).value().result == result);
    }
}

TEST_CASE("a load that starts and streams that stop together are each told as one") {
    Records records;
    for (std::int64_t n = 0; n < 3000; ++n) {
        for (int port = 5004; port < 5008 && n < 2000; ++port) {
            records.push_back(rtpAt(n, n, port));
        }
        if (n >= 1000) {
            records.push_back({today + n * millisecond + 500'000 + n * n % 977 * 400,
                               udpFrame(9, std::string(1400, 'x'))});
        }
    }
    const Captured capture(records);
    CHECK(std::ranges::count(capture.events(), "stop 0 at 1999 ms") == 4);
    const std::vector<Moment> moments = momentsOf(capture.network);
    CHECK(momentWords(moments.at(0), capture.network) ==
          "UDP 10.0.0.1:5004 > 10.0.0.2:5004 and 3 more streams stop");
    CHECK_THAT(momentWords(moments.at(1), capture.network),
               contains("10.0.0.2:9 starts; the load rises from 2.") &&
                   contains("Mbit/s to 14 Mbit/s"));
    CHECK(moments[1].lead.time / millisecond == 1000);

    const Wire wire(capture.network, capture.data.tracks);
    CHECK_THAT(surroundingsWords(wire, rtpAt(1500, 0).time - today, 0, 0),
               contains("4 frames of 4 other streams") && contains("10.0.0.2:9, 1,442 bytes"));
}

TEST_CASE("past the most events, the largest are kept and the rest are counted") {
    Records records;
    for (std::int64_t n = 0; n < 110'000; ++n) {
        if (n % 10 != 5 && n != 109'986) {
            records.push_back(rtpAt(n, n));
        }
    }
    const Network network = Captured(records).network;
    CHECK(std::tuple(network.events.size(), network.eventsLeftOut) == std::tuple(mostEvents, 1000));
    CHECK(network.events.back().count == 2);
}

TEST_CASE(
    "a POWERLINK node that does not answer has lost a frame, and one that is not asked has not") {
    Records records;
    for (std::int64_t n = 0; n < 200; ++n) {
        const std::int64_t start = today + n * millisecond + n % 3 * 5;
        records.push_back({start, powerlinkFrame(1, 255, 240, n)});
        if (n != 50 && n != 150) {
            records.push_back({start + 20'000, powerlinkFrame(3, 4, 240, 0)});
        }
        if (n != 50 && n != 100 && n != 101) {
            records.push_back({start + 30'000, powerlinkFrame(4, 255, 4, 0)});
        }
    }
    const Captured capture(records);
    const auto answers = std::ranges::find(capture.data.run.measurements,
                                           "POWERLINK PRes from node 4", &Measurement::name);
    REQUIRE(answers != capture.data.run.measurements.end());
    CHECK(std::tuple(answers->summary.lost, answers->summary.duplicates) == std::tuple(2, 0));
    CHECK(capture.events() ==
          Words{"gap 1 at 51 ms", "gap 1 at 51 ms", "loss 2 at 102 ms", "gap 1 at 151 ms"});

    const Wire wire(capture.network, capture.data.tracks);
    const PlacesInCycle places = placesInCycle(wire, 0, {0, 1e9}, 125);
    CHECK(std::tuple(places.counts[0][0], places.counts[1][2], places.counts[2][3],
                     places.outside) == std::tuple(200, 198, 197, 0));
}

TEST_CASE("at any zoom the wire has every frame's lane and bytes") {
    Records records;
    for (std::int64_t n = 0; n < 40'000; ++n) {
        records.push_back(rtpAt(n < 30'000 ? n : 3 * n, n));
    }
    records.push_back(
        {today + 12'345 * millisecond + 400'000, udpFrame(9, std::string(1000, 'x'))});
    const Captured capture(records);
    const Wire wire(capture.network, capture.data.tracks);
    const Span span =
        GENERATE(Span{0, 120e9}, Span{10e9, 100e9}, Span{12e9, 13e9}, Span{12.3445e9, 12.3465e9});
    constexpr std::size_t columns = 100;
    const std::vector<Wire::Lanes> lanes = wire.lanesIn(span, columns);
    std::int64_t bytes = 0;
    std::vector<Wire::Lanes> expected(columns);
    for (const Record& each : capture.records) {
        if (const auto time = double(each.time - today); time >= span.from && time <= span.to) {
            bytes += std::max<std::int64_t>(std::ssize(each.bytes), 60) + 24;
            expected[std::size_t((time - span.from) * (double(columns) / span.width()))].set(
                each.bytes.size() > 1000 ? 1 : 0);
        }
    }
    for (std::size_t at = 0; at < columns; ++at) {
        CHECK((expected[at] & ~lanes[at]).none());
        CHECK((lanes[at] & ~(expected[at] | expected[std::max<std::size_t>(at, 1) - 1] |
                             expected[std::min(at + 1, columns - 1)]))
                  .none());
    }
    double found = 0;
    for (const Wire::PortBytes& each : wire.bytesIn(span, 10)) {
        found += double(each[0]);
    }
    CHECK_THAT(found, near(double(bytes), 2));
}
