#include "core/import/spikes/trace_layout.h"

#include "core/import/scanning.h"
#include "core/model/text.h"

#include <algorithm>
#include <charconv>

namespace takt {
namespace {

/// "field:__data_loc char[] name; offset:20; size:4; signed:0;"
void addField(TraceLayout::Format& format, std::string_view line) {
    constexpr std::int64_t largestEvent = 1 << 20;
    std::string_view declared = line.substr(0, line.find(';'));
    declared = declared.substr(declared.rfind(' ') + 1);
    const auto offset = numberAfter(line, "offset:");
    const auto size = numberAfter(line, "size:");
    if (offset >= 0 && offset < largestEvent && size >= 0 && size < largestEvent) {
        format.fields[std::string(declared.substr(0, declared.find('[')))] = {
            static_cast<std::size_t>(*offset), static_cast<std::size_t>(*size),
            line.find("__data_loc") != std::string_view::npos};
    }
}

} // namespace

std::int64_t TraceLayout::Format::number(Bytes event, std::string_view field) const {
    const auto found = fields.find(field);
    if (found == fields.end() || found->second.offset + found->second.size > event.size()) {
        return 0;
    }
    std::uint64_t value = 0;
    for (std::size_t at = std::min(found->second.size, sizeof value); at-- > 0;) {
        value = value << 8 | event[found->second.offset + at];
    }
    return static_cast<std::int64_t>(value);
}

std::string TraceLayout::Format::text(Bytes event, std::string_view field) const {
    const auto found = fields.find(field);
    if (found == fields.end()) {
        return {};
    }
    Field place = found->second;
    if (place.isElsewhere) {
        const auto both = static_cast<std::uint32_t>(number(event, field));
        place = {both & 0xFFFF, both >> 16};
    }
    if (place.offset + place.size > event.size()) {
        return {};
    }
    const Bytes bytes = event.subspan(place.offset, place.size);
    return singleLine(std::string(bytes.begin(), std::ranges::find(bytes, 0)));
}

TraceLayout::TraceLayout(std::string_view formats, std::string_view symbols) {
    Format* format = &page_;
    std::string name;
    for (const std::string_view line : partsOf(formats, '\n')) {
        if (line.starts_with("name: ")) {
            name = line.substr(line.find(' ') + 1);
        } else if (line.starts_with("ID: ")) {
            format = &(events_[numberAfter(line, "ID:").value_or(0)] = {name});
        } else if (line.starts_with("field:")) {
            addField(*format, line);
        }
    }
    for (const std::string_view line : partsOf(symbols, '\n')) {
        std::uint64_t address = 0;
        const char* end = std::from_chars(line.data(), line.data() + line.size(), address, 16).ptr;
        const std::string_view rest(end, line.data() + line.size());
        // With kptr_restrict, every address is zero.
        if (constexpr std::size_t nameAt = 3; address != 0 && rest.size() > nameAt) {
            const std::string_view function = rest.substr(nameAt);
            symbols_.emplace_back(address,
                                  singleLine(function.substr(0, function.find_first_of("\t."))));
        }
    }
    std::ranges::sort(symbols_);
}

const TraceLayout::Format* TraceLayout::event(std::int64_t id) const {
    const auto found = events_.find(id);
    return found != events_.end() ? &found->second : nullptr;
}

std::string TraceLayout::functionAt(std::uint64_t address) const {
    constexpr std::uint64_t longestFunction = 1 << 17;
    const auto next =
        std::ranges::upper_bound(symbols_, address, {}, &decltype(symbols_)::value_type::first);
    return next != symbols_.begin() && address - next[-1].first < longestFunction ? next[-1].second
                                                                                  : "";
}

} // namespace takt
