#include "capture/stream_collector.h"

#include "capture/drafts.h"
#include "capture/frame_reader.h"
#include "capture/stream_names.h"
#include "core/model/text.h"

#include <fmt/core.h>
#include <utility>

namespace takt {
namespace {

/// A guess is no part of a flow's key.
const Protocol* certainProtocol(std::optional<std::size_t> index) {
    return index && !protocols()[*index]->isGuess ? protocols()[*index] : nullptr;
}

} // namespace

static_assert(std::has_unique_object_representations_v<FlowKey>,
              "keys are hashed and compared as bytes, so they must have no padding");

TrackInfo describeStream(const Stream& stream, const Port& port, std::string name) {
    TrackInfo info{.name = std::move(name),
                   .clock = "capture",
                   .columns = {std::string(columns::time)},
                   .counter = stream.counter,
                   .stream = StreamInfo{.interface = stream.key.interface(port.number),
                                        .tick = port.tick,
                                        .tapStamped = stream.key.tapStamped,
                                        .neverPeriodic = stream.key.addresses.depth ==
                                                         Addresses::Depth::laterFragment,
                                        .copies = stream.copies}};
    if (stream.key.protocol != nullptr) {
        info.stream->protocol = stream.key.protocol->name;
        info.stream->identity = stream.key.identity;
        info.stream->neverPeriodic |= stream.key.protocol->eventDriven;
    }
    if (stream.counter) {
        info.columns.emplace_back(columns::sequence);
        const MemoryTrack& track = *stream.track;
        if (!track.extent(track.info().columnIndex(columns::intended)).empty()) {
            info.columns.emplace_back(columns::intended);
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

void StreamCollector::add(const Frame& ethernetFrame) {
    const Packet packet = dissect(ethernetFrame);
    FlowKey key{.addresses = packet.addresses,
                .port = ethernetFrame.port,
                .tapPort = ethernetFrame.tapPort,
                .direction = ethernetFrame.direction,
                .tapStamped = isHardware(ethernetFrame.stamp)};
    Reading reading;
    std::optional<std::size_t> protocolIndex;
    if (const auto value = counter_ ? counter_->valueIn(packet) : std::nullopt) {
        key.protocol = &userProtocol;
        reading.sequence = *value;
    } else {
        protocolIndex = readProtocol(packet, reading);
        key.protocol = certainProtocol(protocolIndex);
        key.identity = key.protocol != nullptr ? reading.identity : 0;
    }
    Known* known = flowFor(key, packet, reading);
    if (known == nullptr) {
        ++framesLeftOut_;
        return;
    }
    if (last_ != nullptr) {
        // Making a pattern pays only where the order repeats.
        if (std::exchange(last_->successor, known) == known && !counter_) {
            known->pattern = HeaderPattern::of(ethernetFrame, packet);
        }
    }
    last_ = known;
    Flow* flow = &known->flow;
    if (packet.redundancy != Redundancy::none) {
        const bool isSecond = copies_.isSecond(packet, ethernetFrame.time, flow);
        flow->countCopy(protocolIndex, reading, isSecond);
        if (isSecond) {
            return;
        }
    }
    flow->add(ethernetFrame.time, protocolIndex, reading);
}

void StreamCollector::add(std::span<const Frame> ethernetFrames) {
    for (const Frame& frame : ethernetFrames) {
        if (!addAsForeseen(frame)) {
            add(frame);
        }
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
    const std::optional<std::size_t> index = readProtocol(*packet, reading);
    const Protocol* certain = certainProtocol(index);
    const FlowKey& key = known->flow.key();
    if (key.protocol != certain || (certain != nullptr && key.identity != reading.identity) ||
        key.port != frame.port || key.tapPort != frame.tapPort ||
        key.direction != frame.direction || key.tapStamped != isHardware(frame.stamp)) {
        return false;
    }
    known->flow.add(frame.time, index, reading);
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
    if (flows_.size() >= maxFlows) {
        return nullptr;
    }
    const Protocol* protocol = key.protocol;
    const auto modulus = protocol == &userProtocol ? counter_->modulus()
                         : protocol != nullptr     ? protocol->modulus
                                                   : std::nullopt;
    const std::string identity = protocol != nullptr ? protocol->describe(packet, reading) : "";
    Known* known = &flows_.emplace_back(key, identity, modulus);
    if (drafts_ != nullptr) {
        const auto draft = std::make_shared<GrowingTrack>(draftInfo(key, identity, modulus));
        known->flow.draftInto(draft);
        drafts_->push_back(draft);
    }
    index_.emplace(key, known);
    return known;
}

Tracks StreamCollector::finish(const std::vector<Port>& ports, Notices& notices,
                               const Progress& progress) {
    std::vector<Stream> streams;
    std::int64_t outOfOrder = 0;
    for (Known& known : flows_) {
        Flow& flow = known.flow;
        progress.throwIfCancelled();
        outOfOrder += flow.outOfOrder();
        for (Stream& stream : flow.finish()) {
            if (streams.size() < maxFlows) {
                streams.push_back(std::move(stream));
            } else {
                framesLeftOut_ += stream.track->rowCount();
            }
        }
    }
    if (outOfOrder > 0) {
        notices.push_back(
            note("sorted", fmt::format("Sorted {} into time order. If the capture's clock stepped "
                                       "back, the figures are wrong.",
                                       formatCount(outOfOrder, "record"))));
    }
    if (framesLeftOut_ > 0) {
        notices.push_back(doubt(
            "too_many_streams",
            fmt::format(
                "Left out {} of streams that began after the first {}. Use a filter to reach them.",
                formatCount(framesLeftOut_, "frame"), formatCount(maxFlows))));
    }

    if (counter_ && std::ranges::none_of(streams, [](const Stream& each) {
            return each.key.protocol == &userProtocol && each.counter;
        })) {
        notices.push_back(note("counter_unused",
                               "The counter given advances steadily in no stream, so it was not "
                               "used. Check its offset, size and order."));
    }

    std::vector<std::string> names = nameStreams(streams, ports);
    Tracks tracks;
    for (std::size_t index = 0; index < streams.size(); ++index) {
        const Stream& stream = streams[index];
        stream.track->narrowTo(
            describeStream(stream, ports[stream.key.port], std::move(names[index])));
        tracks.push_back(stream.track);
    }
    return tracks;
}

} // namespace takt
