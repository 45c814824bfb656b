// The quick ways through a file, against the plain ones.

#include "capture/files/pcap_reader.h"
#include "capture/read_capture.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

using Seen = std::tuple<Nanos, std::string, std::uint32_t, std::uint16_t>;

Seen seen(const Frame& frame) {
    return {frame.time, {frame.bytes.begin(), frame.bytes.end()}, frame.wireLength, frame.linkType};
}

/// With whether the file was whole.
std::pair<std::vector<Seen>, bool> readWith(std::unique_ptr<FrameSource> (*open)(InputFile&),
                                            const std::string& path) {
    InputFile file(path);
    std::vector<Seen> all;
    try {
        const std::unique_ptr<FrameSource> source = open(file);
        for (Frame frame; source->next(frame);) {
            all.push_back(seen(frame));
        }
    } catch (const BrokenFile&) {
        return {all, false};
    }
    return {all, true};
}

} // namespace

TEST_CASE("our reader of ordinary pcap gives what libpcap gives, of damaged files too") {
    const TempDir folder;
    std::mt19937 random(1);
    int whole = 0;
    for (int trial = 0; trial < 600; ++trial) {
        CAPTURE(trial);
        Records records;
        for (std::int64_t time = trial % 3 * today; records.size() < 12;
             time += Nanos(random() % 100'000'000)) {
            records.push_back({time, std::string(random() % (trial % 20 == 0 ? 60'000 : 40),
                                                 static_cast<char>(random()))});
        }
        std::string bytes = pcapFile(records, {.nanoseconds = trial % 2 == 0});
        if (trial % 7 == 0) {
            bytes.replace(16, 4, bytesOf(random() % 30, 4, std::endian::little));
        }
        if (trial % 5 < 3) {
            bytes[24 + random() % (bytes.size() - 24)] = static_cast<char>(random());
        }
        if (trial % 11 == 0) {
            bytes.resize(24 + random() % (bytes.size() - 24));
        }
        writeFile(folder / "capture", bytes);
        const auto ours = readWith(openPcap, folder / "capture");
        REQUIRE((ours == readWith(openWithLibpcap, folder / "capture")));
        whole += ours.second ? 1 : 0;
    }
    CHECK(whole > 300);
    CHECK(whole < 560);
}

TEST_CASE("a file read in batches gives the streams that single frames give") {
    std::mt19937 random(2);
    Records records;
    for (std::int64_t n = 0; n < 120'000; ++n) {
        const auto port =
            static_cast<std::uint16_t>(random() % 50 == 0 ? 9000 + random() % 5 : 7000);
        std::string frame =
            udpFrame(port, probePayload(static_cast<std::uint64_t>(n % 3), n / 3, today),
                     n % 1000 == 7 ? std::optional(5) : std::nullopt);
        // An ET2000's trailer, and a runt.
        frame += n % 5000 == 4999 ? "\x01\x01\x05\x10" + std::string(12, '\0') : "";
        records.push_back({today + n * 1000, n % 7000 == 6999 ? "runt" : frame});
    }
    const TempDir folder;
    writeFile(folder / "capture",
              GENERATE(true, false) ? pcapFile(records) : pcapngSection(records));
    CaptureFiles batches(std::make_unique<InputFile>(folder / "capture"));
    CaptureFiles singly(std::make_unique<InputFile>(folder / "capture"));
    const Capture quick = readCapture(batches, {}, {});
    const Capture plain = readLive(singly, {});
    CHECK(quick.frames == 120'000);
    CHECK(quick.notices == plain.notices);
    REQUIRE(quick.streams.size() == plain.streams.size());
    CHECK(quick.streams.size() >= 21);
    for (std::size_t at = 0; at < quick.streams.size(); ++at) {
        CHECK(quick.streams[at]->info().name == plain.streams[at]->info().name);
        for (const std::string& column : plain.streams[at]->info().columns) {
            CHECK((wholeColumn(*quick.streams[at], column) ==
                   wholeColumn(*plain.streams[at], column)));
        }
    }
}
