#include "capture/read_capture.h"
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

Capture read(const std::string& path, const Progress& progress = {}) {
    CaptureFiles files(std::make_unique<InputFile>(path));
    return readCapture(files, {}, progress);
}

} // namespace

TEST_CASE("a file that shrinks while it is read is refused, wherever the cut falls") {
    Records records(250'000, {0, udpFrame(9, std::string(100, 'x'))});
    for (std::int64_t time = today; Record & each : records) {
        each.time = time += millisecond;
    }
    const TempDir folder;
    const std::string path = folder / "capture";
    writeFile(path, GENERATE(true, false) ? pcapFile(records) : pcapngSection(records));
    CHECK(read(path).frames == 250'000);
    const std::uintmax_t size = GENERATE(0U, 7'000'000U, 30'000'001U, 39'000'000U);
    const Progress cutting({}, [&](double) { std::filesystem::resize_file(path, size); });
    CHECK_THROWS_WITH(read(path, cutting), contains("shrank from") && contains("read a copy"));
}

TEST_CASE("each frame keeps its packet number, its length and its priority") {
    Records records;
    for (std::int64_t n = 0; n < 10'000; ++n) {
        std::string frame = udpFrame(9, std::string(std::size_t(40 + n % 3), 'x'),
                                     n % 2 == 0 ? std::optional(5) : std::nullopt);
        frame[14] = n % 2 == 0 ? char(n % 8 << 5) : frame[14];
        records.push_back({today + n * millisecond, n == 4 ? "runt" : frame});
    }
    const TempDir folder;
    writeFile(folder / "capture", pcapFile(records));
    const Capture capture = read(folder / "capture");
    REQUIRE(capture.streams.size() == 2);
    CHECK_FALSE(capture.streams[1]->info().findColumn("priority"));
    const TrackReader& tagged = *capture.streams[0];
    const std::vector<std::int64_t> packets = wholeColumn(tagged, "packet");
    const std::vector<std::int64_t> lengths = wholeColumn(tagged, "length");
    const std::vector<std::int64_t> priorities = wholeColumn(tagged, "priority");
    REQUIRE(packets.size() == 4999);
    for (std::size_t row = 0; row < packets.size(); ++row) {
        const auto n = std::int64_t(row < 2 ? 2 * row : 2 * row + 2);
        REQUIRE(std::tuple(packets[row], lengths[row], priorities[row]) ==
                std::tuple(n + 1, 86 + n % 3, n % 8));
    }
}

TEST_CASE("noise is one stream, and real ones are found after it and among hundreds") {
    std::mt19937_64 random(3); // NOLINT(bugprone-random-generator-seed): the same noise each time
    const auto [noise, sources] = GENERATE(std::pair(30'000, 1), std::pair(0, 500));
    Records records;
    for (std::int64_t n = 0; n < 130'000; ++n) {
        const std::string payload = n < noise ? bytesOf(random(), 8) + bytesOf(random(), 8)
                                              : rtpPayload(std::uint32_t(n % sources), n / sources);
        records.push_back({today + n * millisecond, udpFrame(9, payload)});
    }
    const TempDir folder;
    writeFile(folder / "capture", pcapFile(records));
    std::int64_t all = 0;
    std::int64_t counted = 0;
    const Capture capture = read(folder / "capture");
    for (const auto& stream : capture.streams) {
        all += stream->rowCount();
        counted += stream->info().stream->protocol == "RTP" ? stream->rowCount() : 0;
    }
    CHECK(all == 130'000);
    CHECK(counted >= 130'000 - noise - (noise > 0 ? 8192 : 0));
}
