#include "core/workbench/gate_views.h"

#include "core/import/results/text_file.h"
#include "core/tables/sample_tables.h"
#include "core/tables/table_text.h"
#include "core/workbench/output/output_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>

namespace takt {
namespace {

std::string windowWords(const GateWindows& gate, bool proposed) {
    constexpr std::size_t mostTold = 3;
    if (gate.neverCloses() || gate.windows().empty()) {
        return !gate.neverCloses() ? "never" : proposed ? "no closed time shows" : "always";
    }
    std::vector<std::string> parts;
    for (const auto& [from, to] :
         std::span(gate.windows()).first(std::min(gate.windows().size(), mostTold))) {
        parts.push_back(
            fmt::format("{} to {}", from == 0 ? "0" : formatDuration(from), formatDuration(to)));
    }
    return fmt::format("{}{}", fmt::join(parts, ", "),
                       gate.windows().size() > mostTold
                           ? fmt::format(" and {} more", gate.windows().size() - mostTold)
                           : "");
}

std::string outcomeSentence(const GateCheck& check) {
    const GateCounts& counts = check.counts;
    const std::string frames = formatCount(counts.frames, "frame");
    std::vector<std::string> faults;
    if (counts.violations > 0) {
        faults.push_back(formatCount(counts.violations, "violation"));
    }
    if (counts.missedWindows > 0) {
        faults.push_back(formatCount(counts.missedWindows, "missed window"));
    }
    return faults.empty() ? fmt::format("No violation {}in {}.",
                                        counts.uncertain > 0 ? "is certain " : "", frames)
                          : fmt::format("{} in {}.", fmt::join(faults, " and "), frames);
}

std::string clockSentence(const GateCheck& check) {
    const std::string clock =
        check.clock == GateClock::ptp       ? "network time, from the capture's own PTP"
        : check.clock == GateClock::capture ? "the capture's clock"
        : check.clock == GateClock::sender  ? "the sender's clock"
                                            : fmt::format("a fitted phase and frequency ({} ppm)",
                                                          formatFixed(check.ppm.value_or(0), 2));
    return fmt::format("The cycle of {} is on {}, to within {}.", formatDuration(check.cycle),
                       clock, formatDuration(check.uncertainty));
}

const char* outcomeWords(GateOutcome outcome) {
    switch (outcome) {
    case GateOutcome::early:
        return "began before its gate opened";
    case GateOutcome::overran:
        return "ran past its gate's close";
    case GateOutcome::credit:
        return "left without credit";
    case GateOutcome::missedWindow:
        return "missed its window";
    default:
        return "gate closed";
    }
}

} // namespace

std::string className(const GateClass& own, const GateCheck& check) {
    return fmt::format("{} {}", check.proposed ? "PCP" : "Class", own.number);
}

std::vector<std::string> gateSentences(const GateCheck& check) {
    std::vector<std::string> sentences;
    if (check.proposed && check.classes.empty()) {
        sentences = {"No schedule was given, and the traffic shows no cycle with a closed time."};
    } else if (check.proposed) {
        sentences = {
            fmt::format(
                "No schedule was given. The traffic shows a cycle of {}, and these windows.",
                formatDuration(check.cycle)),
            "Traffic shows that a gate was open, never that it was closed."};
    } else {
        sentences = {outcomeSentence(check),
                     check.hasGates ? clockSentence(check)
                                    : "Only the credit was checked, as the schedule has no gates."};
    }
    if (check.framesLeftOut > 0) {
        sentences.push_back(fmt::format("Left out: {} of other ports, directions or streams.",
                                        formatCount(check.framesLeftOut, "frame")));
    }
    return sentences;
}

Table gateClassTable(const GateCheck& check) {
    const bool shaped = std::ranges::any_of(
        check.classes, [](const GateClass& each) { return each.idleSlopeKbit.has_value(); });
    const bool mapped = !check.proposed && check.clock != GateClock::sender;
    Table table{.definitions = {
                    {"Least margin", "From a frame's preamble or FCS to its window's nearer edge. "
                                     "It is negative past the edge."},
                    {"Uncertain", "Frames whose margin is within the clock's uncertainty, or that "
                                  "have no time on that clock."},
                    {"Missed windows", "Frames that left in a later window than their own, by "
                                       "their intended time or their counter."},
                    {"Credit margin",
                     "The least time from a class's having its credit back to its next frame."}}};
    table.rows.resize(check.classes.size());
    const auto add = [&](bool wanted, const char* heading,
                         const std::function<TableCell(const GateClass&)>& cellOf) {
        for (std::size_t row = 0; wanted && row < table.rows.size(); ++row) {
            table.rows[row].push_back(cellOf(check.classes[row]));
        }
        table.header.resize(table.header.size() + (wanted ? 1 : 0), heading);
    };
    const auto marginCell = [](std::optional<Nanos> margin) { return TableCell::duration(margin); };
    using C = const GateClass&;
    const bool judged = !check.proposed && check.hasGates;
    add(true, check.proposed ? "PCP" : "Class", [](C own) { return TableCell::count(own.number); });
    add(mapped, "Priorities",
        [](C own) { return TableCell{fmt::format("{}", fmt::join(own.priorities, " "))}; });
    add(check.hasGates, "Open",
        [&](C own) { return TableCell{windowWords(own.gate, check.proposed)}; });
    add(true, "Frames", [](C own) { return TableCell::count(own.counts.frames); });
    add(true, check.proposed ? "Outside" : "Violations",
        [](C own) { return TableCell::trouble(own.counts.violations); });
    add(judged, "Missed windows",
        [&](C own) { return TableCell::trouble(check.missedWindowsIn(own.counts)); });
    add(judged, "Uncertain", [](C own) { return TableCell::trouble(own.counts.uncertain); });
    add(judged, "Least margin", [&](C own) { return marginCell(own.leastMargin); });
    add(shaped, "Credit margin", [&](C own) { return marginCell(own.leastCreditMargin); });
    return table;
}

Table gateFindingTable(std::span<const GateFinding> findings, const GateCheck& check) {
    Table table{.header = {"Packet", "Time (s)", "Class", "Margin (ns)", "What", "Stream"},
                .definitions = {{"Time (s)", "Since the first frame."}}};
    for (const auto& [frame, track] : findings) {
        const double seconds = static_cast<double>(frame.time) / nanosPerSecond;
        table.rows.push_back(
            {packetCell(frame.packet != missing ? std::optional(frame.packet) : std::nullopt),
             TableCell::number(seconds, formatFixed(seconds, 9)),
             TableCell::count(frame.trafficClass),
             TableCell::count(frame.margin),
             {outcomeWords(frame.outcome)},
             {check.names.at(track)}});
    }
    return table;
}

std::string proposedEntries(const GateCheck& check) {
    // The traffic's own edges would leave no room for any error of a clock.
    const Nanos spare = check.cycle / 100;
    std::set<Nanos> edges{0, check.cycle};
    for (const GateClass& own : check.classes) {
        for (const auto& [from, to] :
             own.gate.neverCloses() ? std::vector<GateWindows::Window>() : own.gate.windows()) {
            edges.insert({phaseIn(check.cycle, from - spare), (to + spare) % check.cycle});
        }
    }
    std::string entries;
    for (auto edge = edges.begin(); std::next(edge) != edges.end(); ++edge) {
        unsigned open = 0;
        for (const GateClass& own : check.classes) {
            const Nanos margin = own.gate.fit(*edge, 1).margin;
            open |= margin == missing || margin >= -spare ? 1U << own.number : 0;
        }
        entries += fmt::format("{}sched-entry S {:02x} {}", entries.empty() ? "" : " ", open,
                               *std::next(edge) - *edge);
    }
    return entries;
}

void exportGateFindings(const GateCheck& check, const std::string& path) {
    OutputFile file(path);
    file.write("packet,time_ns,class,kind,margin_ns,stream\n");
    for (const auto& [frame, track] : check.findings) {
        file.write(fmt::format("{},{},{},{},{},{}\n",
                               frame.packet != missing ? std::to_string(frame.packet) : "",
                               frame.time, frame.trafficClass, outcomeKey(frame.outcome),
                               frame.margin, csvCell({check.names.at(track)})));
    }
    file.commit();
}

std::string scheduleTextOf(const std::string& textOrFile) {
    // A schedule has several words, and a mistyped file's name should not pass for one.
    if (std::error_code error; textOrFile.find_first_of(" \t\n") != std::string::npos &&
                               !std::filesystem::exists(textOrFile, error)) {
        return textOrFile;
    }
    InputFile file(textOrFile);
    return std::string(TextFile(file, {}).head());
}

} // namespace takt
