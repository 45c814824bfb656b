#include "core/import/csv/cell_reader.h"
#include "core/import/csv/cells.h"
#include "core/import/csv/decimal_mark.h"
#include "core/import/results/formats.h"
#include "core/model/spill/spill_sort.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <utility>

namespace takt {
namespace {

constexpr std::size_t mostStreams = 10'000;
constexpr std::string_view referenceMark = "*REF*";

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

/// By Wireshark's name for the protocol.
std::optional<Role> roleOf(std::string_view protocol) {
    for (const std::string_view service :
         {"ARP",     "CDP",  "DHCP", "DNS",        "ICMP", "IGMP",   "LLDP",
          "LLMNR",   "MDNS", "MRP",  "NBNS",       "NTP",  "PN-DCP", "PN-MRP",
          "PN-PTCP", "PTP",  "RTCP", "SOME/IP-SD", "SSDP", "STP"}) {
        if (protocol.starts_with(service)) {
            return Role::service;
        }
    }
    return protocol.starts_with("iPerf") || protocol == "TCP" ? std::optional(Role::load)
                                                              : std::nullopt;
}

/// A tap's port or a capture's interface, and not a port of UDP or TCP.
bool isPortHeading(const std::string& heading) {
    const std::string lower = lowerCase(heading);
    const auto hasAny = [&](std::initializer_list<std::string_view> texts) {
        return std::ranges::any_of(texts, [&](std::string_view text) { return has(lower, text); });
    };
    return hasAny({"interface"}) ||
           (hasAny({"port"}) &&
            !hasAny({"src", "source", "dst", "dest", "udp", "tcp", "sport", "dport", "report",
                     "export", "transport", "support", "import"}));
}

/// The rows, which may have been sorted by any column.
class Frames {
public:
    /// A stream's name, and its port if the table has one.
    using Key = std::pair<std::string, std::string>;

    void add(const Key& stream, std::string_view protocol, std::optional<std::int64_t> number,
             std::optional<Nanos> time, bool isReference) {
        ++count_;
        if (!time || *time < 0 || (streams_.size() == mostStreams && !streams_.contains(stream))) {
            return;
        }
        numbered_ = numbered_ && number;
        span_.add({*time, *time});
        if (!streams_.contains(stream)) {
            roles_[stream] = roleOf(protocol);
        }
        all_.add({number.value_or(0), *time, &streams_[stream], isReference});
    }

    void addTo(RunData& data, const std::string& path, const ImportOptions& options) {
        if (numbered_) {
            sortBy(all_, &Frame::number);
        }
        refuseReferences(path);
        std::int64_t back = 0;
        std::int64_t backInStream = 0;
        Nanos last = 0;
        for (const Frame frame : all_) {
            back += frame.time < std::exchange(last, frame.time) ? 1 : 0;
            Stream& stream = *frame.stream;
            backInStream += !stream.empty() && frame.time < stream.back().time ? 1 : 0;
            stream.add({frame.time, missing});
        }
        if (10 * back > count_ && 10 * backInStream > count_) {
            throw InputError(fmt::format(
                "The times in {} do not rise. In Wireshark, sort by No. and choose View > Time "
                "Display Format > Seconds Since First Captured Packet, or give the capture itself.",
                path));
        }
        data.run.frames = count_;
        if (backInStream > 0) {
            data.run.notices.push_back(timesGoBack(backInStream));
        }
        if (const std::int64_t leftOut = count_ - std::ssize(all_); leftOut > 0) {
            data.run.notices.push_back(doubt(
                "untimed_frames",
                fmt::format("Counted but did not measure {} with no usable time, or of streams "
                            "past the first {}. Give the capture itself, or export fewer frames.",
                            formatCount(leftOut, "frame"), formatCount(mostStreams))));
        }
        std::map<std::string, int> ports;
        for (const auto& [key, frames] : streams_) {
            ++ports[key.first];
        }
        for (auto& [key, frames] : streams_) {
            const auto& [name, port] = key;
            addFrames(data, ports[name] > 1 ? fmt::format("{} on port {}", name, port) : name,
                      std::move(frames), options,
                      {.role = roles_.at(key), .captureStart = span_.min, .captureEnd = span_.max});
        }
    }

private:
    using Stream = SpillList<ToolResult::Row>;
    struct Frame {
        std::int64_t number;
        Nanos time;
        Stream* stream;
        bool isReference;
    };

    /// A reference has no time of its own in the file, and later times count from it. So it can
    /// only be the first frame, among times that are not of the calendar.
    void refuseReferences(const std::string& path) const {
        constexpr Nanos hour = 3600 * nanosPerSecond;
        SpillList<Frame>::Reader all(all_);
        for (std::size_t at = 0; at < all_.size(); ++at) {
            if (all[at].isReference && (at > 0 || (all_.size() > 1 && all[1].time > hour))) {
                throw InputError(fmt::format(
                    "{} has a time reference, {}, so the interval at that frame is not in the "
                    "file. In Wireshark, choose Edit > Unset All Time References and export again, "
                    "or give the capture itself.",
                    path, referenceMark));
            }
        }
    }

    std::map<Key, Stream> streams_;
    std::map<Key, std::optional<Role>> roles_;
    Extent span_;
    SpillList<Frame> all_;
    std::int64_t count_ = 0;
    bool numbered_ = true;
};

} // namespace

std::optional<RunData> readWiresharkCsv(const TextFile& file, const ImportOptions& options) {
    const std::string opening = lowerCase(file.head().substr(0, 4096));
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
    const auto portPlace = static_cast<std::size_t>(
        std::ranges::find_if(table.headings(), isPortHeading) - table.headings().begin());
    CellReader times(
        {places[0], table.headings()[places[0]], options.timeUnit.value_or(nanosPerSecond)},
        options.decimalMark ? *options.decimalMark
                            : decimalMarkOf(table, std::span(places).first(1)));
    Frames frames;
    std::int64_t remarks = 0;
    const auto take = [&](const CsvTable::Row& row) {
        const bool numbered = numberPlace < row.size() && table.holdsValues(numberPlace);
        if (numbered && !isValue(row[numberPlace])) {
            ++remarks;
            return;
        }
        const std::string_view info =
            infoPlace < row.size() ? std::string_view(row[infoPlace]) : "";
        const auto [from, to] = portsIn(info);
        const std::string name =
            fmt::format("{} {}{} > {}{}{}", row[places[3]], row[places[1]], from, row[places[2]],
                        to, kindIn(row[places[3]], info));
        const bool isReference = row[places[0]] == referenceMark;
        frames.add({name, portPlace < table.headings().size() ? row[portPlace] : ""},
                   row[places[3]], numbered ? wholeNumber(row[numberPlace]) : std::nullopt,
                   isReference ? 0 : times.read(row), isReference);
    };
    RunData data = resultsRun("Wireshark CSV", "unknown: the file does not say");
    table.forEachRow(take, data.run.notices);
    if (remarks > 0) {
        data.run.notices.push_back(
            note("rows_left_out",
                 fmt::format("Left out {} with no frame's number.", formatCount(remarks, "row"))));
    }
    frames.addTo(data, file.path(), options);
    return data;
}

} // namespace takt
