#include "capture/streams/stream_collector.h"

#include "capture/decode/frame_reader.h"
#include "capture/protocols/services.h"
#include "capture/streams/drafts.h"
#include "capture/streams/polling.h"
#include "capture/streams/stream_counter.h"
#include "capture/streams/stream_names.h"
#include "core/model/text.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <utility>

namespace takt {
namespace {

/// A guess is no part of a flow's key.
const Protocol* ifCertain(const Protocol* protocol) {
    return protocol != nullptr && !protocol->isGuess ? protocol : nullptr;
}

/// Empty where the capture has no such address.
std::optional<std::uint64_t> numberOf(const Addresses::Mac& mac) {
    const std::uint64_t number =
        std::uint64_t{loadBig<std::uint16_t>(mac, 0)} << 32 | loadBig<std::uint32_t>(mac, 2);
    return number != 0 ? std::optional(number) : std::nullopt;
}

void explainCounters(std::span<const Stream> streams, bool counterGiven, Notices& notices) {
    if (counterGiven && std::ranges::none_of(streams, [](const Stream& each) {
            return each.key.protocol == &userProtocol && each.counter;
        })) {
        notices.push_back(note("counter_unused",
                               "The counter given advances steadily in no stream, so it was not "
                               "used. Check its offset, size and order."));
    }
    if (std::ranges::any_of(streams, [](const Stream& each) {
            return each.key.protocol == &profinetProtocol && each.role == Role::cyclic &&
                   each.track->extent(flow_rows::sequenceColumn).empty();
        })) {
        notices.push_back(note("sliced_counter",
                               "PROFINET's cycle counter is at the end of a frame, which the "
                               "capture cut off, so loss is not counted. Capture whole frames."));
    }
}

} // namespace

static_assert(std::has_unique_object_representations_v<FlowKey>,
              "keys are hashed and compared as bytes, so they must have no padding");

FlowKey flowKeyOf(const Frame& frame, const Packet& packet) {
    return {.addresses = packet.addresses,
            .port = frame.port,
            .tapPort = frame.tapPort,
            .direction = frame.direction,
            .tapTimestamped = isHardware(frame.timestamp)};
}

void describeEnds(const FlowKey& key, StreamInfo& info) {
    info.source = numberOf(key.addresses.sourceMac);
    info.destination = numberOf(key.addresses.destinationMac);
    if (key.direction != Direction::unknown) {
        info.outbound = key.direction == Direction::out;
    }
}

TrackInfo describeStream(const Stream& stream, const Port& port, const CaptureSpan& span,
                         std::string name) {
    TrackInfo info{.name = std::move(name),
                   .clock = "capture",
                   .columns = {std::string(columns::time)},
                   .counter = stream.counter,
                   .stream = StreamInfo{.interface = stream.key.interface(port.number),
                                        .tick = port.tick,
                                        .tapTimestamped = stream.key.tapTimestamped,
                                        .neverPeriodic = stream.key.addresses.depth ==
                                                         Addresses::Depth::laterFragment,
                                        .copies = stream.copies,
                                        .role = stream.role,
                                        .marksCycle = stream.marksCycle,
                                        .framePerCycle = stream.framePerCycle,
                                        .declaredPeriodNs = stream.declaredPeriodNs,
                                        .sorted = stream.sorted,
                                        .linkRate = port.rate,
                                        .preempted = stream.preempted}};
    describeEnds(stream.key, *info.stream);
    span.describe(*info.stream);
    if (stream.key.protocol != nullptr) {
        info.stream->protocol = stream.key.protocol->name;
        info.stream->identity = stream.key.identity;
        info.stream->neverPeriodic |= stream.key.protocol->eventDriven;
    }
    if (stream.counter) {
        info.columns.emplace_back(columns::sequence);
        if (stream.key.protocol != nullptr &&
            stream.key.protocol->extra == Protocol::Extra::intended &&
            !stream.track->extent(flow_rows::extraColumn).empty()) {
            info.columns.emplace_back(columns::intended);
        }
    }
    for (const auto& [key, column] : {std::pair(columns::packet, flow_rows::packetColumn),
                                      {columns::length, flow_rows::lengthColumn},
                                      {columns::priority, flow_rows::priorityColumn}}) {
        if (stream.track && !stream.track->extent(column).empty()) {
            info.columns.emplace_back(key);
        }
    }
    return info;
}

std::size_t StreamCollector::HashKey::operator()(const FlowKey& key) const {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&key), sizeof key});
}

bool StreamCollector::SameKey::operator()(const FlowKey& a, const FlowKey& b) const {
    return std::memcmp(&a, &b, sizeof a) == 0;
}

[[gnu::noinline]] void StreamCollector::add(const Frame& ethernetFrame) {
    const Packet packet = dissect(ethernetFrame);
    FlowKey key = flowKeyOf(ethernetFrame, packet);
    Reading reading;
    const Protocol* protocol = &userProtocol;
    if (const auto value = counter_ ? counter_->valueIn(packet) : std::nullopt) {
        reading.sequence = *value;
    } else {
        protocol = readProtocol(packet, reading);
    }
    key.protocol = ifCertain(protocol);
    Follower* const follower = followerOf(key.protocol);
    if (follower != nullptr) {
        follower->correct(packet, reading);
    }
    offerIfFragment(packet);
    // One number stands for the whole frame, so its first message speaks for the others.
    std::optional<bool> isSecond;
    for (Frame counted = ethernetFrame;; protocol->readNext(packet, reading)) {
        key.identity = key.protocol != nullptr ? reading.identity : 0;
        if (Known* known = follow(key, ethernetFrame, packet, reading)) {
            Flow& flow = known->flow;
            if (packet.redundancy != Redundancy::none) {
                isSecond =
                    isSecond ? isSecond : copies_.isSecond(packet, ethernetFrame.time, &flow);
                flow.countCopy(protocol, reading, *isSecond);
            }
            if (ethernetFrame.preempted) {
                flow.notePreemption();
            }
            if (isSecond != true) {
                flow.add(counted, priorityOf(counted.bytes), protocol, reading);
                tell(*known, {counted, packet, reading, known->number});
                counted.wireLength = 0;
            }
        }
        if (protocol == nullptr || reading.nextAt == 0) {
            return;
        }
    }
}

/// Finds a message's flow, and remembers that it came after the last one's.
StreamCollector::Known* StreamCollector::follow(const FlowKey& key, const Frame& frame,
                                                const Packet& packet, const Reading& reading) {
    Known* known = flowFor(key, packet, reading);
    if (known == nullptr) {
        if (framesLeftOut_++ == 0) {
            std::tie(firstLeftOut_.time, firstLeftOut_.packet) = std::tie(frame.time, frame.packet);
        }
        return nullptr;
    }
    // Making a pattern pays only where the order repeats, and frames hold one message.
    if (last_ != nullptr && std::exchange(last_->successor, known) == known && !counter_) {
        const bool isFragment =
            packet.moreFragments || packet.addresses.depth == Addresses::Depth::laterFragment;
        known->pattern =
            reading.nextAt == 0 && !isFragment ? HeaderPattern::of(frame, packet) : std::nullopt;
    }
    return last_ = known;
}

[[gnu::flatten]] void StreamCollector::add(std::span<const Frame> ethernetFrames) {
    constexpr std::size_t mostFlowsInCache = 512;
    const bool looksAhead = index_.size() > mostFlowsInCache;
    for (const Frame& frame : ethernetFrames) {
        if (looksAhead) [[unlikely]] {
            prefetchLaterFlows();
        }
        if (!addAsForeseen(frame)) {
            add(frame);
        }
    }
}

/// The rows of the flow after the next, and the flow after that itself.
void StreamCollector::prefetchLaterFlows() const {
    constexpr std::size_t lineBytes = 64;
    const Known* next = last_ != nullptr ? last_->successor : nullptr;
    const Known* later = next != nullptr ? next->successor : nullptr;
    if (later == nullptr || later->successor == nullptr) {
        return;
    }
    later->flow.prefetch();
    for (std::size_t at = 0; at < sizeof(Known); at += lineBytes) {
        __builtin_prefetch(reinterpret_cast<const char*>(later->successor) + at);
    }
}

inline bool StreamCollector::addAsForeseen(const Frame& frame) {
    Known* known = last_ != nullptr ? last_->successor : nullptr;
    const Packet* packet =
        known != nullptr && known->pattern ? known->pattern->dissect(frame) : nullptr;
    if (packet == nullptr) {
        return false;
    }
    Reading reading;
    const Protocol* protocol = readProtocol(*packet, reading, known->flow.wantsGuess());
    const Protocol* certain = ifCertain(protocol);
    const FlowKey& key = known->flow.key();
    if (key.protocol != certain || reading.nextAt != 0 ||
        (certain != nullptr && key.identity != reading.identity)) {
        return false;
    }
    known->flow.add(frame, known->pattern->priority(), protocol, reading);
    if (known->follower != nullptr) [[unlikely]] {
        tell(*known, {frame, *packet, reading, known->number});
    }
    last_ = known;
    return true;
}

StreamCollector::Known* StreamCollector::flowFor(const FlowKey& key, const Packet& packet,
                                                 const Reading& reading) {
    if (last_ != nullptr && last_->successor != nullptr &&
        SameKey()(last_->successor->flow.key(), key)) {
        return last_->successor;
    }
    if (const auto found = index_.find(key); found != index_.end()) {
        return found->second;
    }
    if (flows_.size() >= maxFlows + (key.protocol != nullptr ? spareFlowsOfProtocols : 0)) {
        return nullptr;
    }
    const Protocol* protocol = key.protocol;
    const auto modulus = protocol == &userProtocol ? counter_->modulus()
                         : protocol != nullptr     ? protocol->modulus
                                                   : std::nullopt;
    const Description description = protocol != nullptr ? protocol->describe(packet, reading)
                                                        : describeByAddresses(key.addresses);
    Known* known = &flows_.emplace_back(key, description, modulus);
    known->follower = followerOf(protocol);
    known->number = flows_.size() - 1;
    if (drafts_ != nullptr) {
        const auto draft = std::make_shared<GrowingTrack>(draftInfo(key, description, modulus));
        known->flow.draftInto(draft);
        drafts_->push_back(draft);
    }
    index_.emplace(key, known);
    return known;
}

Follower* StreamCollector::followerOf(const Protocol* protocol) {
    if (protocol == nullptr || protocol->follow == nullptr) {
        return nullptr;
    }
    std::unique_ptr<Follower>& follower = followers_[protocol->id];
    if (!follower) {
        follower = protocol->follow();
    }
    return follower.get();
}

void StreamCollector::offerIfFragment(const Packet& packet) {
    if (packet.addresses.depth == Addresses::Depth::laterFragment) {
        for (const auto& [id, each] : followers_) {
            each->addFragment(packet);
        }
    }
}

void StreamCollector::tell(const Known& known, const SeenMessage& message) {
    const Protocol* protocol = known.flow.key().protocol;
    if (known.follower == nullptr || protocol == nullptr) {
        return;
    }
    constexpr std::size_t fcsBytes = 4;
    if (!message.packet.isWhole() &&
        message.frame.bytes.size() + fcsBytes < message.frame.wireLength) {
        sliced_.insert(protocol->name);
    }
    known.follower->add(message, findings_);
}

void StreamCollector::finishFollowers(std::span<const std::size_t> tracksOfFlows) {
    for (const auto& [id, follower] : followers_) {
        follower->finish(findings_);
    }
    findings_.reports.rewrite([&](Reported& each) {
        each.track = static_cast<std::int64_t>(tracksOfFlows[static_cast<std::size_t>(each.track)]);
    });
    findings_.ptp.rewrite([&](PtpMessage& each) { each.track = tracksOfFlows[each.track]; });
    for (DerivedSamples& each : findings_.samples) {
        std::optional<std::size_t>& stream = each.track->describe().derived->stream;
        stream = tracksOfFlows[*stream];
    }
}

void StreamCollector::updateDrafts(const CaptureSpan& span) {
    for (const Known& known : flows_) {
        if (const auto& draft = known.flow.draft()) {
            span.describe(*draft->describe().stream);
        }
    }
}

void StreamCollector::explainLeftOut(Notices& notices) const {
    if (framesLeftOut_ > 0) {
        notices.push_back(doubt(
            "too_many_streams",
            fmt::format(
                "Left out {} of streams that began after the first {}. Use a filter to reach them.",
                formatCount(framesLeftOut_, "frame"), formatCount(maxFlows))));
    }
}

Tracks StreamCollector::finish(const std::vector<Port>& ports, const CaptureSpan& span,
                               Notices& notices, const Progress& progress) {
    std::vector<Stream> streams;
    streams.reserve(flows_.size());
    std::int64_t outOfOrder = 0;
    // Past the last stream for a flow that is left out.
    std::vector<std::size_t> tracksOfFlows;
    for (Known& known : flows_) {
        Flow& flow = known.flow;
        progress.throwIfCancelled();
        outOfOrder += flow.outOfOrder();
        tracksOfFlows.push_back(streams.size());
        for (Stream& stream : flow.finish(progress)) {
            if (streams.size() <
                maxFlows + (flow.key().protocol != nullptr ? spareFlowsOfProtocols : 0)) {
                streams.push_back(std::move(stream));
            } else {
                framesLeftOut_ += stream.track->rowCount();
            }
        }
    }
    if (outOfOrder > 0) {
        notices.push_back(
            note("sorted", fmt::format("Sorted {} into time order. If the capture's clock stepped "
                                       "back, the statistics are wrong.",
                                       formatCount(outOfOrder, "record"))));
    }
    explainLeftOut(notices);

    dropSharedCounters(streams);
    explainCounters(streams, counter_.has_value(), notices);
    finishFollowers(tracksOfFlows);
    if (firstLeftOut_.time != missing) {
        findings_.reports.add(firstLeftOut_);
    }
    if (!sliced_.empty()) {
        notices.push_back(note(
            notice_codes::slicedProtocol,
            fmt::format("The capture cut off frames of {}. What they say past the cut is not read, "
                        "so trouble, names or whole streams may be missing. Capture whole frames.",
                        fmt::join(sliced_, " and "))));
    }

    std::vector<std::string> names = nameStreams(streams, ports);
    for (std::size_t index = 0; index < streams.size(); ++index) {
        const FlowKey& key = streams[index].key;
        const Follower* const follower = followerOf(key.protocol);
        const std::string own = follower != nullptr ? follower->nameOf(key.identity) : "";
        names[index].insert(0, own.empty() ? "" : own + ": ");
    }
    pairWithRequests(streams, names, findings_, notices);
    Tracks tracks;
    for (std::size_t index = 0; index < streams.size(); ++index) {
        const Stream& stream = streams[index];
        stream.track->narrowTo(
            describeStream(stream, ports[stream.key.port], span, std::move(names[index])));
        tracks.push_back(stream.track);
    }
    return tracks;
}

} // namespace takt
