#include "core/tables/trust.h"

#include "core/tables/definitions.h"
#include "core/tables/setup.h"
#include "core/tables/verdict_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace takt {
namespace {

/// With fewer beyond it, a percentile is decided by a handful of chance events.
constexpr std::int64_t leastBeyond = 10;

Fact fact(const char* label, const std::string& value, std::string definition,
          bool alarming = false) {
    return {label, value, value, std::move(definition), alarming};
}

std::string duration(Nanos time) {
    return formatDuration(static_cast<double>(time));
}

bool isOfResults(const Run& run) {
    return run.setup.contains(formatKey);
}

std::string stampsOf(const Picked& picked) {
    const Measurement& measurement = picked.measurement();
    const auto said = picked.run.setup.find(stampedByKey);
    if (said != picked.run.setup.end() && isOfResults(picked.run)) {
        return said->second;
    }
    if (!measurement.recipe) {
        return "as published";
    }
    const Recipe& recipe = *measurement.recipe;
    if (recipe.stream && recipe.timeColumn != columns::time) {
        return recipe.timeColumn == "hardware"   ? "the probe's NIC"
               : recipe.timeColumn == "software" ? "the probe's kernel"
                                                 : "the probe's application";
    }
    if (recipe.replies) {
        return "the client's application";
    }
    const std::optional<std::string> source = measurement.summary.stampSource
                                                  ? measurement.summary.stampSource
                                                  : stampSourceOf(picked.run);
    if (!source) {
        return "unknown: the file does not say";
    }
    return source == stamp_sources::tap
               ? "a hardware tap" + (said != picked.run.setup.end() ? ": " + said->second : "")
           : source == stamp_sources::nic ? "the receiving NIC"
                                          : "the receiving host's kernel";
}

Fact stepFact(const Summary& summary) {
    if (!summary.resolution) {
        return fact("Real step", "unknown", definitions::step);
    }
    const bool coarse = summary.statistics.range &&
                        *summary.statistics.range < 4 * static_cast<double>(*summary.resolution);
    return fact("Real step",
                duration(*summary.resolution) + (coarse ? ": too coarse for this spread" : ""),
                definitions::step, coarse);
}

Fact syncFact(const Picked& picked) {
    const char* definition = "Whether ptp4l and phc2sys held their lock during the run. It matters "
                             "where a time on one clock is subtracted from a time on another.";
    std::vector<std::string> states;
    bool lost = false;
    for (const SetupEntry& entry : setupEntries(picked.run)) {
        if (entry.key.ends_with(".ptp4l") || entry.key.ends_with(".phc2sys")) {
            const auto worst = picked.run.setup.find(entry.key + ".worst_offset_ns");
            states.push_back(
                fmt::format("{} {}{}", entry.key, entry.changedTo.value_or(entry.inForce),
                            worst != picked.run.setup.end()
                                ? ", within " + duration(wholeNumber(worst->second).value_or(0))
                                : ""));
            lost = lost || entry.astray;
        }
    }
    if (!states.empty()) {
        return fact("Clock sync", fmt::format("{}", fmt::join(states, "; ")), definition, lost);
    }
    const Measurement& measurement = picked.measurement();
    const bool oneCapture =
        isOfPairs(picked.run) && picked.run.setup.at(pairedKey) == withinOneCapture;
    const bool twoClocks = (measurement.metric == Metric::oneWayDelay && !oneCapture) ||
                           measurement.metric == Metric::launchError ||
                           (measurement.recipe && measurement.recipe->stage == "wire");
    return fact("Clock sync", twoClocks ? "assumed, not watched" : "not needed: one clock",
                definition, twoClocks);
}

Fact dropsFact(const Picked& picked) {
    const std::optional<Fates>& fates = picked.measurement().summary.fates;
    const auto said = picked.run.setup.find(captureDropsKey);
    const std::int64_t drops =
        (said != picked.run.setup.end() ? wholeNumber(said->second)
                                        : fates.value_or(Fates()).captureDrops)
            .value_or(missing);
    const std::optional<Recipe>& recipe = picked.measurement().recipe;
    const bool captured =
        isOfResults(picked.run)
            ? picked.run.frames && recipe && !recipe->readings
            : !recipe || (recipe->timeColumn == columns::time && !recipe->replies);
    return fact(
        "Capture drops",
        !captured          ? "no capture"
        : drops != missing ? formatCount(drops)
                           : "unknown: not reported",
        "Frames that the capture itself says that it failed to keep. They may show as loss.",
        captured && drops > 0);
}

Fact lossFact(const Measurement& measurement) {
    const Summary& summary = measurement.summary;
    std::string words = measurement.metric == Metric::wakeupLatency ? "no frames" : "unknown";
    if (summary.lost) {
        words = summary.lost > 0 ? formatCount(*summary.lost) + " lost, whose timing is unknown"
                                 : "none";
    } else if (measurement.recipe && !measurement.protocol) {
        words += ": no counter";
    }
    return fact("Loss", words, definitions::lost, summary.lost > 0);
}

Fact settingsFact(const Run& run) {
    std::int64_t asked = 0;
    std::vector<std::string> astray;
    for (const SetupEntry& entry : setupEntries(run)) {
        asked += entry.asked ? 1 : 0;
        if (entry.astray) {
            astray.push_back(entry.key);
        }
    }
    std::string words = run.tags.contains("plan") ? "none asked for" : "not checked: no plan";
    if (!astray.empty()) {
        words = fmt::format("not held: {}", fmt::join(astray, ", "));
    } else if (asked > 0) {
        words = fmt::format("{0} of {0} as asked for", asked);
    }
    return fact("Settings", words,
                "What the plan asked for, against what was read back before and after the run.",
                !astray.empty());
}

Fact percentilesFact(const Statistics& statistics) {
    const char* definition =
        "The highest percentile that has at least 10 samples beyond it. A higher "
        "one, and the max, may well differ in another run.";
    if (!statistics.count) {
        return fact("Percentiles", "unknown", definition);
    }
    std::string highest = *statistics.count >= 2 * leastBeyond ? "50" : "";
    for (std::int64_t nines = 1, one = 10; *statistics.count / one >= leastBeyond;
         ++nines, one *= 10) {
        highest = nines == 1   ? "90"
                  : nines == 2 ? "99"
                               : "99." + std::string(static_cast<std::size_t>(nines - 2), '9');
    }
    return fact("Percentiles",
                fmt::format("{}, from {}", highest.empty() ? "none holds" : "up to p" + highest,
                            formatCount(*statistics.count, "sample")),
                definition, *statistics.count < 100 * leastBeyond);
}

} // namespace

std::vector<Fact> trustFacts(const Picked& picked) {
    const Run& run = picked.run;
    const Measurement& measurement = picked.measurement();
    const Summary& summary = measurement.summary;
    std::vector<Fact> facts{
        fact("Data", fmt::format("{}, {}", originKey(run.origin), stateKey(run.state)),
             "Whether it was measured on real hardware, and whether the run reached its end.",
             run.origin == Origin::emulated || run.origin == Origin::generated ||
                 run.state != RunState::complete),
        fact("Stamped by", stampsOf(picked),
             "Only a tap's stamps show the wire. A computer's include its own jitter."),
        stepFact(summary)};
    if (summary.periodNs && !isLatency(measurement.metric)) {
        const std::optional<double> ppm = summary.clockOffsetPpm;
        facts.push_back(fact("Sender's clock",
                             ppm ? (*ppm >= 0.005 ? "+" : "") + formatFixed(*ppm, 2) + " ppm"
                                 : "offset unknown",
                             definitions::clockOffset, std::abs(ppm.value_or(0)) > 500));
    }
    facts.insert(facts.end(), {syncFact(picked), dropsFact(picked), lossFact(measurement),
                               settingsFact(run), percentilesFact(summary.statistics)});
    if (const auto traced = run.setup.find(traceThresholdKey); traced != run.setup.end()) {
        facts.push_back(
            fact("Tracing", "on, which adds latency",
                 "The kernel recorded each switch of task and each interrupt. Cycles later than " +
                     duration(wholeNumber(traced->second).value_or(0)) + " were kept.",
                 true));
    }
    if (const auto dropped = run.setup.find(samplesDroppedKey); dropped != run.setup.end()) {
        facts.push_back(
            fact("Samples", "dropped " + dropped->second,
                 "Its figures are still exact. Its histogram has three significant digits."));
    }
    if (const std::optional<Verdict> verdict = verdictOf(run)) {
        facts.insert(facts.begin(), fact("Verdict", verdictWords(*verdict),
                                         "By the limits of its plan, and of its last check.",
                                         verdict->result != Verdict::Result::pass));
    }
    return facts;
}

std::vector<std::string> adjustmentNotes(const Measurement& measurement) {
    const Adjustment chosen = measurement.adjustment();
    std::vector<std::string> notes;
    if (const std::optional<Statistics>& leftOut = measurement.summary.leftOut;
        chosen.warmUp && leftOut) {
        notes.push_back(
            fmt::format("A warm-up of {} is left out: {}{}.", duration(*chosen.warmUp),
                        formatCount(leftOut->count.value_or(0), "sample"),
                        leftOut->max ? fmt::format(", from {} to {}", formatDuration(*leftOut->min),
                                                   formatDuration(*leftOut->max))
                                     : ""));
    }
    if (chosen.until) {
        notes.push_back(fmt::format("What came after {} is left out.", duration(*chosen.until)));
    }
    if (const std::int64_t overflows = measurement.summary.overflows.value_or(0); overflows > 1) {
        notes.push_back(fmt::format("{} lay past the histogram's end, at {} or more. All but the "
                                    "max are drawn there, and percentiles among them are unknown.",
                                    formatCount(overflows, "sample"),
                                    duration(measurement.recipe->readings->overflowsFrom)));
    }
    if (chosen.periodNs) {
        notes.push_back(fmt::format("The period was set to {} afterwards.",
                                    formatExactDuration(*chosen.periodNs)));
    }
    if (chosen.deadline) {
        notes.push_back(
            fmt::format("The deadline was set to {} afterwards.", duration(*chosen.deadline)));
    }
    return notes;
}

} // namespace takt
