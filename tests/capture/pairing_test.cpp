#include "capture/pairing/pairing.h"
#include "tests/capture/frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace takt;
using namespace takt::test;

namespace {

using Build = std::function<std::string(std::int64_t)>;
constexpr std::int64_t lostFrame = 300;

Paired pairBytes(const std::string& earlier, const std::optional<std::string>& later = {}) {
    constexpr std::size_t half = 2000;
    keepAsSeed(later ? earlier.substr(0, half) + later->substr(0, half) : earlier);
    const TempDir folder;
    writeFile(folder / "earlier", earlier);
    writeFile(folder / "later", later.value_or(earlier));
    CaptureFiles first(std::make_unique<InputFile>(folder / "earlier"));
    CaptureFiles other(std::make_unique<InputFile>(folder / "later"));
    return pairFrames(first, later ? &other : nullptr, {}, {});
}

/// Each frame's differs from its neighbours', so that a wrong partner shows.
Nanos delayOf(std::int64_t n, Nanos least) {
    return least + n % 7 * 10;
}

Records arrivals(const Build& frame, Nanos least, std::uint32_t interface = 0) {
    Records records;
    for (std::int64_t n = 0; n < 1000; ++n) {
        if (n != lostFrame) {
            records.push_back({today + n * millisecond + delayOf(n, least), frame(n), interface});
        }
    }
    return records;
}

std::string merged(Records records, const Records& more) {
    records.insert(records.end(), more.begin(), more.end());
    std::ranges::stable_sort(records, {}, &Record::time);
    return pcapngSection(records, {{}, {}});
}

const Pairs& checkPairs(const Paired& paired, Nanos least) {
    REQUIRE(paired.streams.size() == 1);
    const Pairs& pairs = paired.streams[0];
    CHECK(pairs.frames == 1000);
    CHECK(pairs.pairs.size() == 999);
    CHECK(pairs.duplicates == 0);
    CHECK(pairs.outside == 0);
    CHECK(std::ranges::count_if(pairs.pairs, [&](const Pairs::Pair& each) {
              const std::int64_t n = each.frame - 1;
              return n == lostFrame || each.sent != today + n * millisecond ||
                     each.delay != delayOf(n, least);
          }) == 0);
    return pairs;
}

std::string probe(std::int64_t n) {
    return udpFrame(7788, probePayload(1, n, today));
}

/// Its counter of one byte wraps three times, and nothing else differs.
std::string avtp(std::int64_t n) {
    return ethernetFrame(0x22F0, big(0x0281, 2) + big(n, 1) + zeros(21));
}

std::string text(std::int64_t n) {
    return udpFrame(9, "frame " + std::to_string(n));
}

std::string probeMessage(int kind, bool fromServer, std::int64_t n) {
    return ethernetFrame(0x0800,
                         ipv4(udp(7788, probePayload(1, n, today).replace(5, 1, big(kind, 1))),
                              {.from = fromServer ? 2 : 1, .to = fromServer ? 1 : 2}));
}

} // namespace

TEST_CASE("frames pair between two files or two ports, and a lost one pairs with none") {
    struct Case {
        Build frame;
        std::string protocol;
        Nanos delay;
        std::int64_t identical = 0;
    };
    const std::vector<Case> table{
        {probe, "takt-probe", 5 * millisecond},
        {avtp, "IEEE 1722", 5 * millisecond},
        {[](auto n) { return profinetFrame(65000 + 32 * n); }, "PROFINET RT", 5 * millisecond},
        {[](auto n) { return ethercatFrame(n, 0); }, "EtherCAT", 5 * millisecond},
        // A master with sixteen buffers uses each index again soon.
        {[](auto n) { return ethercatFrame(n % 16, 0); }, "EtherCAT", 5 * millisecond},
        {text, "", 5 * millisecond},
        {[](auto) { return text(0); }, "", 4000, 1000}};
    for (const Case& each : table) {
        CAPTURE(&each - table.data());
        Records sent = eachMillisecond(1000, each.frame);
        const Records seen = arrivals(each.frame, each.delay);
        const Paired files = pairBytes(pcapFile(sent), pcapFile(seen));
        CHECK(checkPairs(files, each.delay).protocol == each.protocol);
        CHECK(files.streams[0].identical == each.identical);
        CHECK(files.frames == 1999);

        for (Record& record : sent) {
            record.interface = 1;
        }
        const Paired ports = pairBytes(merged(sent, seen));
        CHECK_THAT(checkPairs(ports, each.delay).name, contains("from port 1 to 0"));
    }
}

TEST_CASE("a new tag, TTL, MAC address, padding and FCS do not keep frames from pairing") {
    const Build frame = GENERATE(Build(probe), Build(text));
    const Records routed = arrivals(
        [&](std::int64_t n) {
            std::string bytes = frame(n).replace(0, 12, "other router");
            --bytes[22];
            return withFcs(padded(bytes.insert(12, big(0x81000005, 4))));
        },
        4000);
    checkPairs(pairBytes(pcapFile(eachMillisecond(1000, frame)), pcapFile(routed)), 4000);
}

TEST_CASE("frames pair when the two clocks are far apart") {
    const Build frame = GENERATE(Build(probe), Build(text),
                                 Build([](std::int64_t n) { return avtp(n) + big(n, 4); }));
    const Nanos offset = GENERATE(37 * second, -37 * second, -2000);
    checkPairs(pairBytes(pcapFile(eachMillisecond(1000, frame)), pcapFile(arrivals(frame, offset))),
               offset);
}

TEST_CASE("copies, frames from before the later capture and one-sided streams are told") {
    Records seen = arrivals(probe, 4000);
    seen.erase(seen.begin(), seen.begin() + 10);
    seen.push_back({seen[50].time + 100, seen[50].bytes});
    seen.push_back({seen[0].time, text(0)});
    const Paired paired = pairBytes(pcapFile(eachMillisecond(1000, probe)), pcapFile(seen));
    CHECK(paired.streams.at(0).pairs.size() == 989);
    CHECK(paired.streams[0].outside == 10);
    CHECK(paired.streams[0].duplicates == 1);
    CHECK(paired.unpaired.at(0).name == "UDP 10.0.0.1:9 > 10.0.0.2:9");
}

TEST_CASE("requests pair with their replies") {
    struct Case {
        std::string protocol;
        Build request;
        Build reply;
    };
    const std::vector<Case> table{{"ICMP echo", [](auto n) { return echoFrame(false, 65000 + n); },
                                   [](auto n) { return echoFrame(true, 65000 + n); }},
                                  {"EtherCAT", [](auto n) { return ethercatFrame(n, 0); },
                                   [](auto n) { return ethercatFrame(n, 3); }},
                                  {"EtherCAT", [](auto) { return ethercatFrame(0, 0); },
                                   [](auto) { return ethercatFrame(0, 3); }},
                                  {"takt-probe", [](auto n) { return probeMessage(2, false, n); },
                                   [](auto n) { return probeMessage(3, true, n); }},
                                  // A plain echo sends the request back as it is.
                                  {"takt-probe", [](auto n) { return probeMessage(2, false, n); },
                                   [](auto n) { return probeMessage(2, true, n); }}};
    // A tap has each direction on a port of its own.
    const std::uint32_t replyPort = GENERATE(0U, 1U);
    for (const Case& each : table) {
        CAPTURE(&each - table.data());
        const Paired paired = pairBytes(
            merged(eachMillisecond(1000, each.request), arrivals(each.reply, 90'000, replyPort)));
        CHECK(checkPairs(paired, 90'000).roundTrip);
        CHECK(paired.streams[0].protocol == each.protocol);
    }
}
