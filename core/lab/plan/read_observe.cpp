#include "core/import/import_options.h"
#include "core/lab/plan/readers.h"

#include <regex>

namespace takt::lab {
namespace {

std::optional<std::string> readFilter(const Section& test) {
    constexpr std::size_t longestFilter = 2000;
    std::optional<std::string> filter = test.text("filter");
    if (!filter) {
        return filter;
    }
    if (filter->size() > longestFilter) {
        test.fail("filter", "passes the maximum of 2,000 characters");
    }
    try {
        checkFilter(*filter);
    } catch (const InputError& error) {
        const std::string why = error.what();
        test.fail("filter", "is wrong: " + why.substr(0, why.size() - 1));
    }
    if (std::regex_search(*filter, std::regex(R"(\bvlan\b)"))) {
        test.fail("filter",
                  "cannot ask for a VLAN, as many NICs take the tag off first. It sees "
                  "through tags anyway; for one VLAN alone, observe that VLAN's interface");
    }
    return filter;
}

} // namespace

ObservePlan readObserve(const Section& whole, const Plan& plan) {
    const Section test = whole.table("test");
    const std::vector<double> swept = whole.table("sweep").periods("period");
    ObservePlan observe{
        .device = test.need("device", test.word("device", deviceNames(plan))),
        .filter = readFilter(test),
        .periodNs = swept.empty() ? test.period("period") : swept[0],
        .duration = test.duration("duration", 1'000'000, day),
        .trigger = test.duration("trigger", 1000, 60 * nanosPerSecond),
        .program = test.texts("program"),
        .fifo = test.integer("fifo", 1, 99),
        .cpu = test.integer("cpu", 0, 1023),
        .payloadBytes = test.integer("payload", StreamPlan::leastPayload, StreamPlan::mostPayload)
                            .value_or(64)};
    needInterface(test, "device", plan.device(observe.device));
    if (observe.program.size() == 1 && observe.program[0].find(' ') != std::string::npos &&
        !test.isList("program")) {
        test.fail("program",
                  R"(is a list of words, which no shell reads: ["./loop", "--cell", "7"])");
    }
    for (const char* key : {"fifo", "cpu"}) {
        if (test.has(key) && observe.program.empty()) {
            test.fail(key, "is for the program that the plan starts, so it needs 'program'");
        }
    }
    if (observe.mentions("{period_") && !observe.periodNs) {
        test.fail("period", "is missing, and 'program' has a place for it");
    }
    if (!swept.empty() && !observe.mentions("{period_ns}") && !observe.mentions("{period_us}")) {
        whole.table("sweep").fail(
            "period", "cannot reach the program. Put {period_us} or {period_ns} among its words");
    }
    if (!observe.duration && whole.has("schedule")) {
        test.fail("duration", "is missing, and a schedule needs it");
    }
    return observe;
}

} // namespace takt::lab
