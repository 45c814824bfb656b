#include "core/measure/verdict/verdict.h"
#include "core/tables/causes.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;
using Result = Verdict::Result;

namespace {

Run roundTrips() {
    return {
        .measurements = {{.name = "trip",
                          .metric = Metric::roundTrip,
                          .summary = {.frames = 1000,
                                      .lost = 0,
                                      .resolution = 1000,
                                      .statistics = {.count = 1000, .min = 100e3, .max = 500e3}}}}};
}

Verdict judged(Run run, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
        setBaseline(run.limits.emplace_back(Limit{text}), "old",
                    {.summary = {.lost = 2, .statistics = {.max = 400e3}}});
    }
    return verdictOf(run).value();
}

} // namespace

TEST_CASE("a limit holds to the nanosecond, however it is typed") {
    for (const char* kept :
         {"max<=500us", " MAX ≤ 0.5 ms", "max<500001ns", "min>=100µs", "min>-2us",
          "max<=baseline+25%", "max<=baseline+100us", "lost<=0", "lost<=baseline"}) {
        CAPTURE(kept);
        CHECK(judged(roundTrips(), {kept}).result == Result::pass);
    }
    for (const char* broken : {"max<500us", "max<=499999ns", "abs_max<=0", "max<=baseline+24.9%",
                               "max<=baseline-1us", "count>=1001"}) {
        CAPTURE(broken);
        CHECK(judged(roundTrips(), {broken}).result == Result::fail);
    }
    CHECK(judged(roundTrips(), {"max<=499999ns"}).reasons() ==
          std::vector<std::string>{"max is 500 µs, above the limit of 499.999 µs."});
    for (const char* wrong :
         {"max=5us", "maks<=5us", "max<=500", "max<=0,5ms", "max<=5%", "lost<=1ms", "lost<=1.000",
          "max<=baseline10%", "max<=", "max<=nan", "max<=--1us"}) {
        CAPTURE(wrong);
        CHECK_THROWS_WITH(parseLimit(wrong), contains("Write max<=500us") && contains("abs_max"));
    }
}

TEST_CASE("limits that were kept prove nothing if the run cannot be trusted") {
    Run run = roundTrips();
    Measurement& main = run.measurements[0];
    std::string reason;
    SECTION("partial") {
        std::tie(run.state, reason) = std::pair(RunState::partial, "is partial");
    }
    SECTION("coarse timestamps") {
        std::tie(main.summary.resolution, reason) = std::pair(300'001, "over half");
    }
    SECTION("loss") {
        std::tie(main.summary.lost, reason) = std::pair(1, "add lost<=1");
        CHECK(judged(run, {"max<=600us", "lost<=0.1%"}).result == Result::pass);
        CHECK(judged(run, {"lost<=0.09%"}).result == Result::fail);
    }
    SECTION("order") {
        std::tie(main.summary.reordered, reason) = std::pair(2, "2 frames were reordered");
    }
    SECTION("a lost lock") {
        run.notices = {note(notice_codes::lockLost, "a.ptp4l lost its lock.")};
        CHECK(judged(run, {"max<=600us"}).result == Result::pass);
        std::tie(main.metric, reason) = std::pair(Metric::oneWayDelay, "a.ptp4l lost its lock");
    }
    const Verdict verdict = judged(run, {"max<=600us"});
    CHECK(verdict.result == Result::inconclusive);
    CHECK_THAT(verdict.reasons().at(0), contains(reason));
    CHECK(judged(run, {"max<=400us"}).result == Result::fail);
}

TEST_CASE("what is unknown never passes, and a lone max on a signed metric is warned of") {
    Run run = roundTrips();
    CHECK(judged(run, {"missed_deadlines<=0"}).result == Result::inconclusive);
    CHECK(judged({}, {"max<=1ms"}).result == Result::inconclusive);
    CHECK(judged(run, {"max<=1ms"}).warnings.empty());
    run.measurements[0].metric = Metric::periodDeviation;
    CHECK_THAT(judged(run, {"max<=1ms"}).warnings.at(0), contains("abs_max"));
    CHECK(judged(run, {"max<=1ms", "min>=-1ms"}).warnings.empty());
}

TEST_CASE("a cause is named only where the run has the same interval") {
    Run run = roundTrips();
    run.settings = {{"a", "timer_tick_ns", "4000000"},
                    {"a", "rt_period_us", "1000000"},
                    {"a", "rt_runtime_us", "950000"}};
    const auto cause = [&](double everyNs, double sizeNs) {
        return likelyCause({.everyNs = everyNs, .sizeNs = sizeNs}, run, run.measurements[0]);
    };
    CHECK_THAT(cause(4.0001e6, 5000).value(), contains("timer tick of a"));
    CHECK_THAT(cause(1e9, 49e6).value(), contains("RT throttling"));
    CHECK_FALSE(cause(1e9, 5000));
    CHECK_FALSE(cause(5e9, 49e6));
    run.settings.set("a", "rt_runtime_us", "-1");
    CHECK_FALSE(cause(1e9, 49e6));
}
