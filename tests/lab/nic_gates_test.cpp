// The plan with three classes and real ptp4l, as guest/scenarios/nic-gates.sh ran it, against the
// virtual NIC's own record of each frame.
#include "tests/capture/reading.h"
#include "tests/lab/support/nic_run.h"
#include "tests/tsn/answers.h"

#include <set>
#include <sstream>

using namespace takt::test;

namespace {

/// The virtual cable takes 500 ns, and its tap sees each frame as it leaves.
constexpr double tapToEitherEnd = 250;

/// With the tap's capture as run 2.
struct TappedRun : NicRun {
    explicit TappedRun(const std::string& name) : NicRun(name) {
        json({"import", result(".pcapng"), "--origin", "emulated"});
    }

    Json gates(std::vector<std::string> words) const {
        words.insert(words.begin(), {"gates", "--json"});
        return Json::parse(run(words).out);
    }

    /// By packet, of the measurements whose names have those words.
    std::map<std::int64_t, double> samples(const std::string& words) const {
        json({"export", "2", "--every-stream", "-o", path("all.csv")});
        std::map<std::int64_t, double> found;
        std::istringstream lines(readFile(path("all.csv")));
        for (std::string line; std::getline(lines, line);) {
            // From the end, as a name may have a comma: left_out, value_ns, packet.
            const std::size_t value = line.rfind(',', line.rfind(',') - 1);
            if (line.find(words) != std::string::npos) {
                found[std::stoll(line.substr(line.rfind(',', value - 1) + 1))] =
                    std::stod(line.substr(value + 1));
            }
        }
        return found;
    }

    /// Those that began outside their queue's window, by the NIC's own clock.
    std::set<std::int64_t> leakedPackets(std::optional<int> udpPort = {}) const {
        const std::map<int, std::pair<std::int64_t, std::int64_t>> windows{
            {2, {0, 200'000}}, {1, {200'000, 600'000}}, {0, {600'000, 1'000'000}}};
        std::set<std::int64_t> packets;
        for (const TrueFrame& each : truth(udpPort)) {
            const auto [opens, closes] = windows.at(each.queue);
            if (const std::int64_t phase = each.nicNs % 1'000'000;
                phase < opens || phase >= closes) {
                packets.insert(each.packet);
            }
        }
        return packets;
    }
};

} // namespace

TEST_CASE("real ptp4l's time error and path delay are the virtual NIC's own") {
    const TappedRun study("sound");
    const Json tapped = study.show("2");
    const std::map<std::int64_t, double> errors = study.samples("Time error");
    REQUIRE(errors.size() > 20);
    const double slope = measurementOf(tapped, "time_error")["slope_ppm"].get<double>() / 1e6;
    std::vector<double> offsets;
    const std::vector<TrueFrame> truth = study.truth(std::nullopt);
    for (const TrueFrame& each : truth) {
        if (errors.contains(each.packet)) {
            const std::int64_t gained = each.nicNs - each.tapNs - (truth[0].nicNs - truth[0].tapNs);
            offsets.push_back(static_cast<double>(gained) -
                              slope * static_cast<double>(each.tapNs - truth[0].tapNs) -
                              errors.at(each.packet));
        }
    }
    // But for the line, which is arbitrary.
    REQUIRE(offsets.size() == errors.size());
    CHECK(std::ranges::max(offsets) - std::ranges::min(offsets) <= 1.01);
    const std::vector<Json> delays = those(tapped["measurements"], "metric", "path_delay");
    REQUIRE(delays.size() == 2);
    for (const Json& each : delays) {
        checkRange(each, tapToEitherEnd, tapToEitherEnd, 2);
    }
}

TEST_CASE("path delays agree with tshark's analysis of PTP") {
    SKIP_UNLESS(hasTshark(), "no tshark");
    const TappedRun study("sound");
    const std::map<std::int64_t, double> ours = study.samples("Path delay to 020000fffe000301");
    const std::string delay = "ptp.v2.analysis.pdelay.meanpropdelay";
    const auto field = [&](const std::string& name) {
        return tsharkField(study.text(".pcapng"), name,
                           {"-2", "-o", "ptp.analyze_ptp_messages:TRUE", "-Y",
                            delay + "_scaled && frame.interface_id == 2"});
    };
    const Values followUps = numbersOf(field("frame.number"));
    const Texts plain = field(delay + "_unscaled");
    const Texts scaled = field(delay + "_scaled");
    REQUIRE(followUps.size() >= 4);
    for (std::size_t at = 0; at < followUps.size(); ++at) {
        // tshark 4.0 corrects for the responder's rate by as much as we do, but away from the
        // truth.
        const double plainNs = std::stod(plain.at(at)) * 1e9;
        CHECK_THAT(plainNs - std::prev(ours.upper_bound(followUps[at]))->second,
                   near(std::abs(std::stod(scaled.at(at)) * 1e9 - plainNs), 1.5));
    }
}

TEST_CASE("the plan with three classes has no violation on a sound NIC, and reports its gates") {
    const TappedRun study("sound");
    INFO(study.text(".err"));
    const Json shown = study.show();
    CHECK(fieldsOf(shown["verdict"]["checks"], {"value"}) == Json::parse("[[0], [0]]"));
    CHECK_THAT(shown["setup"]["talker.qdisc.queue1"].get<std::string>(),
               contains("hicredit 31 locredit -1241 sendslope -980000 idleslope 20000"));
    const Json tapped = study.gates({"2", "--plan", "1"});
    CHECK(study.leakedPackets(7788).empty());
    CHECK(std::tuple(tapped["clock"], tapped["violations"], tapped["missed_windows"]) ==
          std::tuple("ptp", 0, 0));
    CHECK(tapped["classes"][1]["frames"] == 1000);
    study.json({"report", "1", "-o", study.path("report.html")});
    CHECK_THAT(readFile(study.path("report.html")),
               contains("Gates: Three classes") && contains("Time in the cycle"));
    CHECK_THAT(study.leftChanged(3'000'000), Catch::Matchers::Equals(Texts{}));
}

TEST_CASE("each frame that leaks through a closed gate is found, by the tap and by the sender") {
    const TappedRun study("leaking");
    CHECK(study.status() == 1);
    const std::set<std::int64_t> leaked = study.leakedPackets();
    REQUIRE(leaked.size() >= 20);
    std::set<std::int64_t> found;
    const Json worst = study.gates({"2", "--plan", "1"})["worst"];
    for (const Json& each : worst) {
        found.insert(each["packet"].get<std::int64_t>());
    }
    CHECK(found == leaked);
    const Json streams = study.show()["streams"];
    for (int stream = 0; stream < 3; ++stream) {
        CHECK(streams[std::size_t(stream)]["fates"]["outside_gate"] ==
              study.leakedPackets(7788 + stream).size());
    }
}

TEST_CASE("the doctor refuses a window that is too short, and a schedule that starves PTP") {
    const auto [name, words] = GENERATE(
        std::pair(
            "narrow",
            "the longest window of class 1 is 5 µs, and a frame of 1246 bytes takes 10.03 µs"),
        std::pair("starving", "would starve: the gate of class 0 never opens"));
    const NicRun doctor(name);
    CHECK(doctor.printed()["fit"] == false);
    CHECK_THAT(doctor.text(".json"), contains(words));
}

TEST_CASE("the doctor warns of a period that is not a multiple of taprio's cycle") {
    CHECK_THAT(NicRun("narrow").findings("tuning"),
               contains("not a multiple of taprio's cycle of 605 µs"));
    CHECK_THAT(NicRun("starving").findings("tuning"), !contains("not a multiple"));
}
