#include "capture/streams/drafts.h"

#include "capture/protocols/user_counter.h"
#include "capture/streams/stream_collector.h"
#include "capture/streams/stream_counter.h"
#include "capture/streams/stream_names.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

/// A draft names only a certain protocol. Its guesses are in its rows, by id.
const Protocol* certainProtocolNamed(const std::string& name) {
    for (const Protocol* protocol : protocols()) {
        if (!protocol->isGuess && protocol->name == name) {
            return protocol;
        }
    }
    return name == userProtocol.name ? &userProtocol : nullptr;
}

std::vector<Stream> streamsOf(const std::shared_ptr<const TrackReader>& draft,
                              const Progress& progress) {
    const StreamInfo& saved = *draft->info().stream;
    FlowKey key{.protocol = certainProtocolNamed(saved.protocol),
                .identity = saved.identity.value_or(0),
                .tapTimestamped = saved.tapTimestamped};
    // A draft has no IP address, so this alone tells its sender from another.
    for (std::size_t place = 0; place < key.addresses.sourceMac.size(); ++place) {
        key.addresses.sourceMac.at(place) =
            static_cast<std::uint8_t>(saved.source.value_or(0) >> (40 - 8 * place));
    }
    if (saved.neverPeriodic) {
        key.addresses.depth = Addresses::Depth::laterFragment;
    }
    Description description{
        .role = saved.role, .marksCycle = saved.marksCycle, .framePerCycle = saved.framePerCycle};
    // Drafts from before there were roles did not keep it.
    if (const std::int64_t step = draft->info().counter->step;
        saved.role && step > 0 && step < 256) {
        description.samplesPerFrame = step;
    }
    Flow flow(key, description, draft->info().counter->modulus);
    flow.takeUp(draft, progress);
    return flow.finish(progress);
}

CaptureSpan spanOf(const Tracks& drafts) {
    CaptureSpan span;
    for (const auto& draft : drafts) {
        const StreamInfo& saved = *draft->info().stream;
        if (saved.captureStart && saved.captureEnd) {
            (saved.tapTimestamped ? span.inFrames : span.ofRecords)
                .add({*saved.captureStart, *saved.captureEnd});
        }
    }
    return span;
}

} // namespace

TrackInfo draftInfo(const FlowKey& key, const Description& description,
                    std::optional<std::int64_t> modulus) {
    TrackInfo info{.name = fullName({description, key}),
                   .clock = "capture",
                   .columns = flow_rows::names(),
                   .counter = Counter{modulus, description.samplesPerFrame.value_or(1)},
                   .stream = StreamInfo{
                       .interface = key.interface(0),
                       .protocol = key.protocol != nullptr ? std::string(key.protocol->name) : "",
                       .identity = key.identity,
                       .tapTimestamped = key.tapTimestamped,
                       .neverPeriodic = key.addresses.depth == Addresses::Depth::laterFragment,
                       .role = description.role,
                       .marksCycle = description.marksCycle,
                       .framePerCycle = description.framePerCycle}};
    describeEnds(key, *info.stream);
    return info;
}

bool isDraft(const TrackInfo& info) {
    return info.findColumn(flow_rows::names()[flow_rows::guessColumn]) && info.counter &&
           info.stream;
}

Tracks streamsOfDrafts(const Tracks& drafts, const Progress& progress) {
    std::vector<Stream> streams;
    std::vector<const TrackInfo*> origins;
    CaptureSpan span = spanOf(drafts);
    for (const auto& draft : drafts) {
        for (Stream& stream : streamsOf(draft, progress)) {
            (stream.key.tapTimestamped ? span.inFrames : span.ofRecords)
                .add(stream.track->extent(flow_rows::timeColumn));
            streams.push_back(std::move(stream));
            origins.push_back(&draft->info());
        }
    }
    dropSharedCounters(streams);

    Tracks tracks;
    std::map<std::string, int> namesakes;
    for (std::size_t index = 0; index < streams.size(); ++index) {
        const Stream& stream = streams[index];
        const TrackInfo& origin = *origins[index];
        std::string name = origin.name + (stream.identity.empty() ? "" : ", " + stream.identity);
        if (const int count = ++namesakes[name]; count > 1) {
            name += fmt::format(" #{}", count);
        }
        TrackInfo info = describeStream(stream, {origin.stream->interface}, span, name);
        info.stream->source = origin.stream->source;
        info.stream->destination = origin.stream->destination;
        info.stream->outbound = origin.stream->outbound;
        stream.track->narrowTo(std::move(info));
        tracks.push_back(stream.track);
    }
    return tracks;
}

} // namespace takt
