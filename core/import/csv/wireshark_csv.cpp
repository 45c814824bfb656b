#include "core/import/csv/cell_reader.h"
#include "core/import/csv/cells.h"
#include "core/import/csv/decimal_mark.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <utility>

namespace takt {
namespace {

constexpr std::size_t mostStreams = 10'000;

/// "5004 → 5006 Len=160" has the ports, which no usual column has.
std::pair<std::string, std::string> portsIn(std::string_view info) {
    const std::vector<std::string_view> words = wordsOf(info);
    if (words.size() < 3 || !wholeNumber(words[0]) || !wholeNumber(words[2])) {
        return {};
    }
    return {fmt::format(":{}", words[0]), fmt::format(":{}", words[2])};
}

/// Where a protocol sends several kinds of frame between two addresses, its Info starts with the
/// kind.
std::string kindIn(std::string_view protocol, std::string_view info) {
    if (const std::size_t id = info.find(protocol == "RTP" ? "SSRC=" : "ID:0x");
        id != std::string_view::npos) {
        return ", " + std::string(info.substr(id, info.find(',', id) - id));
    }
    return protocol.starts_with("PTP") || protocol.starts_with("ICMP")
               ? ", " + std::string(withoutBlankEnds(
                            info.substr(0, std::min(info.find("id="), info.find(" Message")))))
               : "";
}

} // namespace

std::optional<RunData> readWiresharkCsv(const TextFile& file, const ImportOptions& options) {
    const std::string opening = lowerCase(file.text().substr(0, 4096));
    if (opening.find("no.") == std::string::npos ||
        opening.find("destination") == std::string::npos ||
        opening.find("protocol") == std::string::npos) {
        return std::nullopt;
    }
    const CsvTable table(file);
    const auto place = [&](std::string_view heading) {
        return static_cast<std::size_t>(std::ranges::find(table.headings(), heading, lowerCase) -
                                        table.headings().begin());
    };
    const std::array places{place(lowerCase(options.timeColumn.value_or("time"))), place("source"),
                            place("destination"), place("protocol")};
    if (options.columns || std::ranges::max(places) == table.headings().size()) {
        return std::nullopt;
    }
    const std::size_t numberPlace = place("no.");
    const std::size_t infoPlace = place("info");
    CellReader times(
        {places[0], table.headings()[places[0]], options.timeUnit.value_or(nanosPerSecond)},
        options.decimalMark ? *options.decimalMark
                            : decimalMarkOf(table, std::span(places).first(1)));
    std::map<std::string, std::vector<Result::Row>> streams;
    std::int64_t count = 0;
    std::int64_t back = 0;
    std::int64_t leftOut = 0;
    Nanos last = 0;
    std::int64_t remarks = 0;
    const auto take = [&](const CsvTable::Row& row) {
        if (numberPlace < row.size() && table.holdsValues(numberPlace) &&
            !isValue(row[numberPlace])) {
            ++remarks;
            return;
        }
        const std::string_view info =
            infoPlace < row.size() ? std::string_view(row[infoPlace]) : "";
        const auto [from, to] = portsIn(info);
        const std::string name =
            fmt::format("{} {}{} > {}{}{}", row[places[3]], row[places[1]], from, row[places[2]],
                        to, kindIn(row[places[3]], info));
        const std::optional<Nanos> time = row[places[0]] == "*REF*" ? 0 : times.read(row);
        ++count;
        if (time < 0 || (streams.size() == mostStreams && !streams.contains(name))) {
            ++leftOut;
            return;
        }
        back += *time < std::exchange(last, *time) ? 1 : 0;
        streams[name].push_back({*time, missing});
    };
    RunData data = resultsRun("Wireshark CSV", "unknown: the file does not say");
    table.forEachRow(take, data.run.notices);
    if (10 * back > count && 10 * back < 9 * count) {
        throw InputError(
            fmt::format("The times in {} do not rise. In Wireshark, sort by No. and choose View > "
                        "Time Display Format > Seconds Since First Captured Packet.",
                        file.path()));
    }
    data.run.frames = count;
    if (remarks > 0) {
        data.run.notices.push_back(
            note("rows_left_out",
                 fmt::format("Left out {} with no frame's number.", formatCount(remarks, "row"))));
    }
    if (leftOut > 0) {
        data.run.notices.push_back(
            doubt("untimed_frames",
                  fmt::format("Counted but did not measure {} with no usable time, or of streams "
                              "past the first {}.",
                              formatCount(leftOut, "frame"), formatCount(mostStreams))));
    }
    for (auto& [name, frames] : streams) {
        addFrames(data, name, std::move(frames), options);
    }
    std::ranges::stable_sort(data.run.measurements, std::greater(),
                             [](const Measurement& each) { return each.summary.frames; });
    return data;
}

} // namespace takt
