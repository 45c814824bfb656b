// PTP from generated captures, whose delays and faults are known.
#include "tests/capture/reading.h"
#include "tests/tsn/answers.h"
#include "tests/tsn/ptp_link.h"

#include <fmt/core.h>

using namespace takt::test;

namespace {

std::string fileOf(const PtpLink& link) {
    Records records = link.records();
    return tapFile(records);
}

} // namespace

TEST_CASE_METHOD(Takt, "every form of PTP gives the link's delays, rate and residence times") {
    const PtpLink link{.twoStep = GENERATE(true, false),
                       .peerDelay = GENERATE(true, false),
                       .overUdp = GENERATE(true, false),
                       .residence = [](std::int64_t n) { return 2000 + n % 5 * 100; }};
    CAPTURE(link.twoStep, link.peerDelay, link.overUdp);
    const Json run = json({"analyze", file("ptp.pcapng", fileOf(link))});

    const Json error = measurementOf(run, "time_error");
    CHECK(error["stats_ns"]["count"] == link.syncs);
    checkRange(error, 0, 0);
    CHECK_THAT(error["slope_ppm"].get<double>(), near(-19.9996, 0.001));
    checkRange(measurementOf(run, "residence_time"), 2000, 2400, 0);
    checkRange(measurementOf(run, "rate_ratio"), -20'000, -20'000, 9);
    CHECK(run["events"].empty());
    for (const Json& delay : those(run["measurements"], "metric", "path_delay")) {
        const std::string name = delay["name"];
        const bool toSlave = name.starts_with("Path delay to 020000fffe000002");
        // In one step, a slave never tells its rate, which is then taken for the tap's.
        const auto expected = static_cast<double>(
            !toSlave ? PtpLink::masterDelay : PtpLink::slaveDelay + (link.twoStep ? 0 : 50));
        checkRange(delay, expected, expected);
        CHECK(hasNotice(delay, "e2e_offset_unknown") == !link.peerDelay);
        CHECK(hasNotice(delay, "rate_unknown") == (toSlave && !link.twoStep));
    }
    CHECK(those(run["measurements"], "metric", "path_delay").size() == (link.peerDelay ? 2 : 1));
    if (link.twoStep && link.peerDelay) {
        checkRange(measurementOf(run, "clock_difference"), PtpLink::slaveAhead, PtpLink::slaveAhead,
                   2);
    } else {
        CHECK(those(run["measurements"], "metric", "clock_difference").empty());
    }
}

TEST_CASE_METHOD(Takt,
                 "a step, a stray Sync, a lost Follow_Up and a new grandmaster are told apart") {
    const PtpLink link{
        .error = [](std::int64_t n) { return n == 20   ? 5000
                                             : n >= 70 ? -300'000
                                                       : 0; },
        .unfollowed = 30,
        .succession = 50};
    const std::string bytes = fileOf(link);
    const Json run = json({"analyze", file("ptp.pcapng", bytes)});

    checkRange(measurementOf(run, "time_error"), -300'000, 5000);
    CHECK(measurementOf(run, "time_error")["stats_ns"]["count"] == link.syncs - 1);
    CHECK(hasNotice(measurementOf(run, "time_error"), "clock_step"));
    checkRange(measurementOf(run, "rate_ratio"), -20'000, -20'000, 9);
    // Nine frames go with each Sync.
    CHECK(eventsOf(run, "missing_follow_up", {"packet"}) == Json::parse("[[271]]"));
    CHECK(eventsOf(run, "grandmaster", {"packet"}) == Json::parse("[[452]]"));
    const Json steps = eventsOf(run, "clock_step", {"packet", "after"});
    REQUIRE(steps.size() == 1);
    CHECK(steps[0][0] == 630);
    CHECK_THAT(steps[0][1].get<double>(), near(-300'000, 2));
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(
              tsharkField(bytes, "frame.number",
                          {"-Y", "ptp.v2.messagetype == 0 && ptp.v2.sequenceid in {30, 70}"})) ==
          Values{271, 630});
}

TEST_CASE_METHOD(Takt, "PTP's measurements are stored, limited, compared, plotted and reported") {
    for (const std::int64_t worst : {100, 900}) {
        json({"import",
              file("ptp.pcapng",
                   fileOf({.error = [=](std::int64_t n) { return n == 40 ? worst : 0; }})),
              "--origin", "generated"});
    }
    CHECK(run({"check", "1", "--measurement", "time_error", "--limit", "max<=500ns"}).status == 0);
    CHECK(run({"check", "2", "--measurement", "time_error", "--limit", "max<=500ns"}).status == 1);
    CHECK_THAT(run({"compare", "1", "2", "--measurement", "time_error"}).out, contains("889"));
    json({"plot", "1", "2", "--measurement", "time_error", "--kind", "stability", "-o",
          path("a.svg")});
    CHECK_THAT(readFile(path("a.svg")),
               contains("MTIE") && contains("TDEV") && contains("generated"));
    CHECK(json({"stability", "2", "--measurement", "time_error"})["points"][0]["mtie_ns"] == 900);
    CHECK_THAT(run({"stability", "2", "--measurement", "Path delay to 020000fffe000001"}).err,
               contains("time error"));
    json({"report", "2", "--measurement", "time_error", "-o", path("a.html")});
    CHECK_THAT(readFile(path("a.html")), contains("MTIE") && contains("Path delay to"));
}

TEST_CASE_METHOD(Takt,
                 "TDEV has the published values of NBS's 1,000 points, and MTIE its definition's") {
    constexpr std::int64_t modulus = 2'147'483'647;
    std::vector<std::int64_t> offsets{0};
    for (std::int64_t value = 1'234'567'890; offsets.size() <= 1000;
         value = value * 16'807 % modulus) {
        offsets.push_back(offsets.back() + value);
    }
    std::string log;
    for (std::size_t n = 0; n < offsets.size(); ++n) {
        log += fmt::format("ptp4l[{}.000]: master offset {} s2 freq +0 path delay 500\n", 100 + n,
                           offsets[n]);
    }
    json({"import", file("ptp4l.log", log)});
    const Json points = json({"stability", "1"})["points"];

    for (const auto& [steps, published] :
         {std::pair(1, 0.1687202), {10, 0.3563623}, {100, 1.253382}}) {
        const Json point = those(points, "steps", steps).at(0);
        CHECK_THAT(point["tdev_ns"].get<double>() / modulus, near(published, 5e-7));
        std::int64_t mtie = 0;
        for (auto first = offsets.begin(); offsets.end() - first > steps; ++first) {
            const auto [least, most] = std::minmax_element(first, first + steps + 1);
            mtie = std::max(mtie, *most - *least);
        }
        CHECK(point["mtie_ns"] == mtie);
    }
}
