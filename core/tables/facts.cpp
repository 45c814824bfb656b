#include "core/tables/facts.h"

#include "core/measure/definitions.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {
namespace {

Fact text(std::string label, const std::string& value, std::string definition) {
    return {std::move(label), value, value, std::move(definition)};
}

Fact unknown(std::string label, std::string definition) {
    Fact fact = text(std::move(label), "unknown", std::move(definition));
    fact.known = false;
    return fact;
}

Fact asMinor(Fact fact) {
    fact.minor = true;
    return fact;
}

template <typename Value>
Fact duration(std::string label, const std::optional<Value>& ns, std::string definition) {
    if (!ns) {
        return unknown(std::move(label), std::move(definition));
    }
    const auto value = static_cast<double>(*ns);
    return {std::move(label), formatDuration(value), formatNumber(value, 3) + " ns",
            std::move(definition)};
}

Fact countFact(std::string label, std::optional<std::int64_t> value, std::string definition) {
    return value ? text(std::move(label), formatCount(*value), std::move(definition))
                 : unknown(std::move(label), std::move(definition));
}

Fact trouble(std::string label, std::optional<std::int64_t> value, std::string definition) {
    Fact fact = countFact(std::move(label), value, std::move(definition));
    fact.alarming = value.value_or(0) > 0;
    return fact;
}

std::vector<Fact> periodFacts(const Summary& summary) {
    const auto exactly = [](const std::optional<double>& ns) {
        return ns ? formatExactDuration(*ns) : "unknown";
    };
    const char* source =
        summary.of(&CycleSummary::periodSource) == PeriodSource::declared   ? " (declared)"
        : summary.of(&CycleSummary::periodSource) == PeriodSource::inferred ? " (inferred)"
                                                                            : "";
    const std::optional<double> ppm = summary.of(&CycleSummary::frequencyOffsetPpm);
    std::vector<Fact> facts{
        text("Cycle time", exactly(summary.periodNs) + source, definitions::period),
        text("Fitted cycle time", exactly(summary.of(&CycleSummary::fittedPeriodNs)),
             "Least squares of time on cycle number."),
        text("Frequency offset", ppm ? formatFixed(*ppm, 2) + " ppm" : "unknown",
             definitions::frequencyOffset),
        countFact("Frames per cycle", summary.of(&CycleSummary::framesPerCycle),
                  "The median number of frames in a burst."),
        duration("Longest interval", summary.of(&CycleSummary::longestInterval),
                 definitions::longestInterval),
        trouble("Missed in a row", summary.of(&CycleSummary::missedInARow),
                definitions::missedInARow),
        trouble("Pauses", summary.of(&CycleSummary::pauses), "Intervals of over 10 periods."),
        trouble("Duplicates", summary.duplicates, definitions::duplicates),
        trouble("Reordered", summary.reordered, definitions::reordered),
        trouble("Restarts", summary.of(&CycleSummary::restarts),
                "Jumps of the counter that the time between the frames does not explain."),
    };
    if (summary.of(&CycleSummary::longestBurst)) {
        facts.push_back(duration("Longest burst", summary.of(&CycleSummary::longestBurst),
                                 "From a burst's first frame to its last."));
    }
    return facts;
}

bool isReadyMade(const Measurement& measurement) {
    return measurement.recipeAs<Readings>() != nullptr;
}

bool isOfReplies(const Measurement& measurement) {
    return measurement.metric == Metric::roundTrip ||
           measurement.recipeAs<ReplyRecipe>() != nullptr;
}

std::vector<Fact> spreadFacts(const Statistics& statistics) {
    return {duration("Peak-to-peak", statistics.range, definitions::range),
            duration("Standard deviation", statistics.stddev, definitions::stddev)};
}

std::vector<Fact> replyFacts(const Summary& summary) {
    std::vector<Fact> facts;
    if (summary.deadline) {
        const std::string deadline = fmt::format(
            " The deadline is {}.", formatExactDuration(static_cast<double>(*summary.deadline)));
        // Without a reply nothing was in time either, so a zero would look better than it is.
        const bool any = summary.statistics.count != 0;
        facts = {trouble("Missed deadlines", any ? summary.missedDeadlines : std::nullopt,
                         definitions::missedDeadlines + deadline),
                 trouble("Late cycles", any ? summary.of(&ReplySummary::lateCycles) : std::nullopt,
                         definitions::lateCycles + deadline)};
    }
    facts.insert(facts.end(),
                 {trouble("Lost", summary.lost, definitions::lostReplies),
                  trouble("Duplicates", summary.duplicates, definitions::duplicateReplies),
                  trouble("Reordered", summary.reordered, definitions::reorderedReplies)});
    return facts;
}

std::vector<Fact> requestFacts(const Measurement& measurement) {
    const Summary& summary = measurement.summary;
    std::vector<Fact> facts{
        countFact("Replies due", summary.frames, "One for every request and responder."),
        duration("Cycle time", summary.periodNs, "The time from one request's tick to the next.")};
    if (summary.deadline) {
        facts.push_back(duration("Deadline", summary.deadline, "The longest round trip in time."));
    }
    return facts;
}

void append(std::vector<Fact>& facts, const std::vector<Fact>& more) {
    facts.insert(facts.end(), more.begin(), more.end());
}

} // namespace

std::string measurementTitle(const Measurement& measurement) {
    const std::string metric(metricTitle(measurement.metric));
    const bool said = measurement.name.find(metric) != std::string::npos;
    return singleLine(said ? measurement.name : metric + ": " + measurement.name);
}

std::vector<Fact> headlineFacts(const Measurement& measurement) {
    const Summary& summary = measurement.summary;
    const Statistics& statistics = summary.statistics;
    const std::string ofWhat = fmt::format("\n{}: {}", metricTitle(measurement.metric),
                                           traitsOf(measurement.metric).definition);
    std::vector<Fact> facts =
        isLatency(measurement.metric) ? std::vector<Fact>() : spreadFacts(statistics);
    append(facts, {asMinor(duration("Min", statistics.min, definitions::min + ofWhat)),
                   asMinor(duration("Mean", statistics.mean, definitions::mean + ofWhat)),
                   duration("Max", statistics.max, definitions::max + ofWhat)});
    if (isOfReplies(measurement)) {
        append(facts, replyFacts(summary));
        return facts;
    }
    if (summary.deadline) {
        facts.push_back(trouble("Missed deadlines", summary.missedDeadlines,
                                "Samples over the deadline of " +
                                    formatExactDuration(static_cast<double>(*summary.deadline)) +
                                    "."));
    }
    facts.push_back(traitsOf(measurement.metric).isOfFrames
                        ? countFact("Frames", summary.frames, definitions::frames)
                        : countFact("Samples", summary.frames,
                                    measurement.metric == Metric::wakeupLatency
                                        ? definitions::wakeUps
                                        : "The values that the statistics are of."));
    if (traitsOf(measurement.metric).isOfFrames) {
        facts.push_back(trouble("Lost", summary.lost, definitions::lost));
    }
    return facts;
}

std::vector<Fact> detailFacts(const Measurement& measurement) {
    const Summary& summary = measurement.summary;
    const Statistics& statistics = summary.statistics;
    const auto percentile = [](const char* share, const std::optional<double>& ns) {
        return duration(fmt::format("p{}", share), ns,
                        fmt::format("{} % of the samples are at or below it.", share));
    };
    std::vector<Fact> facts{
        percentile("50", statistics.p50),
        percentile("99", statistics.p99),
        percentile("99.9", statistics.p999),
        countFact("Samples", statistics.count,
                  isLatency(measurement.metric)
                      ? "The values that the statistics are of."
                      : "One for each interval between cycles, and for each overtaken frame."),
    };
    if (!traitsOf(measurement.metric).isOfFrames && summary.frames == statistics.count) {
        // The headline has them.
        facts.pop_back();
    }
    if (summary.slopePpm) {
        facts.push_back(text("Frequency offset", formatFixed(*summary.slopePpm, 3) + " ppm",
                             "The slope of the line that was taken off: how much faster the "
                             "master's clock runs than the capture's."));
    }
    if (summary.binned) {
        facts.push_back(countFact("Overflows", summary.overflows,
                                  "Samples past the histogram's last bin. They are in the count."));
    }
    if (measurement.metric == Metric::periodDeviation && !isReadyMade(measurement)) {
        append(facts, periodFacts(summary));
    }
    if (isLatency(measurement.metric)) {
        append(facts, spreadFacts(statistics));
    }
    if (isOfReplies(measurement)) {
        append(facts, requestFacts(measurement));
    }
    facts.push_back(duration("Timestamp resolution", summary.resolution, definitions::resolution));
    if (summary.timestampSource) {
        facts.push_back(text("Timestamp source", *summary.timestampSource,
                             "What timestamped the frames: a tap, the receiving NIC, the receiving "
                             "host's kernel, or only the sender."));
    }
    if (measurement.recipe && traitsOf(measurement.metric).isOfFrames &&
        (!isReadyMade(measurement) || measurement.protocol)) {
        facts.push_back(text("Counter", measurement.protocol.value_or("none"),
                             "The protocol whose sequence numbers show loss and order."));
    }
    if (measurement.hasCycles() || measurement.role != Role::cyclic) {
        facts.push_back(text("Role", std::string(roleKey(measurement.role)),
                             "A limit judges every cyclic stream. It judges a load or a service "
                             "only if it names it, or if there is nothing else."));
    }
    if (measurement.interface) {
        facts.push_back(countFact("Interface", measurement.interface,
                                  "The capture interface or tap port, as the file numbers it."));
    }
    return facts;
}

} // namespace takt
