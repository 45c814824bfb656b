// A plan's limits, tracing, counters and schedule.
#include "core/lab/plan/readers.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

namespace takt::lab {
namespace {

std::optional<Nanos> readAge(const Section& section, const char* key, const char* examples) {
    const std::string fault =
        fmt::format("must be a whole number and a unit, such as {}", examples);
    if (section.isInteger(key)) {
        section.fail(key, fault);
    }
    const std::optional<std::string> text = section.text(key);
    if (!text) {
        return std::nullopt;
    }
    static const std::regex form(R"((\d{1,4}) *(s|min|h|hours?|d|days?|w|weeks?))");
    const std::string lower = lowerCase(withoutBlankEnds(*text));
    std::smatch parts;
    if (lower.size() > Shape::longestText || !std::regex_match(lower, parts, form) ||
        wholeNumber(parts.str(1)) == 0) {
        section.fail(key, fault);
    }
    const std::map<char, Nanos> units{{'s', nanosPerSecond},
                                      {'m', 60 * nanosPerSecond},
                                      {'h', day / 24},
                                      {'d', day},
                                      {'w', 7 * day}};
    return wholeNumber(parts.str(1)).value() * units.at(parts.str(2)[0]);
}

std::vector<int> readMinutes(const Section& section) {
    static const std::regex form(R"( *([01]?\d|2[0-3]):([0-5]\d) *)");
    std::set<int> minutes;
    for (const std::string& text : section.texts("at")) {
        std::smatch parts;
        if (text.size() > Shape::longestText || !std::regex_match(text, parts, form)) {
            section.fail("at", R"(must be local times of day: ["07:10", "19:10"])");
        }
        minutes.insert(std::stoi(parts.str(1)) * 60 + std::stoi(parts.str(2)));
    }
    return {minutes.begin(), minutes.end()};
}

Nanos shortestGap(const Schedule& schedule) {
    Nanos gap = schedule.every.value_or(day);
    const std::vector<int>& minutes = schedule.minutes;
    for (std::size_t at = 0; at < minutes.size(); ++at) {
        const int next = at + 1 < minutes.size() ? minutes[at + 1] : minutes[0] + 24 * 60;
        gap = std::min(gap, nanosPerSecond * 60 * (next - minutes[at]));
    }
    return gap;
}

std::vector<Limit> readLimits(const Section& section) {
    section.allow(keysOf("limits"));
    if (section.exists() && section.texts("require").empty()) {
        section.fail("require", R"(is missing. Add such as: require = ["max<=500us", "lost<=0"])");
    }
    const std::optional<std::string> baseline =
        section.isInteger("baseline")
            ? std::to_string(*section.integer("baseline", 1, std::int64_t{1} << 60))
            : section.text("baseline");
    std::vector<Limit> limits;
    for (const std::string& text : section.texts("require")) {
        bool relative = false;
        try {
            relative = parseLimit(text).relative;
        } catch (const InputError& error) {
            const std::string why = error.what();
            section.fail("require", "is wrong: " + why.substr(0, why.size() - 1));
        }
        limits.push_back({.text = text,
                          .measurement = section.text("measurement").value_or(""),
                          .baselineRun = relative ? section.need("baseline", baseline) : "",
                          .fromPlan = true});
    }
    return limits;
}

} // namespace

void readWatching(const Section& whole, Cell& cell) {
    cell.limits = readLimits(whole.table("limits"));
    if (const Section trace = whole.table("trace"); trace.exists()) {
        trace.allow(keysOf("trace"));
        std::optional<Nanos> threshold = trace.duration("threshold", 1000, 60 * nanosPerSecond);
        if (std::optional<ObservePlan>& observe = cell.observe) {
            if (threshold && observe->trigger && threshold != observe->trigger) {
                trace.fail("threshold", "is the same thing as the test's trigger. Give only one");
            }
            observe->trigger = threshold ? threshold : observe->trigger;
            threshold = observe->trigger.value_or(0);
        }
        cell.trace = {trace.need("threshold", threshold),
                      trace.integer("keep", 1, 100).value_or(TracePlan().keep)};
    }
    const Section counters = whole.table("counters");
    counters.allow(keysOf("counters"));
    const bool unasked = !whole.has("counters") && (cell.trace || whole.has("schedule"));
    if (counters.exists() || unasked) {
        cell.countersEvery =
            counters.duration("every", 10'000'000, 60 * nanosPerSecond).value_or(nanosPerSecond);
    }
}

std::optional<Schedule> readSchedule(const Section& section, const Plan& plan) {
    if (!section.exists()) {
        return std::nullopt;
    }
    section.allow(keysOf("schedule"));
    Schedule schedule{readAge(section, "every", R"("30min", "12h" or "1 day")"),
                      readMinutes(section),
                      readAge(section, "keep_samples", R"("12h", "30 days" or "8 weeks")")};
    if (schedule.every.has_value() != schedule.minutes.empty()) {
        section.fail("every",
                     R"(or else 'at' must say when: every = "12h", or at = ["07:10", "19:10"])");
    }
    if (plan.length() > shortestGap(schedule)) {
        section.fail(schedule.every ? "every" : "at",
                     fmt::format("gives a round only {}, but the plan takes {}",
                                 formatWait(shortestGap(schedule)), formatWait(plan.length())));
    }
    return schedule;
}

} // namespace takt::lab
