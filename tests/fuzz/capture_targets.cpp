#include "capture/live/pcap_stream.h"
#include "core/import/capture_import.h"
#include "core/import/delay.h"
#include "core/import/preview.h"
#include "core/import/received_frames.h"
#include "core/network/moments.h"
#include "core/network/places_in_cycle.h"
#include "tests/fuzz/targets.h"

#include <cmath>

namespace takt::fuzz {
namespace {

/// Each record has memory of its own, so that a read past its end is seen. In a reader's buffer it
/// would land in the next.
class SeparateRecords final : public FrameSource {
public:
    explicit SeparateRecords(std::string_view pcap) {
        try {
            PcapStream stream;
            for (const std::string_view half :
                 {pcap.substr(0, pcap.size() / 2), pcap.substr(pcap.size() / 2)}) {
                stream.feed(half, [this](Frame& frame) {
                    frame.bytes = copies_.emplace_back(frame.bytes.begin(), frame.bytes.end());
                    records.push_back(frame);
                });
            }
        } catch (const BrokenFile&) {
            expect(records.size() == copies_.size(), "the records before damage are whole");
        }
    }

    bool next(Frame& frame) override {
        if (read_ == records.size()) {
            return false;
        }
        frame = records[read_++];
        return true;
    }
    const std::vector<Port>& ports() const override { return ports_; }

    std::vector<Frame> records;

private:
    std::deque<std::vector<std::uint8_t>> copies_;
    std::size_t read_ = 0;
    std::vector<Port> ports_{Port{}};
};

/// The input's length chooses, so that any file can be a seed as it is.
ImportOptions optionsFor(std::string_view input) {
    switch (input.size() % 16) {
    case 1:
        return {.periodNs = 1e6};
    case 3:
        return {.trailer = "ns,big,12"};
    case 5:
        return {.counter = "0,8,little"};
    default:
        return {};
    }
}

void expectSoundNetwork(const RunData& data) {
    const std::optional<Network> network = networkOf(data.run, data.tracks);
    if (!network) {
        return;
    }
    for (const Moment& each : momentsOf(*network)) {
        expect(each.lead.time >= 0 && each.lead.time <= network->length,
               "an event is within its capture");
        expect(!momentWords(each, *network).empty(), "an event can be told");
    }
    const Wire wire(*network, data.tracks);
    const Span whole{0, static_cast<double>(network->length) + 1};
    expect(wire.lanesIn(whole, 7).size() == wire.bytesIn(whole, 7).size(), "each column is there");
    if (network->cycleNs()) {
        placesInCycle(wire, 0, whole, 7);
    }
}

} // namespace

void capture(std::string_view input) {
    const MemoryFile saved(input);
    const RunData data = importFile(saved.path(), optionsFor(input));
    expectSound(data);
    expectSoundNetwork(data);
    if (input.size() % 4 == 3) {
        previewFile(saved.path(), optionsFor(input));
    }
}

void delay(std::string_view input) {
    // The later capture begins at the next copy of the file's first bytes.
    const std::size_t second = input.find(input.substr(0, 4), 4);
    const MemoryFile earlier(input.substr(0, second));
    const MemoryFile later(second != std::string_view::npos ? input.substr(second) : input);
    for (const auto& other : {std::optional<std::string>(), std::optional(later.path())}) {
        expectSound(measureDelay(earlier.path(), other, optionsFor(input)).data);
    }
}

void frames(std::string_view input) {
    SeparateRecords source(input);
    const CaptureOptions options = captureOptionsOf(optionsFor(input));
    const Capture read = readLive(source, options);
    std::int64_t rows = 0;
    for (const auto& track : read.streams) {
        rows += track->rowCount();
    }
    expect(read.frames == std::ssize(source.records), "every record is counted");
    // A frame has a row for each message in it, of which the shortest is EtherCAT's.
    expect(rows <= read.frames + std::ssize(input) / 12, "no message is in two streams");
    ReceivedFrames seenFrames;
    for (Frame frame : source.records) {
        seenFrames.add(frame);
    }
}

/// Times and counters as steps, with which a stream is periodic far more often than a file is.
void stream(std::string_view input) {
    constexpr std::size_t rowBytes = 4;
    if (input.empty()) {
        return;
    }
    const Bytes bytes(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    const bool counted = (bytes[0] & 1) != 0;
    const auto modulus = (bytes[0] & 2) != 0 ? std::optional<std::int64_t>(256) : std::nullopt;
    const auto track = std::make_shared<GrowingTrack>(
        TrackInfo{.columns = {std::string(columns::time), std::string(columns::sequence)},
                  .counter = counted ? std::optional(Counter{modulus}) : std::nullopt,
                  .stream = StreamInfo()});
    const auto stepAt = [&](std::size_t at) {
        return static_cast<std::uint64_t>(static_cast<std::int8_t>(bytes[at]))
               << bytes[at + 1] % 64;
    };
    std::uint64_t time = 0;
    std::uint64_t count = 0;
    for (std::size_t at = 1; at + rowBytes <= bytes.size(); at += rowBytes) {
        time += stepAt(at);
        count += stepAt(at + 2);
        track->append({usableTime(time), static_cast<std::int64_t>(modulus ? count % 256 : count)});
    }
    const ImportOptions options{.periodNs = (bytes[0] & 4) != 0
                                                ? std::optional(std::ldexp(1.0, bytes[0] >> 3))
                                                : std::nullopt};
    Capture one{{.frames = std::max<std::int64_t>(track->rowCount(), 1)}, {track}};
    expectSound(measureCapture(std::move(one), options, {}));
}

} // namespace takt::fuzz
