#include "core/measure/verdict/trust.h"

#include "core/measure/definitions.h"
#include "core/measure/verdict/clocks.h"
#include "core/measure/verdict/verdict_words.h"
#include "core/model/text.h"
#include "core/model/units.h"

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

bool isOfResults(const Run& run) {
    return run.provenance.source == Provenance::Source::results;
}

std::string timestampsOf(const Picked& picked) {
    const Measurement& measurement = picked.measurement();
    const std::optional<std::string>& said = picked.run.provenance.timestampedBy;
    if (said && isOfResults(picked.run)) {
        return *said;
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
    if (measurement.summary.replies) {
        return "the client's application";
    }
    const std::optional<std::string> source = measurement.summary.timestampSource
                                                  ? measurement.summary.timestampSource
                                                  : timestampSourceOf(picked.run);
    if (!source) {
        return "unknown: the file does not say";
    }
    if (picked.run.provenance.observing) {
        return "the observed device's kernel";
    }
    return source == timestamp_sources::tap   ? "a hardware tap" + (said ? ": " + *said : "")
           : source == timestamp_sources::nic ? "the receiving NIC"
                                              : "the receiving host's kernel";
}

Fact resolutionFact(const Summary& summary) {
    if (!summary.resolution) {
        return fact("Timestamp resolution", "unknown", definitions::resolution);
    }
    const bool coarse = summary.statistics.range &&
                        *summary.statistics.range < 4 * static_cast<double>(*summary.resolution);
    return fact("Timestamp resolution",
                formatDuration(*summary.resolution) +
                    (coarse ? ": too coarse for this spread" : ""),
                definitions::resolution, coarse);
}

Fact syncFact(const Picked& picked) {
    const char* definition = "Whether ptp4l and phc2sys held their lock during the run. It matters "
                             "where a time on one clock is subtracted from a time on another.";
    std::vector<std::string> states;
    bool lost = false;
    for (const Setting& each : picked.run.settings) {
        if (each.key == "ptp4l" || each.key == "phc2sys") {
            const auto worst = picked.run.settings.number(each.name(), "worst_offset_ns");
            states.push_back(fmt::format("{} {}{}", each.name(),
                                         each.changedTo().value_or(each.inForce()),
                                         worst ? ", within " + formatDuration(*worst) : ""));
            lost = lost || each.isAstray();
        }
    }
    if (!states.empty()) {
        return fact("Clock sync", fmt::format("{}", fmt::join(states, "; ")), definition, lost);
    }
    if (isVouchedOneClock(picked.run)) {
        return fact("Clock sync", "one clock for both taps, as stated at the import", definition);
    }
    const bool twoClocks = clocksOf(picked.measurement(), picked.run) == Clocks::two;
    return fact("Clock sync", twoClocks ? "assumed, not checked" : "not needed: one clock",
                definition, twoClocks);
}

Fact dropsFact(const Picked& picked) {
    const std::optional<Fates>& fates = picked.measurement().summary.fates;
    const std::int64_t drops = picked.run.provenance.captureDrops.value_or(
        fates.value_or(Fates()).captureDrops.value_or(missing));
    const std::optional<Recipe>& recipe = picked.measurement().recipe;
    const bool captured = isOfResults(picked.run)
                              ? picked.run.frames && recipe && recipe->as<Readings>() == nullptr
                              : !recipe || (recipe->timeColumn == columns::time &&
                                            recipe->as<ReplyRecipe>() == nullptr);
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
    const bool ofFrames = traitsOf(measurement.metric).isOfFrames;
    std::string words = ofFrames ? "unknown" : "does not apply";
    if (summary.lost) {
        words = summary.lost > 0 ? formatCount(*summary.lost) + " lost, whose timing is unknown"
                                 : "none";
    } else if (ofFrames && measurement.recipe && !measurement.protocol) {
        words += ": no counter";
    }
    return fact("Loss", words, definitions::lost, summary.lost > 0);
}

Fact settingsFact(const Run& run) {
    std::int64_t asked = 0;
    std::vector<std::string> astray;
    for (const Setting& entry : run.settings) {
        asked += entry.asked ? 1 : 0;
        if (entry.isAstray()) {
            astray.push_back(entry.name());
        }
    }
    std::string words = run.campaign ? "none asked for" : "not checked: no plan";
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
                fmt::format("{}, from {}",
                            highest.empty() ? "none is reliable" : "reliable up to p" + highest,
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
        fact("Timestamp source", timestampsOf(picked),
             "Only a tap's timestamps show the wire. A computer's include its own jitter."),
        resolutionFact(summary)};
    facts.front().toldElsewhere = true;
    if (summary.periodNs && !isLatency(measurement.metric)) {
        const std::optional<double> ppm = summary.of(&CycleSummary::frequencyOffsetPpm);
        facts.push_back(fact("Sender's clock",
                             ppm ? (*ppm >= 0.005 ? "+" : "") + formatFixed(*ppm, 2) + " ppm"
                                 : "offset unknown",
                             definitions::frequencyOffset, std::abs(ppm.value_or(0)) > 500));
    }
    facts.insert(facts.end(), {syncFact(picked), dropsFact(picked), lossFact(measurement),
                               settingsFact(run), percentilesFact(summary.statistics)});
    if (run.provenance.traceThreshold) {
        facts.push_back(fact(
            "Tracing", "on, which adds latency",
            "The kernel recorded each switch of task, interrupt and frame, on every CPU.", true));
        facts.back().toldElsewhere = true;
    }
    if (const std::optional<std::string>& dropped = run.provenance.samplesDropped) {
        facts.push_back(
            fact("Samples", "dropped " + *dropped,
                 "Its statistics are still exact. Its histogram has three significant digits."));
    }
    if (const std::optional<Verdict> verdict = verdictOf(run)) {
        facts.insert(facts.begin(), fact("Verdict", verdictWords(*verdict),
                                         "By the limits of its plan, and of its last check.",
                                         verdict->result != Verdict::Result::pass));
        facts.front().toldElsewhere = facts.front().isVerdict = true;
    }
    return facts;
}

std::vector<std::string> adjustmentNotes(const Measurement& measurement) {
    const Adjustment chosen = measurement.adjustment();
    std::vector<std::string> notes;
    if (const std::optional<Statistics>& leftOut = measurement.summary.leftOut;
        chosen.warmUp && leftOut) {
        notes.push_back(
            fmt::format("A warm-up of {} is left out: {}{}.", formatDuration(*chosen.warmUp),
                        formatCount(leftOut->count.value_or(0), "sample"),
                        leftOut->max ? fmt::format(", from {} to {}", formatDuration(*leftOut->min),
                                                   formatDuration(*leftOut->max))
                                     : ""));
    }
    if (chosen.until) {
        notes.push_back(
            fmt::format("What came after {} is left out.", formatDuration(*chosen.until)));
    }
    if (const std::int64_t overflows = measurement.summary.overflows.value_or(0); overflows > 1) {
        notes.push_back(
            fmt::format("{} lay past the histogram's end, at {} or more. All but the "
                        "max are drawn there, and percentiles among them are unknown.",
                        formatCount(overflows, "sample"),
                        formatDuration(measurement.recipeAs<Readings>()->overflowsFrom)));
    }
    if (chosen.periodNs) {
        notes.push_back(fmt::format("The period was set to {} afterwards.",
                                    formatExactDuration(*chosen.periodNs)));
    }
    if (chosen.deadline) {
        notes.push_back(fmt::format("The deadline was set to {} afterwards.",
                                    formatDuration(*chosen.deadline)));
    }
    return notes;
}

} // namespace takt
