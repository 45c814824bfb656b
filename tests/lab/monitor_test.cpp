#include "core/measure/campaigns.h"
#include "core/workbench/workbench.h"
#include "tests/lab/support/local_lab.h"
#include "tests/support/catch.h"
#include "tests/support/watch_runs.h"

#include <csignal>

using namespace takt;
using namespace takt::test;

namespace {

constexpr Nanos minute = 60 * nanosPerSecond;
constexpr Nanos hour = 60 * minute;
/// 2026-12-25T00:00:00Z
constexpr Nanos midnight = 1'798'156'800 * nanosPerSecond;

lab::Plan planWith(const std::string& schedule, const std::string& test = "count = 20") {
    return lab::parsePlan("name = 'watch'\ndevices.here.local = true\n[test]\nkind = 'wakeup'\n"
                          "sender = 'here'\nperiod = '1ms'\n" +
                              test + "\n[schedule]\n" + schedule,
                          "plan.toml");
}

/// Real runs, by a clock that leaps to whatever time is waited for.
struct Watched : LocalLab {
    /// When each try was made.
    std::vector<Nanos> watch(const lab::Plan& plan, Nanos until,
                             const std::function<void()>& afterTry = {}) {
        std::stop_source stop;
        std::vector<Nanos> tries;
        const auto wait = [&](Nanos time) {
            now = std::min(time, until);
            return time > until && stop.request_stop();
        };
        workbench.monitor(
            plan, {[this] { return now; }, wait}, {},
            [&](const lab::Outcome& outcome) {
                if (!outcome.runs.empty() || !outcome.problems.empty()) {
                    tries.push_back(now - midnight);
                    afterTry ? afterTry() : void();
                }
            },
            Progress(stop.get_token()));
        return tries;
    }

    bool isPrivate = enterPrivateNetwork();
    Workbench workbench{workspace()};
    Nanos now = midnight;
};

} // namespace

TEST_CASE_METHOD(Watched, "a monitor keeps its schedule across its own restarts") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const lab::Plan plan = planWith("every = '12h'");
    CHECK(watch(plan, midnight + 13 * hour) == std::vector{Nanos{0}, 12 * hour});
    now = midnight + 12 * hour + nanosPerSecond;
    CHECK(watch(plan, midnight + 25 * hour) == std::vector{24 * hour});
    now = midnight + 50 * hour;
    CHECK(watch(plan, midnight + 61 * hour) == std::vector{60 * hour});
    CHECK(workbench.runs().back().tags.at("round") == "2026-12-27T12:00:00Z");
    CHECK(workbench.runs().size() == 4);
}

TEST_CASE_METHOD(Watched, "a monitor that starts late runs what is left of the round") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    setenv("TZ", "CET-1", 1);
    tzset();
    now = midnight + 9 * hour + 10 * minute - 50'000'000;
    CHECK(
        watch(planWith("at = ['19:10', '7:10']", "duration = '3h'"), midnight + 12 * hour).size() ==
        1);
    CHECK(workbench.runs().at(0).frames == 50);
    CHECK(workbench.runs().at(0).tags.at("round") == "2026-12-25T06:10:00Z");
}

TEST_CASE_METHOD(Watched, "a monitor tries again until a device is back") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    lab::Plan plan = planWith("every = '1h'");
    plan.devices[0].interface = "v0";
    int tries = 0;
    CHECK(watch(plan, midnight + 90 * minute, [&] { ++tries == 2 ? makeVethPair() : void(); }) ==
          std::vector{Nanos{0}, minute / 4, 3 * minute / 4, hour});
    // The round that could not start is kept once, however often it was tried.
    REQUIRE(workbench.runs().size() == 3);
    CHECK(workbench.runs()[0].state == RunState::failed);
    CHECK_THAT(workbench.runs()[0].notices.at(0).text, contains("v0"));
}

TEST_CASE_METHOD(Watched,
                 "retention drops old samples, and keeps maxima, histogram and worst frames") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const lab::Plan plan = planWith("every = '8 weeks'\nkeep_samples = '30 days'", "count = 1500");
    now = timeNow();
    watch(plan, now + 29 * (24 * hour));
    watch(plan, now);
    const Run before = workbench.find("1");
    const std::vector<Sample> worst =
        worstSamples(*workbench.load({before}).samples, 50, Worst::highest);
    const History first = workbench.histories(everySpan(), now).back();
    CHECK(first.cycles() == 1500);
    CHECK(first.worst()->max == before.measurements[0].summary.statistics.max);

    now += 2 * (24 * hour);
    watch(plan, now);
    const Series after = workbench.load({workbench.find("1")});
    CHECK_THAT(after.picked.run.provenance.samplesDropped.value(), contains("30 days"));
    CHECK(after.picked.measurement().backing() == Backing::histogram);
    CHECK(after.picked.measurement().summary.statistics ==
          before.measurements[0].summary.statistics);
    CHECK(after.samples->count() == 1500);
    CHECK(std::ranges::equal(after.worstKept, worst, {}, &Sample::frame, &Sample::frame));
    CHECK(Workspace::openOrCreate(workbench.path()).tracks(RunId{1}).size() == 3);
    CHECK(workbench.histories(everySpan(), now).back().bins == first.bins);
    CHECK(json({"report", "1", "-o", path("r.html")})["runs"].size() == 1);
}

TEST_CASE("a mistyped schedule or limit is refused with the valid forms") {
    CHECK_THROWS_WITH(planWith("every = 'daily'"), contains("line 9") && contains("\"12h\""));
    CHECK_THROWS_WITH(planWith("at = ['7pm']"), contains("19:10"));
    CHECK_THROWS_WITH(planWith("at = '07:00'\nevery = '1h'"), contains("or else 'at'"));
    CHECK_THROWS_WITH(planWith("every = '1h'\nkeep_samples = 30"), contains("30 days"));
    CHECK_THROWS_WITH(planWith("every = '1h'", "duration = '3h'"), contains("the plan takes 3 h"));
    CHECK_THROWS_WITH(planWith("every = '1h'\n[limits]\nrequire = ['max=5']"),
                      contains("max<=500us"));
    CHECK_THROWS_WITH(planWith("every = '1h'\n[limits]\nrequire = 'max<=baseline'"),
                      contains("'baseline'"));
    CHECK(lab::readPlan(sourceDir() / "resources/plans/study-c.toml")
              .cells.at(0)
              .streams.at(0)
              .count == 21'600'000);
}

TEST_CASE_METHOD(LocalLab, "takt monitor publishes after each round, and ends at a signal") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Background takt =
        start({"monitor", roundTrips("server = 'here'\ncount = 300\n[schedule]\nevery = '1h'"),
               "--prometheus", path("m.prom"), "--html", path("m.html")});
    awaitWords(takt, "The next round is due");
    const auto second = run({"monitor", path("plan.toml")});
    CHECK_THAT(second.err, contains("already runs"));
    CHECK(second.status == 3);
    // Two at once, as timeout(1) sends, are one request.
    for (const int number : {SIGSTOP, SIGINT, SIGTERM, SIGCONT}) {
        takt.signal(number);
    }
    CHECK(takt.finish().status == 0);
    CHECK_THAT(readFile(path("m.prom")), contains(R"(origin="measured",span="30h"} 300)"));
    CHECK_THAT(readFile(path("m.html")), contains("the maximum of each 5 minutes"));
    CHECK_THAT(run({"monitor", plan("count = 1")}).err, contains("has no schedule"));
}

TEST_CASE_METHOD(Takt,
                 "a history has its gaps, changes and totals, and promtool accepts its metrics") {
    storeWatch(workspace(), R"(a "b" \ <i>)", 20, timeNow());
    storeWatch(workspace(), "other", 1, timeNow());
    const nlohmann::json all =
        json({"history", "--prometheus", path("m.prom"), "--html", path("m.html")})["histories"];
    REQUIRE(all.size() == 8);
    CHECK(all[0]["max_ns"] == 987'654);
    CHECK(all[0]["worst_run"] == 19);
    CHECK(all[0]["windows"].size() == std::size_t{3} * 36);
    CHECK(all[0]["changes"].at(0)["words"].at(0) == "client.kernel became 6.6-rt");
    CHECK(all[3]["cycles"] == 20 * 21'600'000);
    CHECK_THAT(readFile(path("m.html")), contains("&lt;i&gt; (generated)") && !contains("<i>"));
    CHECK_THAT(readFile(path("m.prom")), contains(R"(span="week"} 0.000987654)"));
    const Finished checked =
        runProgram("sh", {"-c", R"("$0" check metrics < "$1")",
                          sourceDir() / "tests/support/promtool", path("m.prom")});
    INFO(checked.err << checked.out);
    CHECK(checked.status == 0);
}

TEST_CASE_METHOD(Takt, "a watch whose runs measure nothing does not look idle") {
    std::vector<RunData> failed{{{.name = "watch",
                                  .state = RunState::failed,
                                  .created = timeNow() - 48 * hour,
                                  .campaign = CampaignPlace{.round = Round{"watch"}},
                                  .measurements = {{.summary = {.frames = 500, .lost = 500}}}}}};
    Workspace::openOrCreate(workspace()).save(failed);
    const nlohmann::json all = json({"history", "--html", path("m.html")})["histories"];
    CHECK(all[0]["runs"] == 0);
    CHECK(all[1]["runs"] == 1);
    CHECK(all[1]["runs_with_warnings"] == 1);
    CHECK(all[1]["lost"] == 500);
    CHECK(all[1]["max_ns"].is_null());
}

TEST_CASE_METHOD(LocalLab, "a run that cannot start is an error in JUnit") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    std::string text = readFile(roundTrips("server = 'here'\ncount = 10"));
    text.insert(text.find("[test]"), "devices.here.interface = 'absent0'\n");
    const std::string junit = file("j.xml", "<testsuites/>");
    CHECK(run({"run", file("plan.toml", text), "--junit", junit}).status == 3);
    CHECK_THAT(readFile(junit), contains("errors=\"1\"") && contains("absent0"));
}

TEST_CASE_METHOD(LocalLab,
                 "a plan's limits decide its exit status, and its counters share the time axis") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const auto planned = [&](const std::string& limits) {
        std::string text = readFile(roundTrips(
            "server = 'here'\ncount = 1500\n[counters]\nevery = '200ms'\n[limits]\n" + limits));
        return file("plan.toml",
                    text.insert(text.find("[test]"), "devices.here.interface = 'lo'\n"));
    };
    CHECK(run({"run", planned("require = ['max<=10s', 'reordered<=100%']")}).status == 0);
    CHECK(
        run({"run", planned("require = 'frames>baseline'\nbaseline = 1"), "--junit", path("j.xml")})
            .status == 1);
    CHECK_THAT(readFile(path("j.xml")), contains("frames is 1,500, at the limit of 1,500"));
    CHECK(run({"run", planned("require = 'max<=baseline'\nbaseline = 'nobody'")}).status == 2);

    const Workbench workbench(workspace());
    double frames = 0;
    for (const CounterCurve& curve : workbench.loadCounters({workbench.find("1")}).counters) {
        for (std::size_t at = 1;
             curve.traffic == CounterCurve::Traffic::own && at < curve.points.size(); ++at) {
            frames += curve.points[at].ns * (curve.points[at].at - curve.points[at - 1].at) / 1e9;
        }
    }
    CHECK(frames > 1000);
    CHECK(frames <= 3000.01);
    json({"plot", "1", "--kind", "counters", "-o", path("c.svg")});
    CHECK_THAT(readFile(path("c.svg")),
               contains("softirqs") && contains("real-time") && contains("NIC"));
}

TEST_CASE_METHOD(Watched, "a monitor tells of its next round in local time") {
    setenv("TZ", "CET-1", 1);
    tzset();
    std::stop_source stop;
    std::string said;
    workbench.monitor(
        planWith("at = ['19:10']"), {[this] { return now; }, [&](Nanos) { stop.request_stop(); }},
        {.onStep = [&](const std::string& step) { said = step; }}, [](const lab::Outcome&) {},
        Progress(stop.get_token()));
    CHECK(said == "The next round is due at 2026-12-25 19:10:00 CET");
}
