#include "tests/capture/frames.h"
#include "tests/capture/reading.h"
#include "tests/support/catch.h"

using namespace takt;
using namespace takt::test;

namespace {

const std::string preamble(7, '\x55');

/// PROFINET, whose counter is right only if exactly the tap's bytes were taken off its end.
Records wire(std::int64_t count = 20) {
    Records records = eachMillisecond(count, [](auto n) { return profinetFrame(32 * n); });
    for (std::size_t n = 0; n < records.size(); ++n) {
        records[n].time += std::int64_t(n % 4) * 5;
    }
    return records;
}

/// As a host records what a tap sends it: late, and unevenly.
Records atHost(Records records) {
    for (std::size_t n = 0; n < records.size(); ++n) {
        records[n].time += 80'000 + std::int64_t(n % 3) * 7000;
    }
    return records;
}

void checkTapped(const Capture& capture, const Records& sent, int port,
                 const std::string& timestamps) {
    CHECK(capture.notices.empty());
    REQUIRE(capture.streams.size() == 1);
    CHECK(column(capture, 0, "time") == timesOf(sent));
    CHECK(column(capture, 0, "sequence").back() == 32 * (std::ssize(sent) - 1) % 65536);
    CHECK(infoOf(capture).stream.value().interface == port);
    CHECK(infoOf(capture).stream.value().tapTimestamped);
    CHECK(capture.timestampSource == "tap");
    CHECK_THAT(capture.timestamps, contains(timestamps));
}

std::string secondsAndNanos(Nanos time) {
    return big(time / second, 4) + big(time % second, 4);
}

std::string livePrefix(int port, std::int64_t ticks, std::int64_t length) {
    return little(6, 4) + little(32 + length, 4) + little(port, 4) + little(ticks >> 32, 4) +
           little(ticks, 4) + little(length, 4) + little(length, 4);
}

std::string et2000(Nanos time, int flags) {
    return big(0x010105100000, 6) + little(flags, 2) + little(time, 8);
}

std::string metamako(Nanos time, int flags) {
    return secondsAndNanos(time) + big(flags, 1) + big(9, 2) + big(5, 1);
}

} // namespace

TEST_CASE("ProfiShark's full frames") {
    const std::string lead = GENERATE(false, true) ? preamble : "\x50" + preamble.substr(2);
    Records records =
        changed(wire(), [&](const Record& each) { return lead + '\xD5' + withFcs(each.bytes); });
    for (Record& record : records) {
        record.interface = 3;
    }
    const auto resolution = GENERATE(as<std::uint8_t>(), 9, 0x80 + 32);
    const std::string file =
        pcapngSection(records, {4, {.linkType = 274, .resolution = resolution}});
    const Capture capture = readBytes(file);
    checkTapped(capture, wire(), 3, "full frame");
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(file, "frame.time_epoch", {"-Y", "pn_rt"})) ==
          column(capture, 0, "time"));
}

// tshark has no dissector for this prefix.
TEST_CASE("ProfiShark's live prefix gives the time only if that keeps pace with the host's") {
    const auto live = [](const std::function<std::int64_t(Nanos)>& ticks) {
        return readBytes(pcapFile(atHost(changed(wire(6000), [&](const Record& each) {
            return livePrefix(2, ticks(each.time), 64) + withFcs(each.bytes);
        }))));
    };
    checkTapped(live([](Nanos time) { return time; }), wire(6000), 2, "live prefix");
    checkTapped(live([](Nanos time) { return time / second << 32 | time % second; }), wire(6000), 2,
                "live prefix");

    // The high word stands still, or is no part of the time at all. The low one wraps in these 6 s.
    for (const std::int64_t noise : {0, 977}) {
        const Capture low = live(
            [&](Nanos time) { return (time % 1000 * noise % 1000) << 32 | (time & 0xffffffff); });
        CHECK(column(low, 0, "time").size() == 6000);
        CHECK(low.timestampSource == "tap");
        CHECK(low.notices.empty());
        CHECK(column(low, 0, "time").back() - column(low, 0, "time").front() ==
              wire(6000).back().time - wire(6000).front().time);
    }

    const Capture unknown = live([](Nanos time) { return time / 8; });
    CHECK(column(unknown, 0, "time") == timesOf(atHost(wire(6000))));
    CHECK(unknown.timestampSource == "host");
    CHECK_FALSE(infoOf(unknown).stream.value().tapTimestamped);
}

TEST_CASE("the host's own frames among ProfiShark's live ones are left out") {
    Records records = atHost(changed(wire(6000), [&](const Record& each) {
        return livePrefix(2, each.time, 64) + withFcs(each.bytes);
    }));
    records.insert(records.begin(), {records.front().time, wire()[0].bytes});
    const Capture capture = readBytes(pcapFile(records));
    REQUIRE(capture.streams.size() == 1);
    CHECK(column(capture, 0, "time") == timesOf(wire(6000)));
    REQUIRE(capture.notices.size() == 1);
    CHECK(capture.notices[0].code == "hosts_own_frames");
    CHECK_FALSE(capture.notices[0].isDoubt());
}

TEST_CASE("ProfiShark's live prefix is taken off where its lengths agree, and names the port") {
    const std::string frame = withFcs(narrowRecords(1)[0].bytes);
    const auto prefixed = [&](int port, std::int64_t length) {
        return Record{today, livePrefix(port, 0, length) + frame};
    };
    const Capture capture = readBytes(pcapFile({prefixed(2, std::ssize(frame)),
                                                prefixed(3, std::ssize(frame)), prefixed(2, 900)}),
                                      {Filter("udp")});
    REQUIRE(names(capture) == Texts{probeName + " on interface 2", probeName + " on interface 3"});
    CHECK(capture.streams[0]->rowCount() == 1);
}

TEST_CASE("netANALYZER, plain and transparent") {
    const bool transparent = GENERATE(false, true);
    const PcapForm form{.linkType = transparent ? 241U : 240U};
    const auto recorded = [&](const std::string& frame, int status) {
        const std::string body = (transparent ? preamble + '\xD5' : "") + withFcs(frame);
        return little(status | (transparent ? 0x200 : 0) | 1 << 10 | 2 << 14 |
                          std::ssize(body) << 16,
                      4) +
               body;
    };
    Records records = changed(wire(), [&](const Record& each) { return recorded(each.bytes, 0); });
    const std::string file = pcapFile(records, form);
    const Capture capture = readBytes(file);
    checkTapped(capture, wire(), 2, "netANALYZER");

    records[3].bytes = recorded(wire()[3].bytes, 4);
    records[4].bytes = recorded(wire()[4].bytes, 0x100);
    CHECK(readBytes(pcapFile(records, form)).streams.at(0)->rowCount() == 18);

    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(file, "frame.time_epoch", {"-Y", "netanalyzer.port == 2"})) ==
          column(capture, 0, "time"));
}

TEST_CASE("netANALYZER's overflow is the capture's own drop, and its ticks are no frames") {
    const auto report = [](std::int64_t type, int state) {
        return Record{today + second, little(type << 28 | 2 << 10 | state, 4)};
    };
    Records records = changed(wire(), [](const Record& each) {
        return little(2 << 10 | 64 << 16, 4) + withFcs(each.bytes);
    });
    records.push_back(report(3, 0));
    const Capture sound = readBytes(pcapFile(records, {.linkType = 240}));
    checkTapped(sound, wire(), 0, "netANALYZER");
    CHECK(infoOf(sound).stream.value().captureEnd == today + second);

    records.insert(records.end(), {report(2, 0x30), report(2, 0x31)});
    const std::string file = pcapFile(records, {.linkType = 240});
    const Capture capture = readBytes(file);
    CHECK(capture.drops == 1);
    REQUIRE(capture.notices.size() == 1);
    CHECK(capture.notices[0].code == "capture_overflow");
    CHECK(capture.notices[0].isDoubt());
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(tsharkField(file, "_ws.col.Info", {"-Y", "frame.number == 22"}) ==
          Texts{"Buffer overflow"});
}

TEST_CASE("ET2000's timestamp, first or last") {
    const bool first = GENERATE(false, true);
    const std::string file = pcapFile(atHost(changed(wire(), [&](const Record& each) {
        const std::string timestamp = et2000(each.time, 0x2020);
        return first ? timestamp + each.bytes : each.bytes + timestamp;
    })));
    const Capture capture = readBytes(file);
    checkTapped(capture, wire(), 2, "ET2000");
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(file, "esl.timestamp",
                                {"--enable-protocol", "esl", "--enable-heuristic", "esl_eth"})) ==
          column(capture, 0, "time"));
}

TEST_CASE("ET2000's timestamp is found before an FCS that the host kept, and marks errors") {
    Records records = atHost(changed(wire(), [](const Record& each) {
        return withFcs(withFcs(each.bytes) + et2000(each.time, 0xA000));
    }));
    checkTapped(readBytes(pcapFile(records)), wire(), 8, "ET2000");
    records[5].bytes = withFcs(wire()[5].bytes + "bad!" + et2000(today, 0xB000));
    CHECK_THAT(readBytes(pcapFile(records)).notices.at(0).text, contains("1 frame with a bad FCS"));
}

TEST_CASE("Metamako's trailer, with and without extensions and a new FCS") {
    // Read backwards: a fraction of a ns, then a sequence number that is marked as the last.
    const std::string extensions = GENERATE(std::string(), big(0x00070020, 4) + big(0x80000001, 4));
    const bool newFcs = GENERATE(false, true);
    const std::string file = pcapFile(atHost(changed(wire(), [&](const Record& each) {
        const std::string bytes =
            withFcs(each.bytes) + extensions + metamako(each.time, extensions.empty() ? 1 : 3);
        return newFcs ? withFcs(bytes) : bytes;
    })));
    const Capture capture = readBytes(file);
    checkTapped(capture, wire(), 5, "Metamako");

    SKIP_UNLESS(hasTshark(), "no tshark");
    // tshark seeks a trailer only after a payload that declares its length. Its time is
    // printed as a date, so this takes its difference from the record's.
    const std::string overUdp = pcapFile(atHost(changed(narrowRecords(20), [&](const Record& each) {
        const std::string bytes =
            withFcs(each.bytes) + extensions + metamako(each.time, extensions.empty() ? 1 : 3);
        return newFcs ? withFcs(bytes) : bytes;
    })));
    const Values differences = numbersOf(
        tsharkField(overUdp, "metamako.tdiff",
                    {"--enable-heuristic", "metamako_eth", "-Y", "metamako.srcport == 5"}));
    Values theirs = timesOf(atHost(narrowRecords(20)));
    REQUIRE(differences.size() == theirs.size());
    // The host's time is the later. tshark's versions differ in the sign.
    std::ranges::transform(theirs, differences, theirs.begin(), [](Nanos host, Nanos difference) {
        return host - std::abs(difference);
    });
    CHECK(column(readBytes(overUdp), 0, "time") == theirs);
}

TEST_CASE("Metamako's other flags are valid, and a degraded timestamp is a doubt") {
    const auto flagged = [](int flags) {
        return readBytes(pcapFile(atHost(changed(wire(), [&](const Record& each) {
            return withFcs(each.bytes) + metamako(each.time, each.time % 10 == 5 ? flags : 1);
        }))));
    };
    for (const int flags : {0x05, 0x21, 0x25}) {
        checkTapped(flagged(flags), wire(), 5, "Metamako");
    }
    const Capture capture = flagged(0x11);
    CHECK(column(capture, 0, "time") == timesOf(wire()));
    REQUIRE(capture.notices.size() == 1);
    CHECK(capture.notices[0].code == "degraded_timestamps");
    CHECK(capture.notices[0].isDoubt());
    CHECK_THAT(capture.notices[0].text, contains("10 frames"));
}

TEST_CASE("a capture's span is on the clock of the stream that is judged by it") {
    Records records = changed(wire(), [](const Record& each) {
        return withFcs(each.bytes) + metamako(each.time - 37 * second, 1);
    });
    records.push_back(
        {today + second, padded(ethernetFrame(0x0806, "who has")).replace(11, 1, "\7")});
    const Capture capture = readBytes(pcapFile(records));
    CHECK(infoOf(capture, 0).stream.value().captureEnd == wire().back().time - 37 * second);
    CHECK(infoOf(capture, 1).stream.value().captureEnd == today + second);
}

TEST_CASE("Metamako's bad frames are left out, and padding is not taken for one") {
    Records records = changed(
        wire(), [](const Record& each) { return withFcs(each.bytes) + metamako(each.time, 1); });
    records[0].bytes = wire()[0].bytes + "bad!" + metamako(today, 0);
    records.push_back({today, padded(ethernetFrame(0x0806, "who has")).replace(11, 1, "\7")});
    const Capture capture = readBytes(pcapFile(records));
    CHECK_THAT(capture.notices.at(0).text, contains("1 frame with a bad FCS"));
    REQUIRE(capture.streams.size() == 2);
    CHECK(capture.streams[0]->rowCount() == 19);
    CHECK(column(capture, 1, "time") == Values{today});
}

TEST_CASE("a preempted frame is put together, and has the time of its first piece") {
    const std::string starts = "\xE6\x4C\x7F\xB3";
    const std::string continuations = "\x61\x52\x9E\x2A";
    const auto moreFollows = [](const std::string& soFar) {
        std::string crc = fcsOf(soFar);
        crc[0] = char(~crc[0]);
        crc[1] = char(~crc[1]);
        return crc;
    };
    Records records;
    Values begun;
    for (std::size_t n = 0; n < 4; ++n) {
        const Nanos time = begun.emplace_back(today + std::int64_t(n) * millisecond);
        const std::string frame = profinetFrame(std::int64_t(n)).insert(20, zeros(120));
        const std::string next = preamble.substr(1) + continuations[n];
        records.insert(
            records.end(),
            {{time, preamble + starts[n] + frame.substr(0, 60) + moreFollows(frame.substr(0, 60))},
             {time + 1000, preamble + '\xD5' + withFcs(padded(udpFrame(1, "express")))},
             {time + 2000,
              next + '\xE6' + frame.substr(60, 60) + moreFollows(frame.substr(0, 120))},
             {time + 3000, next + '\x4C' + frame.substr(120) + fcsOf(frame)}});
    }
    const std::string file = pcapFile(records, {.linkType = 274});
    const Capture capture = readBytes(file);
    CHECK(capture.notices.empty());
    CHECK(column(capture, 0, "time").size() == 4);
    CHECK(column(capture, 1, "time") == begun);
    CHECK(column(capture, 1, "sequence") == Values{0, 1, 2, 3});

    records.erase(records.begin() + 3);
    const Capture broken = readBytes(pcapFile(records, {.linkType = 274}));
    CHECK(column(broken, 1, "sequence") == Values{1, 2, 3});
    CHECK_THAT(broken.notices.at(0).text, contains("1 frame whose preempted pieces"));

    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(numbersOf(tsharkField(file, "pn_rt.cycle_counter")) == column(capture, 1, "sequence"));
}

TEST_CASE("a trailer is read as the user describes it, or found if it follows an FCS") {
    struct Layout {
        std::string text;
        std::function<std::string(Nanos)> bytes;
        bool found = true;
    };
    for (const Layout& layout : std::vector<Layout>{
             {"ns,big,8", [](Nanos time) { return big(time, 8); }},
             {"ns,little,10", [](Nanos time) { return little(time, 8) + "id"; }},
             {"s-ns,big,12", [](Nanos time) { return secondsAndNanos(time) + "port"; }},
             {"s-ns,little,8",
              [](Nanos time) { return little(time / second, 4) + little(time % second, 4); }},
             {"32.32,big,8",
              [](Nanos time) {
                  return big(time / second, 4) +
                         big(((time % second << 32) + second - 1) / second, 4);
              }},
             {"5ns,big,8", [](Nanos time) { return big(time / 5, 8); }, false}}) {
        CAPTURE(layout.text);
        const auto file = [&](bool fcs) {
            return pcapFile(atHost(changed(wire(6000), [&](const Record& each) {
                return (fcs ? withFcs(each.bytes) : each.bytes) + layout.bytes(each.time);
            })));
        };
        const CaptureOptions described{.trailer = Trailer::parse(layout.text)};
        checkTapped(readBytes(file(false), described), wire(6000), 0, layout.text);
        checkTapped(readBytes(file(true), described), wire(6000), 0, layout.text);
        const Capture unaided = readBytes(file(true));
        if (layout.found) {
            checkTapped(unaided, wire(6000), 0, layout.text);
        } else {
            CHECK_THAT(unaided.notices.at(0).text, contains("trailer of 8 bytes"));
            CHECK(column(unaided, 0, "time") == timesOf(atHost(wire(6000))));
        }
    }
}

TEST_CASE("a trailer that is described wrongly is refused, or warned of") {
    for (const char* text : {"", "ns,big", "ns,big,7", "ns,big,65", "ns,middle,8", "days,big,8"}) {
        CHECK_THROWS_AS(Trailer::parse(text), InputError);
    }
    const Capture capture =
        readBytes(pcapFile(narrowRecords(20)), {.trailer = Trailer::parse("ns,big,16")});
    CHECK_THAT(capture.notices.at(0).text, contains("do not rise and keep pace"));
}
