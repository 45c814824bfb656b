#include "core/import/received_frames.h"

#include "capture/decode/link_layer.h"
#include "capture/protocols/protocol.h"

namespace takt {

std::shared_ptr<GrowingTrack> ReceivedFrames::trackOf(std::uint64_t stream, int interface) {
    std::shared_ptr<GrowingTrack>& track = index_[{stream, interface}];
    if (!track) {
        track = tracks_.emplace_back(std::make_shared<GrowingTrack>(
            TrackInfo{.name = probeProtocol.describe({}, {stream}).identity,
                      .clock = clock_,
                      .columns = {std::string(columns::time), std::string(columns::sequence),
                                  std::string(columns::intended)},
                      .counter = Counter{},
                      .stream = StreamInfo{.interface = interface,
                                           .protocol = std::string(probeProtocolName),
                                           .identity = stream,
                                           .role = Role::cyclic,
                                           .framePerCycle = true}}));
    }
    return track;
}

void ReceivedFrames::add(std::uint64_t stream, int interface, Nanos time, std::int64_t sequence,
                         Nanos intended) {
    if (tracks_.size() < mostTracks || index_.contains({stream, interface})) {
        trackOf(stream, interface)->append({usableTime(time), sequence, usableTime(intended)});
    }
}

void ReceivedFrames::add(Frame& frame) {
    Reading reading;
    if (unwrapEthernet(frame) && probeProtocol.read(dissect(frame), reading)) {
        add(reading.identity, std::max(frame.tapPort - 1, 0), frame.time, reading.sequence,
            reading.extra);
    }
}

} // namespace takt
