// What protocols say of themselves, in generated frames that tshark reads too.
#include "tests/capture/protocol_frames.h"
#include "tests/capture/reading.h"
#include "tests/tsn/answers.h"

#include <span>

using namespace takt::test;

namespace {

enum Command { fprd = 4, fpwr, lrw = 12, frmw = 14 };

struct Datagram {
    Command command = lrw;
    std::int64_t address = 0x10000;
    std::string data = "data";
    std::int64_t workingCounter = 3;
};

std::int64_t slaveRegister(std::int64_t offset) {
    return offset << 16 | 0x1001;
}

/// The frame as it leaves, and as it returns 30 µs later unless it is lost.
void addTrip(Records& records, std::int64_t time, const std::vector<Datagram>& datagrams,
             bool returns = true) {
    const std::int64_t index = time / millisecond % 200;
    for (int back = 0; back < (returns ? 2 : 1); ++back) {
        std::string all;
        for (const Datagram& each : datagrams) {
            all += big(each.command, 1) + big(index, 1) + little(each.address, 4) +
                   little(std::ssize(each.data) + (&each != &datagrams.back() ? 0x8000 : 0), 2) +
                   zeros(2) + each.data + little(back * each.workingCounter, 2);
        }
        records.push_back({today + time + back * std::int64_t{30'000},
                           padded(big(-1, 6) + big(std::int64_t{2} * back, 1) + "\1\1\1\1\1" +
                                  big(0x88A4, 2) + little(0x1000 + std::ssize(all), 2) + all)});
    }
}

Values packetsOf(const Json& run, const char* kind) {
    Values packets;
    for (const Json& each : those(run["events"], "kind", kind)) {
        packets.push_back(each["packet"]);
    }
    return packets;
}

Values packetsThat(const std::string& file, const std::string& filter) {
    return numbersOf(tsharkField(file, "frame.number", {"-Y", filter}));
}

} // namespace

TEST_CASE_METHOD(Takt, "EtherCAT's working counter, status code and lost frame are events") {
    Records records;
    for (std::int64_t n = 0; n < 600; ++n) {
        addTrip(records, n * millisecond,
                {{.workingCounter = n == 100   ? 2
                                    : n == 200 ? 0
                                               : 3}},
                n != 300);
    }
    addTrip(records, 600 * millisecond, {{fprd, slaveRegister(0x134), little(0x1B, 2), 1}});
    const std::string bytes = pcapFile(records);
    const Json run = json({"analyze", file("a.pcap", bytes)});

    CHECK(eventsOf(run, "working_counter", {"packet", "before", "after"}) ==
          Json::parse("[[202, 3, 2], [204, 2, 3], [402, 3, 0], [404, 0, 3]]"));
    CHECK(eventsOf(run, "loss", {"packet", "count"}) == Json::parse("[[603, 1]]"));
    CHECK(eventsOf(run, "status_code", {"text"}).dump() ==
          R"x([["slave 0x1001 reports status code 0x001b (sync manager watchdog)"]])x");
    checkRange(measurementOf(run, "response_time"), 30'000, 30'000, 0);
    CHECK(measurementOf(run, "response_time")["lost"] == 1);
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(packetsThat(bytes, "ecat.cmd == 12 && ecat.cnt != 3 && eth.src.lg == 1") ==
          Values{202, 402});
    CHECK(packetsThat(bytes, "ecat.reg.alstatuscode == 0x1b && ecat.cnt == 1") ==
          packetsOf(run, "status_code"));
}

TEST_CASE_METHOD(Takt,
                 "the reference slave's clock gives the cycle and the time left before SYNC0") {
    const int bytes = GENERATE(4, 8);
    // Its low 32 bits wrap in the run.
    constexpr std::int64_t epoch = (std::int64_t{9} << 32) - 200 * millisecond;
    Records records;
    addTrip(records, 0,
            {{fpwr, slaveRegister(0x9A0), little(millisecond, 4), 1},
             {fpwr, slaveRegister(0x990), little(epoch + millisecond + 250'000, bytes), 1}});
    for (std::int64_t n = 1; n <= 500; ++n) {
        const std::int64_t atSlave = n * millisecond + (n == 100 ? 4000 : n == 400 ? 260'000 : 0);
        // The host's own timestamps are far noisier.
        addTrip(records, atSlave + n % 7 * 9000,
                {{}, {frmw, slaveRegister(0x910), little(epoch + atSlave, bytes), 2}});
    }
    const Json run = json({"analyze", file("a.pcap", pcapFile(records))});

    const Json cycle =
        those(run["measurements"], "name", "EtherCAT cycle by the reference slave's clock").at(0);
    checkRange(cycle, -260'000, 260'000, 0);
    CHECK(cycle["stats_ns"]["p50"] == 0);
    checkRange(measurementOf(run, "sync0_margin"), -10'000, 250'000, 0);
    CHECK(packetsOf(run, "missed_sync0") == Values{802});
}

TEST_CASE_METHOD(Takt, "each POWERLINK node has its response times and missing responses") {
    Records records;
    for (std::int64_t n = 0; n < 300; ++n) {
        const std::int64_t start = today + n * millisecond;
        records.push_back({start, startOfCycle(n * 1000)});
        for (const std::int64_t node : {1, 2}) {
            records.push_back({start + node * 100'000,
                               padded(ethernetFrame(0x88AB, big(0x0300F0 + (node << 8), 3)))});
            if (node == 1 || n != 77) {
                records.push_back({start + node * 102'000 + (n == 9 ? 500 : 0),
                                   padded(ethernetFrame(0x88AB, big(0x04FF00 + node, 3)))});
            }
        }
    }
    const std::string bytes = pcapFile(records);
    const Json run = json({"analyze", file("a.pcap", bytes)});

    checkRange(measurementOf(run, "response_time", 0), 2000, 2500, 0);
    checkRange(measurementOf(run, "response_time", 1), 4000, 4500, 0);
    CHECK(fieldsOf(those(run["measurements"], "metric", "response_time"), {"lost"}) ==
          Json::parse("[[0], [1]]"));
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(measurementOf(run, "response_time", 1)["stats_ns"]["count"] ==
          packetsThat(bytes, "epl.pres && epl.src == 2").size());
}

TEST_CASE_METHOD(Takt, "PROFINET's data status and smpSynch are events when they change") {
    const std::string profinet = pcapFile(eachMillisecond(300, [](std::int64_t n) {
        return ethernetFrame(0x8892, big(0x8001, 2) + zeros(40) + big(32 * n, 2) +
                                         big(n >= 250 ? 0x2500 : 0x3500, 2));
    }));
    const std::string values = pcapFile(eachMillisecond(300, [](std::int64_t n) {
        std::string frame = sampledValues(n);
        frame[frame.find("\x85\x01") + 2] = n >= 280 ? 0 : 2;
        return frame;
    }));
    CHECK(
        eventsOf(json({"analyze", file("a.pcap", profinet)}), "data_status", {"packet", "text"}) ==
        Json::parse(R"([[251, "its data status is 0x25: primary, valid, stop"]])"));
    CHECK(eventsOf(json({"analyze", file("b.pcap", values)}), "sample_sync",
                   {"packet", "before", "after"}) == Json::parse("[[281, 2, 0]]"));
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(packetsThat(profinet, "pn_rt.ds == 0x25").at(0) == 251);
    CHECK(packetsThat(values, "sv.smpSynch == 0").at(0) == 281);
}

TEST_CASE_METHOD(Takt, "a DDS writer is named by its topic, even if discovery comes after it") {
    const std::string list = big(0x00030000, 4) + little(0x5A, 2) + little(16, 2) + "participant1" +
                             big(0x102, 4) + little(5, 2) + little(16, 2) + little(11, 4) +
                             "rt/cmd_vel" + zeros(2) + little(1, 4);
    Records records = eachMillisecond(200, [](std::int64_t n) { return rtps(n + 1, true); });
    const std::string frame = rtpsFrame(big(0x1505, 2) + little(20 + std::ssize(list), 2) +
                                        rtpsData(1, 0x3C2).substr(4) + list);
    const std::string datagram = frame.substr(14 + 20);
    const bool fragmented = GENERATE(false, true);
    for (const std::string& each :
         !fragmented
             ? Texts{frame}
             : Texts{
                   ethernetFrame(0x0800, ipv4(datagram.substr(0, 64), {.flagsAndOffset = 0x2000})),
                   ethernetFrame(0x0800, ipv4(datagram.substr(64), {.flagsAndOffset = 8}))}) {
        records.push_back({today + 200 * millisecond, each});
    }
    const std::string bytes = pcapFile(records);
    CHECK_THAT(
        json({"analyze", file("a.pcap", bytes)})["measurements"][0]["name"].get<std::string>(),
        contains("rt/cmd_vel: RTPS"));
    SKIP_UNLESS(hasTshark(), "no tshark");
    CHECK(tsharkField(bytes, "rtps.param.topicName").back() == "rt/cmd_vel");
}

TEST_CASE_METHOD(Takt,
                 "a node that never answers, or stops in the last cycles, is no cycle that held") {
    const std::int64_t answers = GENERATE(0, 294, 299);
    Records records;
    for (std::int64_t n = 0; n < 300; ++n) {
        for (const std::int64_t node : {1, 2}) {
            const std::int64_t asked = today + n * millisecond + node * 100'000;
            records.push_back(
                {asked, padded(ethernetFrame(0x88AB, big(0x0300F0 + (node << 8), 3)))});
            if (node == 1 || n < answers) {
                records.push_back(
                    {asked + 2000, padded(ethernetFrame(0x88AB, big(0x04FF00 + node, 3)))});
            }
        }
    }
    const std::string capture = file("a.pcap", pcapFile(records));
    json({"import", capture});
    // The capture ends on the last request, whose answer is not due yet.
    const bool held = answers == 299;
    CHECK(eventsOf(json({"show", "1"}), "no_answer", {"packet", "after"}) ==
          (held ? Json::array() : Json::array({Json::array({4 * answers + 3, 299 - answers})})));
    CHECK((run({"analyze", capture}).out.find("did not hold") == std::string::npos) == held);
    CHECK(run({"check", "1", "--limit", "lost<=0"}).status == (held ? 0 : 4));
}

TEST_CASE_METHOD(Takt, "EtherCAT has not held if no slave works or one has an error, and may not "
                       "have if it is sliced") {
    const auto [workingCounter, code, words] =
        GENERATE(std::tuple(0, 0, "working counter is 0 throughout"),
                 std::tuple(3, 0x1B, "did not hold: it reported trouble (slave 0x1001"));
    Records records;
    for (std::int64_t n = 0; n < 200; ++n) {
        addTrip(records, n * millisecond, {{.data = zeros(60), .workingCounter = workingCounter}});
    }
    addTrip(records, 200 * millisecond, {{fprd, slaveRegister(0x134), little(code, 2), 1}});
    CHECK_THAT(run({"analyze", file("a.pcap", pcapFile(records))}).out, contains(words));
    std::string sliced = pcapngSection({});
    for (const Record& each : std::span(records).first(400)) {
        sliced += packetBlock(each, "", 40);
    }
    const Finished cut = run({"analyze", file("b.pcapng", sliced)});
    CHECK_THAT(cut.out, contains("may not have held"));
    CHECK_THAT(cut.err, contains("cut off frames of EtherCAT"));
}

TEST_CASE_METHOD(Takt, "an EtherCAT frame that no slave worked on has still made its round trip") {
    Records records;
    for (std::int64_t n = 0; n < 200; ++n) {
        addTrip(records, n * millisecond, {{.data = zeros(60), .workingCounter = n == 90 ? 0 : 3}});
    }
    const Json trip = json({"delay", file("a.pcap", pcapFile(records))})["measurements"].at(0);
    CHECK(trip["stats_ns"]["count"] == 200);
    CHECK(trip["lost"] == 0);
}

TEST_CASE_METHOD(Takt, "streams of one capture are plotted from one zero") {
    Records records;
    for (std::int64_t n = 0; n < 1000; ++n) {
        records.push_back({today + n * millisecond, startOfCycle(n * 1000)});
        if (n >= 600) {
            records.push_back(
                {today + n * millisecond + (n == 700 ? 77'000 : 5000), profinetFrame(32 * n)});
        }
    }
    json({"import", file("a.pcap", pcapFile(records))});
    const auto plotted = [&](const char* span) {
        json({"plot", "1", "--measurement", "SoC", "--measurement", "PROFINET", "--kind", "time",
              "--span", span, "-o", path("a.svg")});
        return readFile(path("a.svg")).find("Period deviation (µs") != std::string::npos;
    };
    CHECK(plotted("650ms..750ms"));
    CHECK(!plotted("50ms..150ms"));
}
