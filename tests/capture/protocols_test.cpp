#include "tests/capture/protocol_frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

namespace {

using Build = std::function<std::string(std::int64_t)>;
constexpr std::int64_t bits32 = std::int64_t{1} << 32;

struct Counted {
    std::string protocol;
    Build frame;
    /// With none, the count passes 2^32 instead.
    std::optional<std::int64_t> modulus;
    std::string field;
    std::int64_t step = 1;
    Texts tsharkOptions;
    /// For a count that never gets as far as its wrap.
    std::optional<std::int64_t> middle;
};

/// Forty values that wrap after twenty, of which three are lost.
Values countOf(const Counted& counted) {
    Values values;
    for (std::int64_t n = -20; n < 20; ++n) {
        const std::int64_t value =
            counted.middle.value_or(counted.modulus.value_or(bits32)) + n * counted.step;
        if (n != -7 && n != 5 && n != 6) {
            values.push_back(counted.modulus ? value % *counted.modulus : value);
        }
    }
    return values;
}

std::string fileOf(const Values& values, const Build& frame) {
    return pcapFile(eachMillisecond(std::ssize(values),
                                    [&](std::int64_t n) { return frame(values[std::size_t(n)]); }));
}

Capture checkCounter(const Counted& counted, const CaptureOptions& options = {}) {
    Capture capture = readBytes(fileOf(countOf(counted), counted.frame), options);
    CHECK(capture.notices.empty());
    REQUIRE(capture.streams.size() == 1);
    CHECK(infoOf(capture).stream.value().protocol == counted.protocol);
    CHECK(column(capture, 0, "sequence") == countOf(counted));
    CHECK(infoOf(capture).counter.value().modulus == counted.modulus);
    CHECK(infoOf(capture).counter.value().step == counted.step);
    return capture;
}

/// For a count near its wrap at 2^32, or a little past it.
Nanos sentAt(std::int64_t count) {
    return today + static_cast<std::int32_t>(count) * millisecond;
}

std::string hsr(std::int64_t number, int lane, const std::string& frame) {
    return frame.substr(0, 12) + big(0x892F, 2) + big(lane << 12 | (std::ssize(frame) - 8), 2) +
           big(number, 2) + frame.substr(12);
}

std::string prp(std::int64_t number, int lan, const std::string& frame) {
    return frame + big(number, 2) + big((0xA + lan) << 12 | (std::ssize(frame) - 8), 2) +
           big(0x88FB, 2);
}

std::string rTagged(std::int64_t number) {
    return padded(ethernetFrame(0xF1C1, zeros(2) + big(number, 2) + big(0x88B5, 2), 5));
}

} // namespace

TEST_CASE("counters agree with tshark's dissectors, over a wrap and a loss") {
    const std::vector<Counted> table{
        {"PROFINET RT", profinetFrame, 65536, "pn_rt.cycle_counter", 32},
        {"POWERLINK", startOfCycle, {}, "epl.soc.relativetime", 1000},
        {"Sampled Values", [](auto n) { return sampledValues(n); }, 4000, "sv.smpCnt"},
        {"Sampled Values", [](auto n) { return sampledValues(n, 8); }, 12800, "sv.smpCnt", 8},
        {"Sampled Values", [](auto n) { return sampledValues(n); }, 4096, "sv.smpCnt"},
        {"PTP", [](auto n) { return udpFrame(319, ptp(0, n)); }, 65536, "ptp.v2.sequenceid"},
        {"PTP",
         [](auto n) { return udpFrame(4000, ptp(0, n)); },
         65536,
         "ptp.v2.sequenceid",
         1,
         {"-d", "udp.port==4000,ptp"}},
        {"PTP", [](auto n) { return padded(ethernetFrame(0x88F7, ptp(0x10, n))); }, 65536,
         "ptp.v2.sequenceid"},
        {"IEEE 1722", [](auto n) { return ethernetFrame(0x22F0, aaf(n), 2); }, 256, "aaf.seqnum"},
        {"IEEE 1722", [](auto n) { return udpFrame(17220, big(n, 4) + aaf(n)); }, 256,
         "aaf.seqnum"},
        {"IEEE 1722",
         [](auto n) {
             return padded(ethernetFrame(0x22F0, big(0x828000, 3) + big(n, 1) + "stream 1"));
         },
         256, "ntscf.seqnum"},
        {"RTP",
         [](auto n) { return udpFrame(5004, rtpPayload(7, n)); },
         65536,
         "rtp.seq",
         1,
         {"-d", "udp.port==5004,rtp"}},
        {"RTPS", [](auto n) { return rtps(n, true); }, {}, "rtps.sm.seqNumber"},
        {"RTPS", [](auto n) { return rtps(n, false); }, {}, "rtps.sm.seqNumber"},
        {"EtherNet/IP", [](auto n) { return ethernetIp(0x1001, n); }, bits32, "enip.cpf.sai.seq"},
        {"SOME/IP",
         [](auto n) { return udpFrame(30501, someIp({.session = n})); },
         65536,
         "someip.sessionid",
         1,
         {"-d", "udp.port==30501,someip"}},
        {"PROFINET RT",
         [](auto n) { return udpFrame(0x8892, profinetFrame(n).substr(14).replace(0, 1, "\xC0")); },
         65536, "pn_rt.cycle_counter", 32},
        {"ICMP echo", [](auto n) { return echoFrame(false, n); }, 65536, "icmp.seq"},
        {"ICMP echo",
         [](auto n) { return ethernetFrame(0x86DD, ipv6(58, "\x81" + zeros(5) + big(n, 2))); },
         65536, "icmpv6.echo.sequence_number"},
        {"802.1CB", rTagged, 65536, "ieee8021cb.seq"}};
    for (const Counted& counted : table) {
        CAPTURE(counted.protocol, &counted - table.data());
        const Capture capture = checkCounter(counted);
        if (hasTshark()) {
            CHECK(column(capture, 0, "sequence") ==
                  numbersOf(tsharkField(fileOf(countOf(counted), counted.frame), counted.field,
                                        counted.tsharkOptions)));
        }
    }
    SKIP_UNLESS(hasTshark(), "no tshark");
}

// tshark 4.0 has no dissector for these, so it only finds the payload.
TEST_CASE("counters agree with the bytes that tshark extracts, over a wrap and a loss") {
    struct Raw {
        Counted counted;
        UserCounter place;
        bool given = false;
    };
    const std::vector<Raw> table{
        {{"iperf3", [](auto n) { return iperf3(sentAt(n), big(n, 4)); }, bits32, "udp.payload"},
         {8, 4}},
        {{"iperf3", [](auto n) { return iperf3(sentAt(n), big(n < 20 ? n + bits32 : n, 8)); },
          bits32, "udp.payload"},
         {12, 4}},
        {{"iperf2",
          [](auto n) { return iperf2(sentAt(n), n); },
          bits32,
          "udp.payload",
          1,
          {},
          1000},
         {0, 4}},
        {{"isochron", [](auto n) { return ethernetFrame(0xDEAD, isochron(n), 0); }, bits32,
          "data.data"},
         {16, 4}},
        {{"isochron", [](auto n) { return udpFrame(6001, isochron(n)); }, bits32, "udp.payload"},
         {16, 4}},
        {{"udp_tai",
          [](auto n) { return udpFrame(7788, little(n, 8) + std::string(248, 'a')); },
          {},
          "udp.payload",
          millisecond},
         {0, 8, std::endian::little}},
        {{"the counter given", [](auto n) { return udpFrame(9, "abc" + little(n, 2)); }, 65536,
          "udp.payload"},
         UserCounter::parse("3,2,little"),
         true},
        {{"the counter given", [](auto n) { return ethernetFrame(0x88B5, "a" + big(n, 4)); },
          bits32, "data.data"},
         UserCounter::parse("1"),
         true}};
    for (const Raw& raw : table) {
        CAPTURE(raw.counted.protocol, &raw - table.data());
        const Capture capture = checkCounter(
            raw.counted, {.counter = raw.given ? std::optional(raw.place) : std::nullopt});
        if (!hasTshark()) {
            continue;
        }
        Texts fields =
            tsharkField(fileOf(countOf(raw.counted), raw.counted.frame), raw.counted.field);
        for (std::string& hex : fields) {
            std::string number;
            for (std::size_t byte = 0; byte < raw.place.bytes; ++byte) {
                number.insert(raw.place.order == std::endian::big ? number.size() : 0, hex,
                              2 * (raw.place.offset + byte), 2);
            }
            hex = "0x" + number;
        }
        CHECK(column(capture, 0, "sequence") == numbersOf(fields));
    }
    SKIP_UNLESS(hasTshark(), "no tshark");
}

TEST_CASE("EtherCAT's index is a tag and no counter, and returning frames are a stream") {
    const Values indexes = countOf({.modulus = 256});
    Records records;
    Values tags;
    for (const std::int64_t index : indexes) {
        for (const int workingCounter : {0, 3}) {
            records.push_back({today + std::ssize(records), ethercatFrame(index, workingCounter)});
            const std::vector<std::uint8_t> bytes(records.back().bytes.begin(),
                                                  records.back().bytes.end());
            Reading reading;
            REQUIRE(readProtocol(dissect({.bytes = bytes}), reading));
            tags.push_back(reading.tag);
        }
    }
    const Capture capture = readBytes(pcapFile(records));
    REQUIRE(capture.streams.size() == 2);
    CHECK(capture.streams[1]->rowCount() == std::ssize(indexes));
    CHECK(infoOf(capture).stream.value().protocol == "EtherCAT");
    CHECK_FALSE(infoOf(capture).counter.has_value());
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(pcapFile(records), "ecat.idx")) == tags);
}

TEST_CASE("HSR's and PRP's second copies are counted, and their number is not the stream's") {
    const bool isHsr = GENERATE(false, true);
    const Values cycles = countOf({.modulus = 65536, .step = 32});
    Records records;
    // tshark 4.4 seeks a trailer only after a payload that declares its length.
    Records overUdp;
    Values numbers;
    for (std::int64_t n = 0; n < std::ssize(cycles); ++n) {
        // The node's other frames take numbers too. One first copy is lost.
        for (int path = n == 3 ? 1 : 0; path < 2; ++path) {
            numbers.push_back((65000 + n * n) % 65536);
            records.push_back(
                {today + n * millisecond + path,
                 (isHsr ? hsr : prp)(numbers.back(), path, profinetFrame(cycles[std::size_t(n)]))});
            overUdp.push_back({records.back().time,
                               (isHsr ? hsr : prp)(numbers.back(), path, udpFrame(9, zeros(40)))});
        }
    }
    const Capture capture = readBytes(pcapFile(records));
    REQUIRE(capture.streams.size() == 1);
    CHECK(column(capture, 0, "sequence") == cycles);
    CHECK(infoOf(capture).stream.value().copies == std::ssize(cycles) - 1);

    SKIP_UNLESS(hasTshark(), "no tshark");
    const std::string file = pcapFile(overUdp);
    Values theirs =
        numbersOf(tsharkField(file, isHsr ? "hsr.sequence_nr" : "prp.trailer.prp_sequence_nr",
                              {"--enable-protocol", "prp"}));
    CHECK(theirs == numbers);
    CHECK(std::ssize(std::ranges::unique(theirs)) == infoOf(readBytes(file)).stream.value().copies);
}

TEST_CASE("802.1CB's second copies are counted, however late") {
    const Capture capture = readBytes(fileOf({65534, 65535, 65534, 0, 65535, 0, 1}, rTagged));
    CHECK(column(capture, 0, "sequence") == Values{65534, 65535, 0, 1});
    CHECK(infoOf(capture).stream.value().copies == 3);
}

TEST_CASE("GOOSE has no counter, and is never periodic") {
    const std::string file = fileOf(countOf({.modulus = 100}), [](std::int64_t n) {
        return iec61850(0x88B8, ber(0x61, ber(0x80, "gcb") + ber(0x86, big(n, 1))));
    });
    const Capture capture = readBytes(file);
    const StreamInfo stream = infoOf(capture).stream.value();
    CHECK(stream.protocol == "GOOSE");
    CHECK(stream.neverPeriodic);
    CHECK_FALSE(infoOf(capture).counter.has_value());
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(file, "goose.appid")) ==
          Values(column(capture, 0, "time").size(), std::int64_t(stream.identity.value())));
}

TEST_CASE("streams that share their addresses are told apart by their protocol") {
    using Two = std::function<std::string(std::int64_t, int)>;
    for (const auto& row : std::vector<std::pair<std::string, Two>>{
             {"PROFINET RT 0x8002",
              [](auto n, int which) { return profinetFrame(n).replace(15, 1, big(1 + which, 1)); }},
             {"MU1", [](auto n, int which) { return sampledValues(n, 1, which ? "MU1" : "MU0"); }},
             {"Follow_Up", [](auto n, int which) { return udpFrame(320, ptp(8 * which, n)); }},
             {"domain 1", [](auto n, int which) { return udpFrame(319, ptp(0, n, which)); }},
             {"stream 0200000000010001",
              [](auto n, int which) { return ethernetFrame(0x22F0, aaf(n, which)); }},
             {"writer 0x00000001", [](auto n, int which) { return rtps(n, true, which); }}}) {
        const Capture capture = readBytes(pcapFile(
            eachMillisecond(8, [&](std::int64_t n) { return row.second(n / 2, int(n % 2)); })));
        CHECK_THAT(names(capture).at(1), contains(row.first));
        CHECK(column(capture, 1, "sequence") == Values{0, 1, 2, 3});
    }
}

TEST_CASE("a count that passes PTP's version and length does not tear its stream apart") {
    const bool avtp = GENERATE(false, true);
    const Capture capture = readBytes(pcapFile(eachMillisecond(200, [&](auto n) {
        return udpFrame(17220, big(0x20000 + n, 4) + (avtp ? aaf(n) : zeros(60)));
    })));
    CHECK(capture.streams.size() == 1);
}

TEST_CASE("a last RTPS submessage that declares no length is not searched for data") {
    // The zero length of this HEARTBEAT stands for the rest of the message.
    const Capture capture = readBytes(pcapFile(eachMillisecond(4, [](auto n) {
        return udpFrame(7411, "RTPS" + zeros(16) + big(0x07010000, 4) + zeros(8) + "\x15" +
                                  zeros(11) + big(n, 4) + zeros(8));
    })));
    CHECK(capture.streams.size() == 1);
}

TEST_CASE("a counter that is given wrongly is refused, or warned of") {
    for (const char* text : {"", "x", "-1", "0,0", "0,9", "0,2,middle", "0,2,big,1"}) {
        CHECK_THROWS_AS(UserCounter::parse(text), InputError);
    }
    const Capture capture =
        readBytes(pcapFile(narrowRecords(20)), {.counter = UserCounter::parse("0")});
    CHECK_THAT(capture.notices.at(0).text, contains("advances steadily in no stream"));
}
