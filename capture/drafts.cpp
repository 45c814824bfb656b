#include "capture/drafts.h"

#include "capture/protocols/user_counter.h"
#include "capture/stream_collector.h"
#include "capture/stream_names.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

const Protocol* protocolNamed(const std::string& name) {
    const auto found = std::ranges::find(protocols(), name, &Protocol::name);
    if (found != protocols().end()) {
        return *found;
    }
    return name == userProtocol.name ? &userProtocol : nullptr;
}

std::string joined(const std::string& name, const std::string& identity) {
    return identity.empty() ? name : name + ", " + identity;
}

} // namespace

TrackInfo draftInfo(const FlowKey& key, const std::string& identity,
                    std::optional<std::int64_t> modulus) {
    return {.name = joined(streamName(key.addresses), identity),
            .clock = "capture",
            .columns = Flow::columnNames(),
            .counter = Counter{modulus},
            .stream = StreamInfo{
                .interface = key.interface(0),
                .protocol = key.protocol != nullptr ? std::string(key.protocol->name) : "",
                .identity = key.identity,
                .tapStamped = key.tapStamped,
                .neverPeriodic = key.addresses.depth == Addresses::Depth::laterFragment}};
}

bool isDraft(const TrackInfo& info) {
    return info.columns == Flow::columnNames() && info.counter && info.stream;
}

Tracks streamsOfDrafts(const Tracks& drafts) {
    Tracks tracks;
    std::map<std::string, int> namesakes;
    for (const auto& draft : drafts) {
        const TrackInfo& info = draft->info();
        FlowKey key{.protocol = protocolNamed(info.stream->protocol),
                    .identity = info.stream->identity.value_or(0),
                    .tapStamped = info.stream->tapStamped};
        if (info.stream->neverPeriodic) {
            key.addresses.depth = Addresses::Depth::laterFragment;
        }
        Flow flow(key, {}, info.counter->modulus);
        flow.takeUp(*draft);
        for (const Stream& stream : flow.finish()) {
            std::string name = joined(info.name, stream.identity);
            if (const int count = ++namesakes[name]; count > 1) {
                name += fmt::format(" #{}", count);
            }
            stream.track->narrowTo(describeStream(stream, {info.stream->interface}, name));
            tracks.push_back(stream.track);
        }
    }
    return tracks;
}

} // namespace takt
