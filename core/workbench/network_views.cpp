#include "core/workbench/network_views.h"

#include "core/measure/definitions.h"
#include "core/network/event_words.h"
#include "core/tables/sample_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

namespace takt {
namespace {

constexpr std::size_t mostCyclesInWords = 2;

/// The streams of one protocol that share a cycle time.
struct SharedCycle {
    const Measurement* lead = nullptr;
    const NetworkStream* leadStream = nullptr;
    std::int64_t streams = 0;
    /// The one that lost the most frames, or else that deviates the most.
    const Measurement* worst = nullptr;
    std::optional<double> worstNs;
    std::optional<std::int64_t> lost;
    std::optional<std::int64_t> missedInARow;
    std::int64_t restarts = 0;
    std::optional<Nanos> stop;
    std::int64_t stopped = 0;
    bool periodic = true;
    std::int64_t overtaken = 0;
    /// What its protocol reported.
    std::vector<const Reported*> troubles;
    /// Something may hide a fault, such as a clock that stepped or a file that is cut off.
    bool doubted = false;

    void add(const Measurement& measurement) {
        const Summary& summary = measurement.summary;
        ++streams;
        const auto badness = [](const Summary& each) {
            return std::pair(each.lost.value_or(0), std::max(each.statistics.max.value_or(0),
                                                             -each.statistics.min.value_or(0)));
        };
        worst =
            worst == nullptr || badness(summary) > badness(worst->summary) ? &measurement : worst;
        overtaken += summary.reordered.value_or(0);
        doubted = doubted || std::ranges::any_of(measurement.allNotices(), &Notice::isDoubt);
        if (const Statistics& all = summary.statistics; all.min && all.max) {
            worstNs = std::max({worstNs.value_or(0), *all.max, -*all.min});
        }
        lost = summary.lost ? lost.value_or(0) + *summary.lost : lost;
        missedInARow = std::max(missedInARow, summary.cycles->missedInARow);
        restarts += summary.cycles->restarts.value_or(0);
        stop = stop || !summary.earlyStop ? stop : summary.earlyStop->at;
        stopped += summary.earlyStop ? 1 : 0;
        periodic = periodic && summary.cycles->periodic;
    }

    /// Empty if it held.
    std::vector<std::string> faults() const {
        std::vector<std::string> all;
        const auto add = [&](bool wanted, const std::string& words) {
            if (wanted) {
                all.push_back(words);
            }
        };
        add(!periodic, "is not periodic");
        add(lost > 0, "lost " + formatCount(lost.value_or(0), "frame"));
        add(missedInARow > 0, missedInARow == 1
                                  ? "missed single cycles"
                                  : fmt::format("missed up to {} cycles in a row",
                                                formatCount(missedInARow.value_or(0))));
        add(overtaken > 0, "had " + formatCount(overtaken, "frame") + " overtaken");
        add(restarts > 0, "restarted");
        if (!troubles.empty()) {
            const std::string first = reportWords(*std::ranges::min(troubles, {}, &Reported::time));
            all.push_back(troubles.size() == 1
                              ? fmt::format("reported trouble ({})", first)
                              : fmt::format("reported trouble {} (first: {})",
                                            formatCount(std::ssize(troubles), "time"), first));
        }
        add(stop.has_value(),
            fmt::format("{} at {}", stopped < streams ? "stopped in part" : "stopped",
                        formatDuration(stop.value_or(0))));
        return all;
    }

    std::string priorityWords() const {
        const auto first = leadStream->first ? leadStream->first->priority : std::nullopt;
        const auto last = leadStream->last ? leadStream->last->priority : std::nullopt;
        return !first                           ? ""
               : last.value_or(*first) == first ? fmt::format(" (PCP {})", *first)
                                                : fmt::format(" (PCP {}, later {})", *first, *last);
    }

    std::string name() const {
        return lead->name + priorityWords() +
               (streams > 1 ? " and " + formatCount(streams - 1, "more stream") : "");
    }
};

std::vector<SharedCycle> sharedCycles(const Run& run, const Network& network) {
    const bool anyCyclic = std::ranges::any_of(
        run.measurements, [](const Measurement& each) { return each.role == Role::cyclic; });
    const bool runIsDoubted = std::ranges::any_of(run.notices, [](const Notice& each) {
        return each.isDoubt() || each.code == notice_codes::slicedProtocol;
    });
    std::vector<SharedCycle> cycles;
    std::map<std::pair<std::string, double>, std::size_t> places;
    const auto isInCycle = [&](const NetworkStream& stream) {
        return stream.measurement && (anyCyclic ? stream.role == Role::cyclic : !stream.folded);
    };
    // By stream; or by protocol, where a service brings the news, as of an EtherCAT slave's status.
    std::map<std::size_t, std::vector<const Reported*>> troubles;
    std::map<std::string, std::vector<const Reported*>> ofServices;
    for (const Event& event : network.events) {
        if (event.report && event.stream && isTrouble(*event.report)) {
            const NetworkStream& stream = network.streams[*event.stream];
            (isInCycle(stream) ? troubles[stream.track] : ofServices[stream.protocol])
                .push_back(&*event.report);
        }
    }
    for (const NetworkStream& stream : network.streams) {
        if (!isInCycle(stream)) {
            continue;
        }
        const Measurement& each = run.measurements[*stream.measurement];
        // A period that is inferred from few or uneven frames is only near its neighbours'.
        auto place = places.lower_bound({stream.protocol, *stream.periodNs * 0.99});
        const bool isNew = place == places.end() ||
                           place->first > std::pair(stream.protocol, *stream.periodNs * 1.01);
        place = isNew ? places.try_emplace({stream.protocol, *stream.periodNs}, cycles.size()).first
                      : place;
        SharedCycle& cycle =
            isNew ? cycles.emplace_back(
                        SharedCycle{.lead = &each, .leadStream = &stream, .doubted = runIsDoubted})
                  : cycles[place->second];
        cycle.add(each);
        std::ranges::copy(troubles[stream.track], std::back_inserter(cycle.troubles));
        if (isNew && stream.first) {
            std::ranges::copy_if(
                ofServices[stream.protocol], std::back_inserter(cycle.troubles),
                [&](const Reported* report) { return report->time >= stream.first->time; });
        }
    }
    return cycles;
}

std::string cycleSentence(const SharedCycle& cycle) {
    const std::vector<std::string> faults = cycle.faults();
    const std::string head = fmt::format(
        "The {} cycle of {}", formatDuration(*cycle.lead->summary.periodNs), cycle.name());
    if (faults.empty() && cycle.doubted) {
        return head + " may not have held: see the warnings.";
    }
    if (faults.empty()) {
        return head + " held" +
               (cycle.worstNs ? ", to within " + formatDuration(*cycle.worstNs) : "") + ".";
    }
    const auto first = std::span(faults).first(faults.size() - 1);
    return fmt::format("{} did not hold: it {}{}{}.", head, fmt::join(first, ", "),
                       first.empty() ? "" : " and ", faults.back());
}

std::string furtherCyclesSentence(std::span<const SharedCycle> further) {
    const auto broken = std::ranges::count_if(
        further, [](const SharedCycle& each) { return each.doubted || !each.faults().empty(); });
    const std::string count = formatCount(std::ssize(further), "more cycle");
    return broken == 0 ? count + " held."
                       : fmt::format("Of {}, {} did not hold, or may not have.", count, broken);
}

} // namespace

std::vector<std::string> overviewSentences(const Run& run, const Network& network) {
    const auto folded = std::ranges::count(network.streams, true, &NetworkStream::folded);
    const std::string date = formatSecond(network.start);
    std::vector<std::string> sentences{
        fmt::format("It lasts {}{}, and has {}{}.", formatDuration(network.length),
                    formatTimeOfDay(network.start) ? " from " + date + " UTC" : "",
                    (network.incompleteFrom ? "over " : "") +
                        formatCount(std::ssize(network.streams), "stream"),
                    folded > 0 ? fmt::format(", of which {} carry little traffic or only services",
                                             formatCount(folded))
                               : "")};
    if (!run.measurements.empty() &&
        (run.measurements[0].summary.warmUp || run.measurements[0].summary.until)) {
        sentences.emplace_back("The cycles are told without the warm-up or the end that you left "
                               "out, and the events with them.");
    }
    const std::vector<SharedCycle> cycles = sharedCycles(run, network);
    const std::size_t told = std::min(cycles.size(), mostCyclesInWords);
    for (const SharedCycle& cycle : std::span(cycles).first(told)) {
        sentences.push_back(
            cycleSentence(cycle) +
            (cycle.worst != cycle.lead ? " Its worst stream is " + cycle.worst->name + "." : ""));
    }
    if (cycles.size() > told) {
        sentences.push_back(furtherCyclesSentence(std::span(cycles).subspan(told)));
    }
    if (network.eventsLeftOut > 0) {
        sentences.push_back(fmt::format("It has {} more than can be listed or marked: the smallest "
                                        "losses and gaps, and the latest reports.",
                                        formatCount(network.eventsLeftOut, "event")));
    }
    if (!network.hasLengths) {
        sentences.emplace_back("It was stored without lengths and packet numbers, so its load is "
                               "not known. Import the capture again to get them.");
    }
    return sentences;
}

std::vector<std::size_t> worstOfCycles(const Run& run, const Network& network) {
    std::vector<std::size_t> places;
    for (const SharedCycle& each : sharedCycles(run, network)) {
        places.push_back(static_cast<std::size_t>(each.worst - run.measurements.data()));
    }
    return places;
}

Table cycleTable(const Run& run, const Network& network) {
    Table table{
        .header = {"Streams", "Cycle time", "Worst deviation", "Lost", "Missed in a row", "Held"},
        .definitions = {{"Cycle time", definitions::period},
                        {"Worst deviation",
                         "The largest period deviation of any of these streams, early or late."},
                        {"Lost", "In those of these streams that have a counter."},
                        {"Missed in a row", definitions::missedInARow},
                        {"Held", "No frame was lost or overtaken, no cycle missed, and no stream "
                                 "restarted, stopped early or reported trouble."}}};
    for (const SharedCycle& each : sharedCycles(run, network)) {
        const bool held = each.faults().empty();
        table.rows.push_back({{each.name()},
                              TableCell::duration(each.lead->summary.periodNs),
                              TableCell::duration(each.worstNs),
                              TableCell::trouble(each.lost),
                              TableCell::trouble(each.missedInARow),
                              {.text = !held          ? "no"
                                       : each.doubted ? "in doubt"
                                                      : "yes",
                               .alarming = !held || each.doubted}});
    }
    return table;
}

Table momentTable(std::span<const Moment> moments, const Network& network) {
    Table table{
        .header = {"Mark", "Time (s)", "Time of day (UTC)", "Packet", "Event"},
        .definitions = {{"Mark", "Its number in the timeline."},
                        {"Time (s)", "Since the capture's first frame."},
                        {"Packet", "Wireshark's number of a stream's last frame for a stop, and "
                                   "else of the first frame at or after the event."}}};
    for (const Moment& each : moments) {
        const double seconds = static_cast<double>(each.lead.time) / nanosPerSecond;
        table.rows.push_back(
            {each.mark ? TableCell::count(*each.mark) : TableCell{"", TableCell::Kind::unknown},
             TableCell::number(seconds, formatFixed(seconds, 6)),
             timeOfDayCell(network.start + each.lead.time),
             packetCell(each.lead.packet),
             {momentWords(each, network)}});
    }
    return table;
}

Table logEventTable(const Network& log) {
    Table table{.header = {"Time (s)", "Event"},
                .definitions = {{"Time (s)", "As the log has it."}}};
    for (const Event& each : log.events) {
        const double seconds = static_cast<double>(each.time) / nanosPerSecond;
        table.rows.push_back({TableCell::number(seconds, formatFixed(seconds, 3)),
                              {.text = capitalised(reportWords(*each.report)),
                               .alarming = isTrouble(*each.report)}});
    }
    return table;
}

std::vector<std::size_t> derivedMeasurements(const Run& run) {
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < run.measurements.size(); ++index) {
        if (run.measurements[index].isDerived()) {
            found.push_back(index);
        }
    }
    return found;
}

Table derivedTable(const Run& run, std::span<const std::size_t> measurements) {
    Table table{.header = {"From the protocols", "Samples", "Min", "Mean", "Max"}};
    for (const std::size_t index : measurements) {
        const Measurement& each = run.measurements[index];
        const Statistics& all = each.summary.statistics;
        const std::optional<double> slope = each.summary.slopePpm;
        table.rows.push_back(
            {{.text =
                  each.name + (slope ? fmt::format(" (less {} ppm)", formatFixed(*slope, 3)) : ""),
              .definition = traitsOf(each.metric).definition},
             TableCell::count(all.count),
             TableCell::duration(all.min),
             TableCell::duration(all.mean),
             TableCell::duration(all.max)});
        for (const Notice& notice : each.notices) {
            if (!notice.isDoubt() && std::ranges::count(table.notes, notice.text) == 0) {
                table.notes.push_back(notice.text);
            }
        }
    }
    return table;
}

Table laneTable(const Run& run, const Network& network, std::span<const std::size_t> streams) {
    Table table{.header = {"Stream", "Port", "PCP", "Frames", "Cycle time", "Peak-to-peak", "Lost",
                           "Missed in a row"},
                .definitions = {{"PCP", "The priority in the VLAN tag of its first frame."},
                                {"Cycle time", definitions::period},
                                {"Peak-to-peak", definitions::range},
                                {"Lost", definitions::lost},
                                {"Missed in a row", definitions::missedInARow}}};
    const Summary none;
    for (const std::size_t index : streams) {
        const NetworkStream& stream = network.streams[index];
        const Summary& summary =
            stream.measurement ? run.measurements[*stream.measurement].summary : none;
        table.rows.push_back(
            {{stream.name},
             TableCell::count(stream.interface),
             TableCell::count(stream.first ? stream.first->priority : std::nullopt),
             TableCell::count(stream.frames),
             TableCell::duration(stream.periodNs),
             TableCell::duration(summary.statistics.range),
             TableCell::trouble(summary.lost),
             TableCell::trouble(summary.of(&CycleSummary::missedInARow))});
    }
    return table;
}

std::vector<std::string> overviewWarnings(const Run& run) {
    std::vector<std::string> warnings = textsOf(run.notices);
    const auto matters = [&](const Measurement& each, const Notice& notice) {
        return notice.isDoubt() && (speaksForRun(each, run) || each.isDerived());
    };
    std::ranges::move(textsOf(measurementNotices(run, matters)), std::back_inserter(warnings));
    return warnings;
}

std::vector<std::size_t> streamsMatching(const Network& network, std::string_view wanted) {
    const bool byName = wanted.find_first_not_of(" \t,") != std::string_view::npos;
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < network.streams.size(); ++index) {
        const NetworkStream& stream = network.streams[index];
        if (byName ? nameHasAny(stream.name, wanted) : !stream.folded) {
            found.push_back(index);
        }
    }
    return found;
}

std::string frameWords(const WireFrame& frame, const Network& network) {
    return (frame.packet != missing ? fmt::format("packet {}, ", frame.packet) : "") +
           network.streams[frame.stream].name +
           (frame.length > 0 ? ", " + formatCount(frame.length, "byte") : "");
}

std::string surroundingsWords(const Wire& wire, Nanos time, std::optional<std::size_t> stream,
                              Nanos reach) {
    const Network& network = wire.network();
    const std::optional<double> period =
        stream ? network.streams[*stream].periodNs : network.cycleNs();
    const double back = std::max(static_cast<double>(reach), period.value_or(1e6));
    const auto [first, end] =
        wire.placesOf({static_cast<double>(time) - back, static_cast<double>(time)});
    std::int64_t count = 0;
    std::set<std::uint32_t> streams;
    std::optional<WireFrame> ahead;
    std::optional<WireFrame> longest;
    bool reached = false;
    wire.forEachFrame(first, end, [&](const WireFrame& frame) {
        reached = reached || (frame.time == time && frame.stream == stream);
        if (reached || frame.stream == stream || (frame.length == 0 && network.hasLengths)) {
            return;
        }
        ++count;
        streams.insert(frame.stream);
        const bool samePort = !stream || network.streams[frame.stream].interface ==
                                             network.streams[*stream].interface;
        ahead = samePort ? frame : ahead;
        longest = !longest || frame.length >= longest->length ? frame : longest;
    });
    std::string words = fmt::format("In the {} before {}: ", formatDuration(back),
                                    formatExactDuration(static_cast<double>(time)));
    if (!longest) {
        return words + "no other traffic.";
    }
    words += fmt::format("{} of {}.", formatCount(count, "frame"),
                         formatCount(std::ssize(streams), stream ? "other stream" : "stream"));
    if (ahead) {
        words += fmt::format(" Just ahead, by {}: {}.", formatDuration(time - ahead->time),
                             frameWords(*ahead, network));
    }
    if (network.hasLengths && (!ahead || longest->length > ahead->length)) {
        words += fmt::format(" The longest, {} ahead: {}.", formatDuration(time - longest->time),
                             frameWords(*longest, network));
    }
    return words;
}

} // namespace takt
