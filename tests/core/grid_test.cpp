#include "core/measure/campaigns.h"
#include "core/tables/comparison.h"
#include "core/tables/grid_table.h"
#include "core/tables/switch_cost.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

namespace {

struct Campaign {
    Picked& add(const std::string& configuration, const std::string& load, double mean, double max,
                std::int64_t count = 100) {
        const Summary summary{
            .lost = 0,
            .deadline = 1'000'000,
            .missedDeadlines = max > 1e6 ? 2 : 0,
            .replies = ReplySummary{.lateCycles = 0},
            .statistics = {.count = count, .min = 190'000, .mean = mean, .max = max, .p50 = mean}};
        return runs.emplace_back(Picked{
            {.id = RunId{std::ssize(runs) + 1},
             .name = configuration + load,
             .tags = {{"campaign", "c"}, {"configuration", configuration}, {"load", load}},
             .settings = {{"", "payload_bytes", "200"}},
             .campaign =
                 CampaignPlace{.started = "c",
                               .coordinates = {{"configuration", configuration}, {"load", load}}},
             .measurements = {{.metric = Metric::roundTrip, .summary = summary}}}});
    }
    Grid grid() const { return makeGrid(runs, chooseAxes(runs)); }

    std::vector<Picked> runs;
};

} // namespace

TEST_CASE_METHOD(Campaign, "a grid pools repeats, marks the worst, and says what is missing") {
    add("no-rt", "idle", 200'000, 1'446'000, 300);
    add("no-rt", "idle", 240'000, 1'200'000, 100);
    add("rt", "idle", 266'000, 522'000);
    add("rt", "tx", 320'000, 568'000).run.state = RunState::partial;

    const Grid made = grid();
    CHECK(made.cells[0][0].mean == 210'000);
    CHECK(made.cells[0][0].missedDeadlines.value() == 4);
    CHECK_FALSE(made.cells[1][0].worst);
    CHECK_FALSE(made.cells[0][1].lost.value().has_value());
    CHECK_THAT(gridText(made, TableFormat::text),
               contains("* 190 / 210 / 1,446") && contains("no run") && contains("partial"));
    CHECK_THAT(gridText(made, TableFormat::csv),
               contains("no-rt,idle,Round trip,2,400,190000,210000,1446000,4,0,0,yes,complete,"));
}

TEST_CASE_METHOD(Campaign, "a grid keeps the plan's order, and never pools what differs") {
    add("rt", "wake", 1, 2).run.measurements[0].metric = Metric::wakeupLatency;
    add("rt", "idle", 1, 2).run.campaign->place = 2;
    add("no-rt", "idle", 1, 2).run.campaign->place = 1;
    CHECK(grid().rows == std::vector<std::string>{"no-rt", "rt"});
    CHECK(grid().columns == std::vector<std::string>{"idle", "wake (Wake-up latency)"});
    CHECK(grid().title == "Round trip");

    add("rt", "idle", 1, 2).run.settings.set("", "payload_bytes", "500");
    CHECK(grid().rows.back() == "rt, payload 500");
}

TEST_CASE_METHOD(Campaign, "a plan's repeats are pooled, whatever their tag is called") {
    for (const std::int64_t repeat : {1, 2}) {
        for (const char* load : {"idle", "tx"}) {
            Run& run = add("rt", load, 1, 2).run;
            run.campaign.value().repeat = repeat;
            run.tags["try"] = std::to_string(repeat);
            run.tags.erase("campaign");
        }
    }
    CHECK(formGrid(runs));
    CHECK(grid().rows.size() * grid().columns.size() == 2);
    CHECK(runsWhere({runs[0].run, {}}, {{"campaign", "last"}}).size() == 1);
}

TEST_CASE_METHOD(Campaign, "a campaign that lacks a whole row is warned of") {
    const auto addCell = [&](const char* configuration, const char* load) {
        CampaignPlace& place = add(configuration, load, 1, 2).run.campaign.value();
        place.place = std::ssize(runs);
        place.runsInPlan = 6;
    };
    for (const char* configuration : {"rt", "rt-isolation"}) {
        addCell(configuration, "idle");
        addCell(configuration, "tx");
    }
    CHECK_THAT(warningsAbout(runs).at(0), contains("4 of their plan's 6 runs"));
    addCell("no-rt", "idle");
    addCell("no-rt", "tx");
    CHECK(warningsAbout(runs).empty());
}

TEST_CASE_METHOD(Campaign, "the cost of a switch is study D's") {
    add("direct", "", 194'000, 210'000);
    add("switch", "", 237'540, 260'000);
    const SwitchCost cost = switchCost(runs[0], runs[1], {.bitsPerSecond = 100'000'000});

    CHECK(cost.wireNs == 40'640);
    CHECK(cost.median.cost == 2900);
    runs[1].run.settings.set("", "sender", "client");
    runs[1].run.settings.set("client", "speed", "1000");
    CHECK(switchCost(runs[0], runs[1], {}).wireNs == 4064);
    runs[1].run.settings.set("", "payload_bytes", "201");
    CHECK_THROWS_WITH(switchCost(runs[0], runs[1], {}), contains("different frames"));
}
