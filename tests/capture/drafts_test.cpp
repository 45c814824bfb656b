#include "capture/drafts.h"
#include "capture/read_capture.h"
#include "core/model/json.h"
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
