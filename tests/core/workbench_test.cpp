#include "core/analysis/samples/statistics.h"
#include "core/model/error.h"
#include "core/model/tracks/growing_track.h"
#include "core/model/tracks/track_view.h"
#include "core/store/workspace.h"
#include "core/workbench/pick.h"
#include "core/workbench/workbench.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <SQLiteCpp/Database.h>
#include <unistd.h>

#include <future>
#include <numbers>
#include <random>

using namespace takt;
using namespace takt::test;

namespace {

struct Bench {
    Bench() { writeFile(capture, pcapFile(narrowRecords(10'001))); }

    Run import(const Labels& labels = {}, const Progress& progress = {}) const {
        return workbench.import({&capture, 1}, {}, labels, progress).at(0);
    }
    void sql(const char* statement) const {
        SQLite::Database(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec(statement);
    }

    TempDir folder;
    std::string capture = folder / "etf.pcap";
    std::string path = folder / "runs.taktlab";
    Workbench workbench{path};
};

} // namespace

TEST_CASE_METHOD(Bench, "a run opens whole after its capture has been deleted") {
    const std::string name = "x'); DROP TABLE runs; -- 試験";
    const Run stored = import({.name = name, .tags = {{"k'", "\"v"}}, .origin = Origin::generated});
    std::filesystem::remove(capture);

    const Run found = Workbench(path).find(name);
    CHECK(found.id == stored.id);
    CHECK(found.tags == KeyValues{{"k'", "\"v"}});
    CHECK(found.origin == Origin::generated);
    CHECK(found.measurements.at(0).summary == stored.measurements.at(0).summary);
    const Statistics again = statistics(*workbench.load({found}).samples);
    CHECK(again == stored.measurements[0].summary.statistics);
    CHECK(again.range == 55);
}

TEST_CASE_METHOD(Bench, "a summary from an older analysis is made again from the samples") {
    const Run stored = import();
    sql("UPDATE measurements SET analysis_version = 0, summary = '{}'");
    CHECK(workbench.runs().at(0).awaitsAnalysis);
    CHECK(workbench.find("1").measurements.at(0).summary == stored.measurements.at(0).summary);
    CHECK(workbench.runs().at(0).measurements.at(0).summary == stored.measurements.at(0).summary);
}

TEST_CASE_METHOD(Bench, "an import that fails or is cancelled stores nothing") {
    import();
    const std::vector<std::string> files{capture, folder / "absent.pcap"};
    CHECK_THROWS_AS(workbench.import(files, {}, {}), InputError);

    // The last share of the work is the storing.
    std::stop_source stop;
    const Progress cancelling(stop.get_token(), [&, at = GENERATE(0.0, 0.87)](double done) {
        if (done >= at) {
            stop.request_stop();
        }
    });
    CHECK_THROWS_AS(import({}, cancelling), Cancelled);
    CHECK(workbench.runs().size() == 1);
}

TEST_CASE_METHOD(Bench, "reading does not make a workspace") {
    CHECK(workbench.runs().empty());
    CHECK_THROWS_AS(workbench.find("1"), InputError);
    CHECK_FALSE(std::filesystem::exists(path));
}

TEST_CASE_METHOD(Bench, "a file that is not a workspace of ours is refused untouched") {
    std::string reason;
    SECTION("text") {
        writeFile(path, std::string(200, 'x'));
        reason = "not a Taktlab workspace";
    }
    SECTION("another database") {
        sql("CREATE TABLE runs (x)");
        reason = "another program's database";
    }
    SECTION("a later format") {
        import();
        sql("PRAGMA user_version = 999");
        reason = "Use a newer Taktlab";
    }
    const std::string before = readFile(path);
    CHECK_THROWS_WITH(import(), contains(reason));
    CHECK(readFile(path) == before);
}

TEST_CASE_METHOD(Bench, "a damaged chunk is named, never read as samples") {
    const Run stored = import();
    sql("UPDATE chunks SET data = CAST(substr(data, 1, length(data) - 1) || 'x' AS BLOB) "
        "WHERE chunk_index = 1");
    const Series rest = workbench.load({stored});
    CHECK_THAT(rest.picked.run.notices.at(0).text, contains("damaged in chunk 1"));
    CHECK(rest.samples->count() == 10'000 - 4096);
}

TEST_CASE_METHOD(Bench, "a track of joined files, whose chunks are not all full, is read whole") {
    const TrackInfo info{.name = "joined", .columns = {"time"}};
    const auto joined = std::make_shared<TrackView>(info);
    for (const std::int64_t rows : {4000, 200}) {
        const auto piece = std::make_shared<GrowingTrack>(info);
        for (std::int64_t row = 0; row < rows; ++row) {
            piece->append({row});
        }
        joined->add(piece);
    }
    std::vector<RunData> runs{{{.name = "joined"}, {joined}}};
    Workspace::openOrCreate(path).save(runs);
    CHECK(wholeColumn(*Workspace::openOrCreate(workbench.path()).tracks(RunId{1}).at(0), "time")
              .size() == 4200);
}

TEST_CASE_METHOD(Bench, "writers that start together all get their runs stored") {
    std::array<std::future<Run>, 4> writers;
    for (auto& writer : writers) {
        writer = std::async(std::launch::async, [this] { return import(); });
    }
    for (auto& writer : writers) {
        writer.get();
    }
    CHECK(workbench.runs().size() == 4);
    CHECK_THROWS_WITH(workbench.find("etf"), contains("Give one's id: 1, 2, 3, 4"));
    CHECK(workbench.find("etf@last").id == RunId{4});
}

TEST_CASE("a measurement is picked by position, name, metric or a part of its name") {
    const Run run{.measurements = {{.name = "UDP a > b"},
                                   {.name = "UDP a > c"},
                                   {.name = "Woke", .metric = Metric::wakeupLatency}}};
    CHECK(pick(run, std::nullopt).index == 0);
    CHECK(pick(run, "1").index == 1);
    CHECK(pick(run, "> c").index == 1);
    CHECK(pick(run, "wakeup_latency").index == 2);
    CHECK_THROWS_WITH(pick(run, "UDP"), contains("more than one"));
    CHECK_THROWS_WITH(pick(run, "3"), contains("2 'Woke'"));
}

TEST_CASE_METHOD(Bench, "a late cycle does not move the others' time interval error") {
    writeFile(capture,
              pcapFile(probeRecords(100, [](std::int64_t n) { return n == 50 ? 900'000 : 0; })));
    const Picked picked{import()};
    const Series phase = workbench.loadDerived(picked, timeIntervalErrorOf(picked));
    CHECK(phase.measurement().summary.statistics.min == 0);
    CHECK(phase.measurement().summary.statistics.max == 900'000);
}

TEST_CASE_METHOD(Bench, "the pace at which a sender catches up is not its period") {
    writeFile(capture, pcapFile(probeRecords(
                           2000, [](std::int64_t n) { return (99 - n % 100) * 700'000; })));
    const Summary summary = import().measurements.at(0).summary;
    CHECK(summary.periodNs == 1e6);
    CHECK_FALSE(summary.cycles.value().frequencyOffsetPpm);
}

TEST_CASE_METHOD(Bench, "an irregular stream without a counter has no frequency offset") {
    Records records;
    std::mt19937 random(GENERATE(1U, 2U));
    std::exponential_distribution<double> gap(1e-6);
    for (Nanos time = today; records.size() < 2000; time += Nanos(gap(random))) {
        records.push_back({time, udpFrame(4000, "plain")});
    }
    writeFile(capture, pcapFile(records));
    const Picked picked{workbench.import({&capture, 1}, {.periodNs = 1e6}, {}, {}).at(0)};
    CHECK_THROWS_WITH(timeIntervalErrorOf(picked), contains("No grid fits"));
    const Summary& summary = picked.measurement().summary;
    CHECK(summary.statistics.count == 1999);
    CHECK_FALSE(summary.cycles.value().fittedPeriodNs);
    CHECK_FALSE(summary.cycles.value().frequencyOffsetPpm);
}

TEST_CASE_METHOD(
    Bench, "time interval error shows the wander that deviation hides, across loss and a pause") {
    // 7 ppm fast, and a cosine of 2 µs whose whole cycles leave the fit alone.
    Records records = probeRecords(20'000, [](std::int64_t n) {
        const double wander =
            2000 * std::cos(2 * std::numbers::pi * (static_cast<double>(n) + 0.5) / 5000);
        return 7 * n + std::llround(wander) + (n >= 10'000 ? 123'456'789 : 0);
    });
    records.erase(records.begin() + 1250);
    writeFile(capture, pcapFile(records));
    const Picked picked{import()};
    const Series phase = workbench.loadDerived(picked, timeIntervalErrorOf(picked));

    const Statistics& figures = phase.measurement().summary.statistics;
    CHECK(figures.count == 19'999);
    CHECK_THAT(figures.max.value(), near(2000, 1));
    CHECK_THAT(figures.min.value(), near(-2000, 1));
    CHECK_THAT(figures.stddev.value(), near(2000 / std::numbers::sqrt2, 0.5));
}

TEST_CASE_METHOD(Bench, "a run that is being made cannot be deleted") {
    std::vector<RunData> live{{{.name = "live", .state = RunState::running}}};
    Workspace maker = Workspace::openOrCreate(path);
    maker.save(live);
    const std::vector<RunId> ids{import().id.value(), *live[0].run.id};
    CHECK_THROWS_WITH(workbench.remove(ids), contains("still being made"));
    CHECK(workbench.runs().size() == 2);
}

TEST_CASE_METHOD(Bench, "an adjustment leaves what another changed since the run was read") {
    const Picked seen{import()};
    const Adjustment period{.periodNs = 1'000'001};
    const Adjustment warmUp{.warmUp = 50 * millisecond};
    SECTION("before it began") {
        workbench.adjust(seen, period);
        workbench.adjust(seen, warmUp);
    }
    SECTION("while it was measuring") {
        bool first = true;
        workbench.adjust(seen, warmUp, Progress({}, [&](double) {
                             if (std::exchange(first, false)) {
                                 workbench.adjust(seen, period);
                                 workbench.relabel({&*seen.run.id, 1}, {.limits = {{{"max<=1s"}}}});
                             }
                         }));
        CHECK(workbench.find("1").limits.size() == 1);
    }
    CHECK(workbench.find("1").measurements.at(0).adjustment() ==
          Adjustment{.periodNs = period.periodNs, .warmUp = warmUp.warmUp});
}

TEST_CASE_METHOD(Bench, "a run is not written over a later change, nor if it was read in part") {
    RunData stale{import()};
    RunData fresh{workbench.adjust({stale.run}, {.warmUp = millisecond})};
    Workspace workspace = Workspace::openOrCreate(workbench.path());
    CHECK_THROWS_AS(workspace.save({&stale, 1}), RunChanged);
    CHECK_THROWS_AS(workspace.replaceTracks(stale), RunChanged);
    fresh.run.readInPart = true;
    CHECK_THROWS_WITH(workspace.replaceTracks(fresh), contains("only a part"));
    CHECK(workbench.load({workbench.find("1")}).samples->count() > 9000);
}

TEST_CASE_METHOD(Bench, "a reader of a deleted track never gets the samples of the next") {
    const RunId id = import().id.value();
    const Tracks open = Workspace::openOrCreate(workbench.path()).tracks(id);
    workbench.remove({&id, 1});
    workbench.emptyTrash();
    import();
    CHECK_THROWS_AS(wholeColumn(*open.at(0), "time"), RunChanged);
}

TEST_CASE_METHOD(Bench, "a reader that may not write is not misled by one that may") {
    const RunId id = import().id.value();
    // Root ignores permissions, so only the reader's opening is done as another user.
    namespace fs = std::filesystem;
    const bool root = geteuid() == 0;
    fs::permissions(folder.path(), fs::perms::others_read | fs::perms::others_exec,
                    fs::perm_options::add);
    fs::permissions(path, fs::perms::owner_read | fs::perms::others_read);
    const bool unprivileged = !root || setreuid(65534, 0) == 0;
    SKIP_UNLESS(unprivileged, "there is no other user to be");
    const Tracks open = Workspace::openOrCreate(workbench.path()).tracks(id);
    REQUIRE((!root || setreuid(0, 0) == 0));
    fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);

    import();
    CHECK(wholeColumn(*open.at(0), "time").size() == 10'001);
    sql("PRAGMA user_version; PRAGMA wal_checkpoint");
    CHECK_THROWS_WITH(wholeColumn(*open.at(0), "time"), contains("while it was being read"));
}
