// The quick ways through a file, against the plain ones.

#include "capture/frame_relay.h"
#include "capture/pcap_reader.h"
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

TEST_CASE("the second thread gets every frame in order, and its failure comes back") {
    std::vector<Seen> given;
    std::vector<Seen> got;
    bool failing = false;
    FrameRelay relay([&](std::span<const Frame> frames) {
        if (failing) {
            throw InputError("no more");
        }
        std::ranges::transform(frames, std::back_inserter(got), seen);
    });
    const auto give = [&] {
        for (Nanos time = 0; time < 100'000; ++time) {
            const std::vector<std::uint8_t> bytes(
                time == 777 ? 900'000 : static_cast<std::size_t>(time % 300 + 14),
                static_cast<std::uint8_t>(time));
            const Frame frame{.time = time, .bytes = bytes};
            given.push_back(seen(frame));
            relay.add(frame);
        }
        relay.finish();
    };
    give();
    CHECK((got == given));
    failing = true;
    CHECK_THROWS_WITH(give(), "no more");
}
