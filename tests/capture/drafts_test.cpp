#include "capture/read_capture.h"
#include "capture/streams/drafts.h"
#include "core/model/json.h"
#include "tests/capture/protocol_frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace takt;
using namespace takt::test;

TEST_CASE("a live capture's drafts give the streams that its frames do") {
    // A certain protocol, two guessed streams in one flow with strays among them, and no protocol.
    Records records;
    for (const Record& probe : narrowRecords(5000)) {
        const std::int64_t n = std::ssize(records) / 4;
        records.insert(records.end(),
                       {probe,
                        {probe.time, udpFrame(5004, rtpPayload(1, 65'000 + n))},
                        {probe.time, udpFrame(5004, n % 50 != 0 ? rtpPayload(2, n) : "stray")},
                        {probe.time, ethernetFrame(0x0806, std::string(46, '\0'))}});
    }
    std::swap(records[400].time, records[404].time);
    const TempDir folder;
    writeFile(folder / "all.pcap", pcapFile(records));
    CaptureFiles files(std::make_unique<InputFile>(folder / "all.pcap"));
    Tracks drafts;
    const Capture live = readLive(files, {}, &drafts);
    const Capture expected = readBytes(pcapFile(records));
    REQUIRE(expected.streams.size() == 5);
    CHECK(drafts.size() == 3);
    CHECK(names(live) == names(expected));
    CHECK(live.notices == expected.notices);

    for (const Tracks& streams : {live.streams, streamsOfDrafts(drafts)}) {
        REQUIRE(streams.size() == 5);
        for (std::size_t index = 0; index < streams.size(); ++index) {
            const TrackInfo& wanted = infoOf(expected, index);
            TrackInfo info = streams[index]->info();
            CHECK(info.name.starts_with(wanted.name));
            info.name = wanted.name;
            info.stream->tick = wanted.stream->tick;
            CHECK(toJson(info) == toJson(wanted));
            for (const std::string& name : wanted.columns) {
                CHECK(wholeColumn(*streams[index], name) == column(expected, index, name));
            }
        }
    }
}

TEST_CASE("a draft keeps what its protocol said of a stream") {
    const std::string file = pcapFile(eachMillisecond(400, [](std::int64_t row) {
        const std::int64_t n = row / 4;
        return std::array{startOfCycle(4000 * n), sampledValues(4 * n, 2),
                          udpFrame(319, ptp(0, n, 0, -8)),
                          iperf3(today + row * millisecond, big(n + 1, 4))}[std::size_t(row % 4)];
    }));
    const TempDir folder;
    writeFile(folder / "all.pcap", file);
    CaptureFiles files(std::make_unique<InputFile>(folder / "all.pcap"));
    Tracks drafts;
    readLive(files, {}, &drafts);
    const Capture expected = readBytes(file);
    const Tracks streams = streamsOfDrafts(drafts);
    REQUIRE(streams.size() == 4);
    for (std::size_t index = 0; index < streams.size(); ++index) {
        TrackInfo info = streams[index]->info();
        CHECK(info.name.starts_with(infoOf(expected, index).name));
        info.name = infoOf(expected, index).name;
        CHECK(toJson(info) == toJson(infoOf(expected, index)));
    }
}

TEST_CASE("drafts do not take two senders' counters for one that they share") {
    const TempDir folder;
    writeFile(folder / "all.pcap", pcapFile(eachMillisecond(400, [](std::int64_t row) {
                  std::string frame =
                      udpFrame(30501, someIp({.serviceAndMethod = 0x1234'8001 + row % 2,
                                              .session = row / 2 * 2 + 1}));
                  // The last bytes of the sender's MAC and IP addresses.
                  frame[11] = frame[29] = char(0x40 + row % 2);
                  return frame;
              })));
    CaptureFiles files(std::make_unique<InputFile>(folder / "all.pcap"));
    Tracks drafts;
    const Capture live = readLive(files, {}, &drafts);
    for (const Tracks& streams : {live.streams, streamsOfDrafts(drafts)}) {
        REQUIRE(streams.size() == 2);
        CHECK(streams[0]->info().counter.has_value());
    }
}

TEST_CASE("a live capture ends when the watching does, and its drafts say so as it goes") {
    /// Twenty frames, and then five seconds without one.
    struct Dying : FrameSource {
        bool next(Frame& frame) override {
            if (sent == records.size()) {
                quiet = 5 * second;
                reader->updateDrafts();
                saved = drafts.at(0)->info().stream.value().captureEnd;
                return false;
            }
            bytes.assign(records[sent].bytes.begin(), records[sent].bytes.end());
            frame = {records[sent++].time, 0, 1, bytes, std::uint32_t(bytes.size())};
            return true;
        }
        const std::vector<Port>& ports() const override { return one; }
        Nanos silence() const override { return quiet; }

        Records records = narrowRecords(20);
        std::vector<std::uint8_t> bytes;
        std::vector<Port> one{Port{}};
        std::size_t sent = 0;
        Nanos quiet = 0;
        Tracks drafts;
        LiveReader* reader = nullptr;
        std::optional<Nanos> saved;
    } source;
    LiveReader reader(source, {}, &source.drafts);
    source.reader = &reader;
    const Nanos end = source.records.back().time + 5 * second;
    reader.read();
    CHECK(infoOf(reader.finish({})).stream.value().captureEnd == end);
    CHECK(source.saved == end);
    CHECK(streamsOfDrafts(source.drafts).at(0)->info().stream.value().captureEnd == end);
}

TEST_CASE("the ids that saved drafts hold keep their meaning") {
    const Texts released{"takt-probe", "PROFINET RT", "EtherCAT",    "POWERLINK", "Sampled Values",
                         "GOOSE",      "PTP",         "IEEE 1722",   "RTPS",      "ICMP echo",
                         "udp_tai",    "isochron",    "802.1CB",     "RTP",       "iperf3",
                         "IEEE 1722",  "SOME/IP",     "EtherNet/IP", "iperf2"};
    for (std::size_t id = 0; id < released.size(); ++id) {
        const Protocol* protocol = protocolWithId(std::int64_t(id));
        REQUIRE(protocol != nullptr);
        CHECK(protocol->name == released[id]);
    }
    for (const Protocol* protocol : protocols()) {
        CHECK(protocolWithId(protocol->id) == protocol);
    }

    // As the first format saved them: with no role, and no time of iperf3's own.
    const auto draftOf = [](std::int64_t id) {
        const auto draft = std::make_shared<GrowingTrack>(
            TrackInfo{.columns = {"time", "sequence", "intended", "guess"},
                      .counter = Counter(),
                      .stream = StreamInfo()});
        for (std::int64_t n = 0; n < 20; ++n) {
            draft->append({today + n * millisecond, n, missing, id << 32});
        }
        return Tracks{draft};
    };
    for (const std::int64_t id : {13, 14, 15}) {
        CHECK(streamsOfDrafts(draftOf(id)).at(0)->info().stream.value().protocol ==
              released[std::size_t(id)]);
    }
    CHECK_THROWS_AS(streamsOfDrafts(draftOf(99)), InputError);
}
