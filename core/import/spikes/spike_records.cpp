#include "core/import/spikes/spike_records.h"

#include "capture/decode/link_layer.h"
#include "capture/files/pcap_writer.h"
#include "capture/protocols/protocol.h"
#include "core/import/recording.h"
#include "core/measure/causes/blame.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <QByteArray>
#include <fmt/format.h>
#include <wire/record.h>

#include <charconv>

namespace takt {
namespace {

void requireOfSpike(bool condition) {
    if (!condition) {
        throw BrokenFile("is damaged (a record of a late cycle is not valid)");
    }
}

/// Small enough for sums of a few.
Nanos spikeTimeIn(std::string_view text) {
    const std::optional<Nanos> time = wholeNumber(text);
    requireOfSpike(time >= 0 && time < Nanos{1} << 62);
    return time.value_or(0);
}

std::string_view spikeFact(const KeyValues& said, const std::string& key) {
    const auto found = said.find(key);
    return found != said.end() ? found->second : std::string_view();
}

std::vector<Nanos> cyclesOfFlow(const KeyValues& said, std::uint64_t flow) {
    std::vector<Nanos> cycles;
    if (const std::string_view list = spikeFact(said, fmt::format("cycles.{:x}", flow));
        !list.empty()) {
        std::ranges::transform(partsOf(list, ','), std::back_inserter(cycles), spikeTimeIn);
    }
    std::ranges::sort(cycles);
    return cycles;
}

} // namespace

std::optional<Spike> SpikeRecords::take(std::uint32_t type, Bytes body) {
    const auto word = [&](std::size_t at) { return loadLittle<std::uint32_t>(body, at); };
    if (constexpr std::size_t head = 8; type == TAKT_RECORD_TRACE_PAGE) {
        requireOfSpike(body.size() >= head);
        pages_.push_back({static_cast<int>(word(0) & 0xFFFF), word(4) != 0,
                          std::vector(body.begin() + head, body.end())});
    } else if (constexpr std::size_t frameHead = 24; type == TAKT_RECORD_KEPT_FRAME) {
        requireOfSpike(body.size() >= frameHead);
        frames_.push_back({std::max<Nanos>(usableTime(loadLittle<std::uint64_t>(body, 0)), 0),
                           loadLittle<std::uint64_t>(body, 8), word(16), word(20) != 0,
                           std::vector(body.begin() + frameHead, body.end())});
    } else if (type == TAKT_RECORD_SPIKE) {
        Spike spike = spikeOf(parseKeyValues(std::string(body.begin(), body.end())));
        pages_.clear();
        frames_.clear();
        return spike;
    }
    return std::nullopt;
}

Spike SpikeRecords::spikeOf(const KeyValues& said) {
    const auto time = [&](const char* key) { return spikeTimeIn(spikeFact(said, key)); };
    Spike spike{.late = time("done") - time("due"), .blame = {.lack = Blame::Lack::tracing}};
    requireOfSpike(spike.late > 0);
    const Nanos lead = wholeNumber(spikeFact(said, "lead")).value_or(0);
    const auto trace = layout_ ? std::optional(readTrace(*layout_, pages_, lead)) : std::nullopt;
    if (said.contains("flow")) {
        observe(spike, said, trace);
    } else if (spike.frame = time("frame"); trace) {
        explain(spike, *trace,
                LateWork{static_cast<int>(time("thread") & INT32_MAX), time("due"),
                         said.contains("sent") ? std::optional(time("sent")) : std::nullopt,
                         time("done")});
    }
    return spike;
}

void SpikeRecords::observe(Spike& spike, const KeyValues& said,
                           const std::optional<KernelTrace>& trace) {
    const std::string_view flow = spikeFact(said, "flow");
    std::from_chars(flow.data(), flow.data() + flow.size(), spike.stream, 16);
    requireOfSpike(watched.contains(spike.stream));
    const Watched& own = watched.at(spike.stream);
    LateFrame late{interface_, own.outbound, own.period, cyclesOfFlow(said, spike.stream)};
    requireOfSpike(late.cycles.size() >= 2);
    for (const auto& [other, each] : watched) {
        if (each.outbound && each.period == own.period && late.requests.empty()) {
            late.requests = cyclesOfFlow(said, other);
        }
    }
    spike.observed = {own.name, late.cycles.back(), own.period, own.outbound};
    std::ranges::stable_sort(frames_, {}, &WholeFrame::time);
    for (const WholeFrame& frame : frames_) {
        spike.frames.push_back({frame.time - late.cycles.back() + spike.late, frame.length,
                                frame.outbound, watched.contains(frame.flow)});
        spike.payloads.push_back(fmt::format("{:02x}", fmt::join(frame.bytes, "")));
    }
    if (trace) {
        explain(spike, *trace, late);
    }
    if (!own.outbound) {
        followProtocol(spike, late.cycles[late.cycles.size() - 2]);
    }
}

/// A reply that follows a missing one is not late at all.
void SpikeRecords::followProtocol(Spike& spike, Nanos previous) const {
    using Tagged = std::pair<std::uint64_t, std::int64_t>;
    constexpr std::size_t shortestFrame = 14;
    std::vector<Tagged> requests;
    std::vector<Tagged> replies;
    std::optional<Tagged> own;
    for (const WholeFrame& frame : frames_) {
        Reading reading;
        if (frame.time <= previous || frame.bytes.size() < shortestFrame ||
            readProtocol(dissect({.linkType = ethernetLink,
                                  .bytes = frame.bytes,
                                  .wireLength = std::max(frame.length, static_cast<std::uint32_t>(
                                                                           frame.bytes.size()))}),
                         reading, false) == nullptr ||
            reading.role == Reading::Role::none) {
            continue;
        }
        if (!frame.outbound) {
            replies.emplace_back(reading.conversation, reading.tag);
            own = !own && frame.flow == spike.stream ? replies.back() : own;
        } else if (!own) {
            requests.emplace_back(reading.conversation, reading.tag);
        }
    }
    const auto asked = std::ranges::find(requests, own);
    spike.observed.value().isReply = asked != requests.end();
    if (asked != requests.end() && std::any_of(requests.begin(), asked, [&](const Tagged& each) {
            return each.first == asked->first && std::ranges::count(replies, each) == 0;
        })) {
        spike.blame = {.cause = Cause::unanswered};
    }
}

std::string pcapOf(const Spike& spike) {
    PcapWriter writer;
    const Nanos due = spike.observed.value().at - spike.late;
    for (std::size_t index = 0; index < std::min(spike.frames.size(), spike.payloads.size());
         ++index) {
        const QByteArray bytes =
            QByteArray::fromHex(QByteArray::fromStdString(spike.payloads[index]));
        writer.add({.time = due + spike.frames[index].time,
                    .bytes = {reinterpret_cast<const std::uint8_t*>(bytes.data()),
                              static_cast<std::size_t>(bytes.size())},
                    .wireLength = static_cast<std::uint32_t>(spike.frames[index].length)});
    }
    return writer.bytes();
}

} // namespace takt
