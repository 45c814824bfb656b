#include "tests/capture/protocol_frames.h"
#include "tests/lab/support/local_lab.h"
#include "tests/support/catch.h"

#include <linux/if_packet.h>
#include <net/if.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <set>
#include <thread>

using namespace takt::test;
using Json = nlohmann::json;

namespace {

struct Observer : LocalLab {
    std::string observing(const std::string& more, const std::string& interface = "lo") const {
        return file("plan.toml", "name = 'mine'\ndevices.here = { local = true, interface = '" +
                                     interface +
                                     "' }\n[test]\nkind = 'observe'\ndevice = 'here'\n" + more);
    }
    static std::string loop(const std::string& cycles, const std::string& fault) {
        return "filter = 'udp port 30200'\nprogram = ['" +
               (binaryDir() / "tests/lab/control-loop").string() + "', 'run', '127.0.0.1', '" +
               cycles + "', '" + fault + "']\n";
    }

    /// Sends each frame out of v0, or from its far end if its interface is 1, while v0 is observed.
    Json replay(const Records& records, const std::string& more = "") const {
        makeVethPair();
        Background takt = start({"run", observing("filter = 'not ip6'\n" + more, "v0")});
        awaitWords(takt, "Running");
        // The probe is told to start after the first save, and only the next has a count of frames.
        waitUntil([&] {
            if (!std::filesystem::exists(workspace())) {
                return false;
            }
            const Json runs = json({"list"})["runs"];
            return !runs.empty() && runs[0]["frames"].is_number();
        });
        const int fd = socket(AF_PACKET, SOCK_RAW, 0);
        const auto began = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
        for (const Record& each : records) {
            std::this_thread::sleep_until(began + std::chrono::nanoseconds(each.time - today));
            sockaddr_ll to{.sll_family = AF_PACKET};
            to.sll_ifindex = static_cast<int>(if_nametoindex(each.interface == 0 ? "v0" : "v1"));
            REQUIRE(sendto(fd, each.bytes.data(), each.bytes.size(), 0,
                           reinterpret_cast<const sockaddr*>(&to), sizeof to) > 0);
        }
        close(fd);
        takt.signal(SIGINT);
        REQUIRE(takt.finish().status == 0);
        return json({"show", "1"});
    }
};

std::set<std::string> streamsOf(const Json& run) {
    std::set<std::string> streams;
    for (const Json& each : run["measurements"]) {
        streams.insert(Json{each["name"], each["frames"], each["lost"], each["protocol"]}.dump());
    }
    return streams;
}

} // namespace

TEST_CASE_METHOD(Observer,
                 "a program is watched until it ends, and untraced spikes have no cause") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    json({"run", observing(loop("4000", "sleep") + "period = '1ms'\ntrigger = '2ms'")});
    const Json run = json({"show", "1"});
    CHECK(run["state"] == "complete");
    CHECK(run["measurements"][0]["frames"] == 4000);
    const Json& spike = run["spikes"].at(0);
    CHECK(spike["late_ns"] > 2'000'000);
    CHECK(spike["frames"].size() > 16);
    CHECK(spike["blame"]["cause"] == "unknown");
    CHECK_THAT(spike["words"], contains("the kernel was not traced"));
}

TEST_CASE_METHOD(Observer, "with no matching traffic the run fails, and says what to check") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Finished finished = run({"run", observing("filter = 'udp port 9'\nduration = '300ms'")});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("No frame on lo of here has passed the filter 'udp port 9'"));
    CHECK_THAT(run({"show", "1"}).out, contains("No cycle was found") && !contains("was late"));
}

TEST_CASE_METHOD(Observer,
                 "a program that fails, or is not there, fails the run, which keeps its cycles") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Finished crashed = run({"run", observing(loop("5000", "crash"))});
    CHECK(crashed.status == 3);
    CHECK_THAT(crashed.err, contains("ended with status 7") && contains("overcurrent"));
    CHECK(json({"show", "1"})["measurements"][0]["frames"] == 1100);

    const Finished absent = run({"run", observing("program = ['./no-such-loop']")});
    CHECK(absent.status == 3);
    CHECK_THAT(absent.err, contains("no-such-loop"));
}

TEST_CASE_METHOD(Observer, "a program that ends early leaves a partial run") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    run({"run", observing(loop("500", "none") + "duration = '1h'")});
    const Json made = json({"show", "1"});
    CHECK(made["state"] == "partial");
    CHECK_THAT(made["warnings"].dump(), contains("ended before the run's duration"));
}

TEST_CASE_METHOD(Observer, "a program that will not stop is killed") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Json made =
        json({"run", observing(loop("100000", "deaf") + "duration = '2s'")})["runs"][0];
    CHECK(made["state"] == "complete");
    CHECK_THAT(json({"show", "1"})["warnings"].dump(), contains("so it was killed"));
    CHECK_THAT(run({"run", observing("filter = 'udp'\nduration = '300ms'")}).err,
               contains("No frame"));
}

TEST_CASE_METHOD(Observer, "a sweep and limits work with the user's own sender") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Finished finished =
        run({"run",
             observing("filter = 'udp'\nprogram = ['" + programPath("takt-probe") +
                       "', 'send', '--udp', '127.0.0.1:7788', '--count', '200', '--period', "
                       "'{period_us}us']\n"
                       "[sweep]\nperiod = ['2ms', '5ms']\n[limits]\nrequire = ['count>=200']"),
             "--json"});
    CHECK(finished.status == 1);
    const Json runs = Json::parse(finished.out)["runs"];
    CHECK(runs.at(0)["measurement"]["period_ns"] == 2'000'000);
    CHECK(runs.at(1)["measurement"]["period_ns"] == 5'000'000);
    CHECK(runs[1]["measurement"]["frames"] == 200);
}

TEST_CASE_METHOD(Observer,
                 "EtherCAT and ping are paired with their replies, and a lost one is counted") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Records records;
    for (std::int64_t cycle = 0; cycle < 300; ++cycle) {
        const std::int64_t time = today + 10 * cycle * millisecond;
        records.insert(records.end(),
                       {{time, ethercatFrame(cycle, 0)}, {time, echoFrame(false, cycle)}});
        if (cycle != 150) {
            std::string pong = echoFrame(true, cycle);
            pong.replace(0, 12, big(0x020000000001, 6) + big(0x020000000002, 6));
            records.insert(records.end(), {{time + 100'000, ethercatFrame(cycle, 3), 1},
                                           {time + 100'000, pong, 1}});
        }
    }
    const Json all = replay(records)["measurements"];
    for (const char* metric : {"response_time", "round_trip"}) {
        CAPTURE(metric);
        const auto trip =
            std::ranges::find_if(all, [&](const Json& each) { return each["metric"] == metric; });
        REQUIRE(trip != all.end());
        CHECK(trip->at("stats_ns").at("count") == 299);
        CHECK((*trip)["lost"] == 1);
    }
}

TEST_CASE_METHOD(Observer, "a gap in the replies is put down to the request that got none") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Records records;
    for (std::int64_t cycle = 0; cycle < 200; ++cycle) {
        const std::int64_t time = today + 20 * cycle * millisecond;
        records.push_back({time, ethercatFrame(cycle, 0)});
        if (cycle < 100 || cycle % 20 != 0) {
            records.push_back({time + 100'000, ethercatFrame(cycle, 3), 1});
        }
    }
    const Json groups = replay(records)["causes"]["groups"];
    CAPTURE(groups);
    const auto unanswered = std::ranges::find_if(
        groups, [](const Json& each) { return each["cause"] == "unanswered"; });
    REQUIRE(unanswered != groups.end());
    // On a busy machine, a request may be late as well, and is then examined in its reply's place.
    CHECK((*unanswered)["count"] <= 5);
}

TEST_CASE_METHOD(Observer, "with the period given, unsteady replies are watched too") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Records records;
    // Their intervals are those of chance events, with a mean that stays near 10 ms.
    constexpr std::int64_t modulus = 2'147'483'647;
    for (std::int64_t cycle = 0, chance = 1743, reply = today; cycle < 500; ++cycle) {
        records.push_back({today + 10 * cycle * millisecond, udpFrame(4000, "ask")});
        chance = chance * 48'271 % modulus;
        reply -= std::llround(1e7 * std::log(static_cast<double>(chance) / modulus));
        if (cycle < 400 || cycle > 480) {
            records.push_back({reply, udpFrame(4001, "answer"), 1});
        }
    }
    std::ranges::sort(records, {}, &Record::time);
    const Json run = replay(records, "period = '10ms'");
    CHECK_THAT(run["warnings"].dump(), contains("4001: It is not periodic"));
    CHECK(run["spikes"].at(0)["late_ns"] > 600 * millisecond);
}

TEST_CASE_METHOD(Observer,
                 "the headers that a device sends on give the streams of the whole frames") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    Records records;
    for (std::int64_t n = 0; n < 300; ++n) {
        for (const std::string& frame :
             {profinetFrame(n * 320), sampledValues(n), startOfCycle(n * 10'000), ethernetIp(7, n),
              rtps(n + 1, true), udpFrame(5004, rtpPayload(9, n), 5),
              udpFrame(30490, someIp({.session = n + 1})),
              udpFrame(4000, zeros(8) + big(n, 4) + zeros(300))}) {
            if (n != 280) {
                records.push_back({today + 10 * n * millisecond, padded(frame)});
            }
        }
    }
    const std::set<std::string> whole =
        streamsOf(json({"analyze", file("whole.pcap", pcapFile(records))}));
    CHECK(whole.size() >= 8);
    CHECK(streamsOf(replay(records)) == whole);
}

TEST_CASE_METHOD(Observer, "the doctor's report leaves out the arguments of the program") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    run({"doctor", observing("program = ['true', '--password', 'hunter2']\n"), "--report",
         path("report.txt")});
    const std::string report = readFile(path("report.txt"));
    CHECK_THAT(report, contains("program = "));
    CHECK_THAT(report, !contains("hunter2"));
}
