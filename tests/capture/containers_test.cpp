#include "tests/capture/frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/gzip.h"
#include "tests/support/process.h"

#include <random>

using namespace takt;
using namespace takt::test;

namespace {

Capture readRing(const Texts& contents) {
    const TempDir folder;
    Texts paths;
    for (const std::string& bytes : contents) {
        paths.push_back(folder / ("ring.pcap" + std::to_string(paths.size())));
        writeFile(paths.back(), bytes);
    }
    CaptureFiles files(paths, false);
    return readCapture(files, {}, {});
}

/// By the tool itself. Empty if it is not installed.
std::string packedBy(const std::string& command, const std::string& bytes) {
    const TempDir folder;
    writeFile(folder / "plain", bytes);
    return runProgram("sh", {"-c", command + R"( -c "$0")", folder / "plain"}).out;
}

struct Erf {
    int type = 2;
    int flags = 0;
    int lost = 0;
    std::string extensions;
};

std::string erfRecord(const Record& record, const Erf& form = {}) {
    // Rounded up, as finer timestamps are truncated.
    const std::int64_t fraction = ((record.time % second << 32) + second - 1) / second;
    const std::string frame = withFcs(record.bytes);
    std::string body = form.extensions + zeros(2) + frame;
    body.resize((body.size() + 7) / 8 * 8);
    return little(fraction, 4) + little(record.time / second, 4) + big(form.type, 1) +
           big(form.flags | 4, 1) + big(std::ssize(body) + 16, 2) + big(form.lost, 2) +
           big(std::ssize(frame), 2) + body;
}

} // namespace

TEST_CASE("gzip is unpacked, also when it is several joined") {
    const Records records = narrowRecords(5000);
    const std::string file = GENERATE(false, true) ? pcapngSection(records) : pcapFile(records);
    for (const std::string& packed :
         {gzipped(file), gzipped(file.substr(0, 999)) + gzipped(file.substr(999))}) {
        const Capture capture = readBytes(packed);
        CHECK(capture.notices.empty());
        CHECK(column(capture, 0, "time") == timesOf(records));
    }
}

TEST_CASE("a gzip that is cut gives its whole records") {
    Records records = narrowRecords(5000);
    const std::string packed =
        gzipped(GENERATE(false, true) ? pcapngSection(records) : pcapFile(records));
    CHECK(readBytes(packed.substr(0, packed.size() - 4)).frames == 5000);

    const Capture capture = readBytes(packed.substr(0, packed.size() / 2));
    CHECK_FALSE(capture.whole);
    CHECK_THAT(capture.notices.at(0).text, contains("cut off in the middle of its gzip"));
    CHECK_THAT(double(capture.frames), near(2500, 200));
    records.resize(std::size_t(capture.frames));
    CHECK(column(capture, 0, "time") == timesOf(records));
}

TEST_CASE("a gzip gives every record before a cut, however short it is") {
    const std::string file = pcapFile(narrowRecords(GENERATE(20, 1000)));
    const std::string packed = gzipped(file);
    const std::string cut = packed.substr(0, packed.size() * 3 / 4);
    const std::string before = packedBy("gzip -d", cut);
    const Capture capture = readBytes(cut);
    CHECK(capture.frames > 0);
    CHECK(capture.frames == readBytes(before).frames);
    CHECK(capture.notices.at(0).isDoubt());
}

TEST_CASE("a gzip whose CRC is wrong is a doubt") {
    std::string packed = gzipped(pcapFile(narrowRecords(5000)));
    packed[packed.size() - 6] ^= 1;
    const Capture capture = readBytes(packed);
    CHECK_FALSE(capture.whole);
    CHECK_THAT(capture.notices.at(0).text, contains("damaged gzip"));
}

TEST_CASE("zstd, lz4 and xz are unpacked, and give their whole blocks if they are cut") {
    const std::string command = GENERATE("zstd", "lz4 -B4", "xz -1");
    CAPTURE(command);
    std::mt19937 random(1);
    Records records = probeRecords(20'000, [&](auto) { return random() % 1000; });
    const std::string file = pcapngSection(records);
    const std::string packed = packedBy(command, file);
    SKIP_UNLESS(!packed.empty(), "no " + command);
    for (const std::string& whole :
         {packed, packedBy(command, file.substr(0, 999)) + packedBy(command, file.substr(999))}) {
        const Capture capture = readBytes(whole);
        CHECK(capture.notices.empty());
        CHECK(column(capture, 0, "time") == timesOf(records));
    }
    CHECK_FALSE(readBytes(packed.substr(0, packed.size() - 1)).whole);
    CHECK_THROWS_WITH(readBytes(packed.substr(0, 16)), contains("cut off"));
    CHECK_THROWS_WITH(readBytes(packedBy(command, "")), contains("is empty"));

    const Capture capture = readBytes(packed.substr(0, packed.size() / 2));
    CHECK(capture.notices.at(0).isDoubt());
    CHECK_THAT(capture.notices.at(0).text,
               contains("cut off in the middle of its " + command.substr(0, command.find(' '))));
    CHECK_THAT(double(capture.frames), near(9500, 1000));
    records.resize(std::size_t(capture.frames));
    CHECK(column(capture, 0, "time") == timesOf(records));
}

TEST_CASE("a ring is read in the order of its frames, and goes on after a cut file") {
    Records all = narrowRecords(30);
    const auto part = [&, pcapng = GENERATE(false, true)](int first) {
        const Records ten(all.begin() + first, all.begin() + first + 10);
        return pcapng ? pcapngSection(ten) : pcapFile(ten);
    };
    const Capture capture =
        readRing({part(20), gzipped(part(0)), part(10).substr(0, part(10).size() - 5)});
    all.erase(all.begin() + 19);
    CHECK(names(capture) == Texts{probeName});
    CHECK(column(capture, 0, "time") == timesOf(all));
    CHECK_FALSE(capture.whole);
    REQUIRE(capture.notices.size() == 1);
    CHECK_THAT(capture.notices[0].text, contains("ring.pcap2 is cut off") && contains("9 whole"));
}

TEST_CASE("a ring whose newest file was cut inside its header is still read") {
    const Records records = narrowRecords(10);
    const std::string file = GENERATE(false, true) ? pcapngSection(records) : pcapFile(records);
    for (const std::string& stub : {std::string(), file.substr(0, 2), file.substr(0, 20),
                                    gzipped(""), gzipped(file).substr(0, 11)}) {
        const Capture capture = readRing({file, stub});
        CHECK(capture.frames == 10);
        CHECK_THAT(capture.notices.at(0).text, contains("ring.pcap1"));
        CHECK_THROWS_AS(readRing({stub, stub}), InputError);
    }
    CHECK_THROWS_WITH(readRing({file, "some notes about this ring"}), contains("is not a pcap"));
}

TEST_CASE("the files of a ring are told by their names") {
    CHECK(ringOf("a_b_00001_20261225120000.pcapng") == "a_b");
    CHECK(ringOf("a_b_00002_20261225120100.pcapng.gz") == "a_b");
    CHECK(ringOf("a_b_20261225120100_00002.pcapng.zst") == "a_b");
    CHECK(ringOf("a.pcap3.lz4") == "a.pcap");
    CHECK(ringOf("a.pcap") == "a.pcap");
    CHECK(ringOf("a.pcap12.gz") == "a.pcap");
    CHECK(ringOf("run_1.pcapng").empty());
}

TEST_CASE("ERF gives times, ports, losses and errors") {
    const Records records = eachMillisecond(10, [](auto n) { return profinetFrame(32 * n); });
    std::string file;
    for (const Record& record : records) {
        file += erfRecord(record, {.flags = 1});
        file += erfRecord(record, {.type = 0x82, .flags = 2, .extensions = "\3" + zeros(7)});
    }
    const std::string more =
        erfRecord(records[0], {.type = 48}) + erfRecord(records[9], {.flags = 0x11, .lost = 3});
    const Capture capture = readBytes(file + more);
    CHECK(capture.frames == 21);
    CHECK(capture.drops == 3);
    CHECK_THAT(capture.notices.at(0).text, contains("1 frame with a bad FCS"));
    for (const std::size_t stream : {0U, 1U}) {
        CHECK(infoOf(capture, stream).stream.value().interface == int(stream) + 1);
        CHECK(column(capture, stream, "time") == timesOf(records));
        CHECK(column(capture, stream, "sequence").back() == 288);
    }
    const Capture cut = readBytes(file.substr(0, file.size() - 1));
    CHECK(cut.frames == 19);
    CHECK_FALSE(cut.whole);

    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(file, "frame.time_epoch", {"-Y", "erf.flags.cap == 2"})) ==
          column(capture, 1, "time"));
}

TEST_CASE("packet numbers are Wireshark's, which counts some records that are no frames") {
    const Records records = narrowRecords(3000);
    const bool erf = GENERATE(false, true);
    const std::string event = zeros(2) + little(1, 8) + little(1, 8) + little(26, 4) + little(1, 6);
    const std::string numbered =
        erf ? erfRecord({today, zeros(16)}, {.type = 27})
            : pcapngBlock(0xBAD, little(32473, 8)) + pcapngBlock(0x40000BAD, little(32473, 8)) +
                  pcapngBlock(9, "__REALTIME_TIMESTAMP=1000000000000000\nMESSAGE=a\n") +
                  pcapngBlock(0x204, event) + pcapngBlock(0x216, event) + pcapngBlock(0x221, event);
    const std::string passedOver = erf ? erfRecord(records[0], {.type = 48})
                                       : pcapngBlock(4, zeros(4)) + pcapngBlock(0x77, "");
    std::string file = erf ? "" : pcapngSection({});
    Values expected;
    std::int64_t number = 0;
    for (std::size_t at = 0; at < records.size(); ++at) {
        if (at % 1000 == 1) {
            file += numbered + passedOver;
            number += erf ? 1 : 6;
        }
        file += erf ? erfRecord(records[at]) : packetBlock(records[at]);
        expected.push_back(++number);
    }
    const Capture capture = readBytes(file);
    CHECK(capture.frames == 3000);
    CHECK(column(capture, 0, "packet") == expected);

    SKIP_UNLESS(hasTshark(), "no tshark");
    // Not "udp": version 4.4 gives the frame after an ERF pad record the bytes of that record.
    CHECK(numbersOf(tsharkField(file, "frame.number", {"-Y", "eth"})) == expected);
}

TEST_CASE("ERF's ports 4 to 7 are not 0 to 3") {
    std::string file;
    for (const int flags : {0x00, 0x40, 0x03, 0x43}) {
        file += erfRecord(narrowRecords(1)[0], {.flags = flags});
    }
    CHECK(names(readBytes(file)) ==
          Texts{probeName + " on interface 0", probeName + " on interface 4",
                probeName + " on interface 3", probeName + " on interface 7"});
}

TEST_CASE("pcapng's drops are counted once, from packets or from statistics") {
    const Record record = narrowRecords(1)[0];
    const std::string head = pcapngSection({record});
    const std::string between = packetBlock(record, pcapngOption(4, little(3, 8)));
    const auto statistics = [](std::int64_t byInterface, std::int64_t bySystem) {
        return pcapngBlock(5, zeros(12) + pcapngOption(5, little(byInterface, 8)) +
                                  pcapngOption(7, little(bySystem, 8)));
    };
    CHECK_FALSE(readBytes(head).drops.has_value());
    CHECK_FALSE(readBytes(head + statistics(-1, -1)).drops.has_value());
    CHECK(readBytes(head + statistics(0, 0)).drops == 0);
    CHECK(readBytes(head + between + between).drops == 6);
    CHECK(readBytes(head + between + statistics(1, 2) + statistics(2, 5)).drops == 7);
    CHECK(readBytes(head + between + head + between).drops == 6);
    CHECK(readRing({head + between, head + statistics(4, 0)}).drops == 7);
    CHECK_THAT(readBytes(head + between).notices.at(0).text, contains("dropped 3 frames"));
}

TEST_CASE("pcapng's flags give the direction, and mark damaged frames") {
    std::string file = pcapngSection({});
    for (const std::int64_t flags : {1, 2, 2, 0x01000001}) {
        file += packetBlock(narrowRecords(1)[0], pcapngOption(2, little(flags, 4)));
    }
    const Capture capture = readBytes(file);
    REQUIRE(names(capture) == Texts{probeName + ", inbound", probeName + ", outbound"});
    CHECK(capture.streams[0]->rowCount() == 1);
    CHECK(capture.streams[1]->rowCount() == 2);
    CHECK_THAT(capture.notices.at(0).text, contains("1 frame with a bad FCS"));
}

TEST_CASE("an FCS that the file declares is taken off, even if the recorder blanked it") {
    const Records records =
        eachMillisecond(4, [](auto n) { return profinetFrame(32 * n) + zeros(4); });
    std::string flagged = pcapngSection({});
    std::string described =
        pcapngSection({}, {}) + pcapngBlock(1, little(1, 4) + zeros(4) + pcapngOption(9, "\x09") +
                                                   pcapngOption(13, big(GENERATE(4, 32), 1)));
    for (const Record& record : records) {
        flagged += packetBlock(record, pcapngOption(2, little(4 << 5, 4)));
        described += packetBlock(record);
    }
    for (const std::string& file :
         {flagged, described, pcapFile(records, {.linkType = 0x24000001})}) {
        CHECK(column(readBytes(file), 0, "sequence") == Values{0, 32, 64, 96});
    }
}
