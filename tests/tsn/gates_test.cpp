// Generated traffic with planted faults, against a schedule of 1 ms.
#include "tests/capture/frames.h"
#include "tests/tsn/answers.h"
#include "tests/tsn/ptp_link.h"

#include <map>
#include <span>

using namespace takt::test;

namespace {

/// PCP 3 has the first 200 µs, PCP 2 the next 400, and the rest the end.
const std::string schedule =
    "tc qdisc add dev eth0 root handle 100 taprio num_tc 3 map 2 2 1 0 2 2 2 2 queues 1@0 1@1 1@2 "
    "base-time 0 sched-entry S 01 200000 sched-entry S 02 400000 sched-entry S 04 400000";
constexpr std::int64_t cycles = 9000;
/// Of 1,000 bytes with their preamble, at 1 Gbit/s.
constexpr std::int64_t longFrameNs = 8000;

struct GatedLink : Takt {
    /// By cycle: when the frame of PCP 3 or of PCP 2 leaves, if not at its usual time.
    std::map<std::int64_t, std::int64_t> control;
    std::map<std::int64_t, std::int64_t> video;
    std::int64_t controlAt = 20'000;
    std::vector<PtpLink> links{{}};
    Records records;

    std::string capture(bool withPtp) {
        records.clear();
        for (const PtpLink& each : std::span(links).first(withPtp ? links.size() : 0)) {
            std::ranges::move(each.records(), std::back_inserter(records));
        }
        for (std::int64_t n = 0; n < cycles; ++n) {
            const auto add = [&](const auto& planted, std::int64_t usual, int pcp,
                                 const std::string& payload) {
                const std::int64_t start =
                    n * millisecond + (planted.contains(n) ? planted.at(n) : usual);
                // The tap timestamps a frame where PTP does, after the delimiter.
                records.push_back({PtpLink::tapTime(start + 64 + PtpLink::masterDelay),
                                   udpFrame(std::uint16_t(5000 + pcp), payload, pcp << 13 | 5)});
            };
            add(control, controlAt + n * 7919 % 151 * 1000, 3, rtpPayload(7, n));
            std::string payload = rtpPayload(8, n);
            payload.resize(1000 - 12 - 46);
            add(video, 210'000 + n * 7919 % 371 * 1000, 2, payload);
        }
        return file("link.pcapng", tapFile(records));
    }

    std::int64_t packetAt(std::int64_t cycle, std::int64_t phase) const {
        const std::int64_t time =
            PtpLink::tapTime(cycle * millisecond + phase + 64 + PtpLink::masterDelay);
        return std::ranges::find(records, time, &Record::time) - records.begin() + 1;
    }

    Json gates(const std::string& source, std::vector<std::string> words, int status) const {
        words.insert(words.begin(), {"gates", source, "--json"});
        const Finished finished = run(words);
        INFO(finished.err << finished.out.substr(0, 3000));
        REQUIRE(finished.status == status);
        return Json::parse(finished.out);
    }
    Json check(const std::string& source, int status) const {
        return gates(source, {"--schedule", schedule, "--rate", "1Gbit"}, status);
    }
};

} // namespace

TEST_CASE_METHOD(GatedLink, "a sound link passes on the network's time, with each class's margin") {
    const Json found = check(capture(true), 0);
    CHECK(std::tuple(found["clock"], found["violations"], found["uncertain"]) ==
          std::tuple("ptp", 0, 0));
    CHECK(found["classes"][0]["frames"] == cycles);
    CHECK_THAT(found["classes"][0]["min_margin_ns"].get<double>(), near(20'000, 2));
    CHECK_THAT(found["classes"][1]["min_margin_ns"].get<double>(), near(10'000, 2));
    CHECK(found["frames_left_out"] == 3 * PtpLink().syncs);
}

TEST_CASE_METHOD(GatedLink, "a priority for a stream that is not there is refused") {
    json({"import", capture(true)});
    for (const char* priority : {"nothing=3", "probe xyz=3"}) {
        CHECK_THAT(run({"gates", "1", "--schedule", file("tc", schedule), "--rate", "1Gbit",
                        "--priority", priority})
                       .err,
                   contains("that priority is for none"));
    }
}

TEST_CASE_METHOD(GatedLink, "each planted violation is found by its packet, kind and margin") {
    control = {{1000, -300}, {2000, 700'000}, {4000, millisecond + 5000}};
    video = {{3000, 600'000 - longFrameNs + 1500}};
    const Json found = check(capture(true), 1);

    CHECK(std::tuple(found["violations"], found["missed_windows"]) == std::tuple(3, 1));
    CHECK(fieldsOf(found["worst"], {"packet", "kind"}) ==
          Json::array({Json::array({packetAt(2000, 700'000), "closed"}),
                       Json::array({packetAt(3000, video[3000]), "overran"}),
                       Json::array({packetAt(1000, -300), "early"}),
                       Json::array({packetAt(4001, 5000), "missed_window"})}));
    CHECK_THAT(found["worst"][1]["margin_ns"].get<double>(), near(-1500, 2));
    CHECK_THAT(found["worst"][2]["margin_ns"].get<double>(), near(-300, 2));
}

TEST_CASE_METHOD(GatedLink, "a margin within the clock's uncertainty is inconclusive") {
    control = {{1000, GENERATE(-20, 20)}};
    const Json found = check(capture(true), 4);
    CHECK(std::tuple(found["violations"], found["uncertain"]) == std::tuple(0, 1));
}

TEST_CASE_METHOD(GatedLink, "a stream that is always outside its gate fails by PTP") {
    controlAt = 620'000;
    CHECK(check(capture(true), 1)["classes"][0]["violations"] == cycles);
}

TEST_CASE_METHOD(GatedLink, "a limit on missed windows passes only if they could be counted") {
    const auto statusOf = [&](const std::string& source) {
        const std::string id = json({"import", source})["runs"][0]["id"].dump();
        run({"gates", id, "--schedule", schedule, "--rate", "1Gbit"});
        return run({"check", id, "--limit", "missed_windows<=0"}).status;
    };
    CHECK(statusOf(capture(false)) == 0);
    Records uncounted =
        eachMillisecond(500, [](auto) { return udpFrame(9, "plain", 3 << 13 | 5); });
    const std::string plain = file("plain.pcapng", tapFile(uncounted));
    CHECK(statusOf(plain) == 4);
    CHECK(check(plain, 0)["missed_windows"].is_null());
    // Nor does it hide a violation.
    control = {{2000, 700'000}};
    CHECK(statusOf(capture(true)) == 4);
}

TEST_CASE_METHOD(GatedLink, "without PTP the phase is fitted, and only the shape is checked") {
    const Json sound = check(capture(false), 0);
    CHECK(sound["clock"] == "fit");
    CHECK(hasNotice(sound, "shape_only"));
    control = {{2000, 700'000}};
    const Json sick = check(capture(false), 1);
    CHECK(fieldsOf(sick["worst"], {"packet"}) ==
          Json::array({Json::array({packetAt(2000, 700'000)})}));
    CHECK_THAT(run({"gates", path("link.pcapng"), "--schedule", schedule}).err,
               contains("Give --rate"));
}

TEST_CASE_METHOD(GatedLink, "without a schedule, the cycle and windows are proposed") {
    const Json found = gates(capture(false), {"--rate", "1Gbit"}, 0);
    CHECK(found["cycle_ns"] == millisecond);
    CHECK(found["verdict"].is_null());
    REQUIRE(found["classes"].size() == 2);
    const auto length = [&](int pcp) {
        const Json window = those(found["classes"], "class", pcp).at(0)["windows_ns"].at(0);
        return window[1].get<double>() - window[0].get<double>();
    };
    const std::string entries = found["proposed_entries"];
    gates(path("link.pcapng"),
          {"--rate", "1Gbit", "--schedule", "taprio num_tc 4 map 0 1 2 3 " + entries}, 0);
    CHECK_THAT(length(3), near(150'000, 5000));
    CHECK_THAT(length(2), near(370'000 + longFrameNs, 5000));
}

TEST_CASE_METHOD(GatedLink, "a run keeps its schedule for limits, figures and reports") {
    control = {{2000, 700'000}};
    json({"import", capture(true), "--origin", "generated"});
    CHECK(run({"check", "1", "--limit", "violations<=0"}).status == 4);
    check("1", 1);
    std::filesystem::remove(path("link.pcapng"));
    CHECK(run({"check", "1", "--limit", "violations<=0"}).status == 1);
    CHECK(run({"check", "1", "--limit", "violations<=1"}).status == 0);
    gates("1", {"-o", path("violations.csv")}, 1);
    CHECK_THAT(readFile(path("violations.csv")),
               contains("\n" + std::to_string(packetAt(2000, 700'000)) + ","));
    json({"plot", "1", "--kind", "gates", "-o", path("gates.svg")});
    CHECK_THAT(readFile(path("gates.svg")),
               contains("Class 2") && contains("1 violation") && contains("generated"));
    json({"report", "1", "-o", path("report.html")});
    CHECK_THAT(readFile(path("report.html")), contains("Least margin"));
    CHECK(gates("1", {"--forget"}, 0)["proposed"] == true);
}

TEST_CASE_METHOD(Takt, "a frame that leaves before its credit is back is a violation") {
    // At 20 Mbit/s, 1,000 bytes of credit take 400 µs.
    const std::string shaper = "cbs idleslope 20000 sendslope -980000 hicredit 30 locredit -980";
    const std::int64_t early = GENERATE(0, 30'000);
    Records records;
    for (std::int64_t n = 0; n < 500; ++n) {
        records.push_back(
            {today + n * 400'000 - (n >= 300 ? early : 0), udpFrame(5000, zeros(1000 - 24 - 42))});
    }
    const Finished finished =
        run({"gates", file("a.pcap", pcapFile(records)), "--json", "--schedule", shaper});
    CHECK(fieldsOf(Json::parse(finished.out)["worst"], {"packet", "kind"}) ==
          Json::parse(early > 0 ? R"([[301, "credit"]])" : "[]"));
    CHECK(finished.status == (early > 0 ? 1 : 0));

    json({"import", path("a.pcap")});
    const std::string taprio =
        "taprio num_tc 1 map 0 queues 1@0 base-time 0 sched-entry S 01 400000\n";
    const Finished gated = run({"gates", "1", "--json", "--schedule", taprio + shaper});
    // No priority is moved to a class whose gate never opens.
    CHECK(Json::parse(gated.out)["classes"].size() == 1);
    REQUIRE(run({"plot", "1", "--kind", "gates", "-o", path("a.svg")}).status == 0);
    CHECK((readFile(path("a.svg")).find("without credit") != std::string::npos) == (early > 0));
}

TEST_CASE_METHOD(GatedLink, "of two PTP domains the lowest is taken, which the result says") {
    links = {{.domain = 1,
              .masterNumber = 3,
              .peerDelay = false,
              .syncs = 81,
              .error = [](std::int64_t) { return 333'000; }},
             {}};
    const Json found = check(capture(true), 0);
    CHECK(hasNotice(found, "domain_assumed"));
    CHECK(gates(path("link.pcapng"), {"--schedule", schedule, "--rate", "1Gbit", "--domain", "1"},
                1)["violations"] > cycles);
}

TEST_CASE_METHOD(GatedLink,
                 "frames are judged after a change of master, and a step misses no window") {
    links = GENERATE(
        std::vector<PtpLink>{{.syncs = 50}, {.masterNumber = 3, .firstSync = 51}},
        std::vector<PtpLink>{{.error = [](std::int64_t n) { return n >= 50 ? second : 0; }}});
    control = {{8000, 700'000}};
    const Json found = check(capture(true), 1);
    CHECK(fieldsOf(found["worst"], {"packet"}) ==
          Json::array({Json::array({packetAt(8000, 700'000)})}));
    CHECK(hasNotice(found, "no_network_time"));
    CHECK(!hasNotice(found, "gate_uncertain"));
}

TEST_CASE_METHOD(GatedLink, "a clock that PTP does not tell is never passed off as checked") {
    const std::string file = capture(true);
    CHECK(hasNotice(gates(file, {"--schedule", schedule, "--rate", "1Gbit", "--filter", "vlan"}, 4),
                    "ptp_unusable"));
    const Json local =
        gates(file, {"--schedule", schedule + " clockid CLOCK_MONOTONIC", "--rate", "1Gbit"}, 0);
    CHECK(local["clock"] == "fit");
    CHECK(hasNotice(local, "timescale_unknown"));
    // 37 s are whole cycles.
    CHECK(gates(file, {"--schedule", schedule + " clockid CLOCK_REALTIME", "--rate", "1Gbit"},
                0)["clock"] == "ptp");
}
