#include "tests/probes/support/frame.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/round_trip.h"
#include "tests/support/catch.h"
#include "wire/frame.h"
#include "wire/record.h"

#include <sched.h>

#include <algorithm>
#include <csignal>
#include <thread>

using namespace takt::test;

namespace {

const std::string udp = "--udp=127.0.0.1:7788";
/// So that a stalled test loses nothing. A run ends sooner once every reply is in.
const std::string patient = "--timeout=30s";

std::vector<Peer::Datagram> take(const Peer& peer, std::size_t count) {
    std::vector<Peer::Datagram> requests(count);
    std::ranges::generate(requests, [&] { return peer.next(); });
    return requests;
}

Column sorted(Column column) {
    std::ranges::sort(column);
    return column;
}

} // namespace

TEST_CASE("a round trip to our echo has every time in order, over IPv4 and IPv6") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const bool ipv6 = GENERATE(false, true);
    const bool busy = GENERATE(false, true);
    const bool possible = !ipv6 || hasIpv6();
    SKIP_UNLESS(possible, "the kernel has no IPv6");
    const std::string address = ipv6 ? "[::1]:7788" : "127.0.0.1:7788";
    ReadyProbe echo("echo", {"--udp", address});
    const Recording run =
        ReadyProbe("round-trip", Words{"--udp", address, "--count=20", "--size=48",
                                       "--period=4800Hz", "--deadline=1ms", patient} +
                                     (busy ? Words{"--busy-poll"} : Words{}))
            .recording();

    for (const auto& [key, value] : Facts{{"command", "round-trip"},
                                          {"destination", address},
                                          {"group", "no"},
                                          {"payload_bytes", "48"},
                                          {"deadline_ns", "1000000"},
                                          {"busy_poll", busy ? "yes" : "no"}}) {
        CHECK(run.hello.at(key) == value);
    }
    for (const auto& [key, value] : Facts{{"reason", "complete"},
                                          {"cycles", "20"},
                                          {"replies", "20"},
                                          {"foreign", "0"},
                                          {"socket_drops", "0"},
                                          {"unreachable", "0"},
                                          {"shortened", "0"}}) {
        CHECK(run.end.at(key) == value);
    }
    CHECK(run.tracks.at("replies").facts.at("columns") ==
          "sequence,time,software,hardware,echo_received,echo_sent,address_high,address_low,port");
    REQUIRE(sorted(run.column("replies", "sequence")) == sequenceRange(0, 20));
    REQUIRE(run.column("stamps", "sequence") == sequenceRange(0, 20));
    CHECK(replySources(run) == Words(20, ipv6 ? "::1" : "::ffff:127.0.0.1"));
    CHECK(run.column("replies", "port") == Column(20, 7788));
    CHECK(run.column("replies", "hardware") == Column(20, TAKT_SAMPLE_MISSING));
    const std::int64_t toTai = std::stoll(run.hello.at("tai_offset_s")) * 1'000'000'000;
    for (std::size_t row = 0; row < 20; row++) {
        const auto reply = [&](const char* name) { return run.column("replies", name)[row]; };
        const auto cycle = static_cast<std::size_t>(reply("sequence"));
        const Column times{run.column("sends", "intended")[cycle],
                           run.column("sends", "woke")[cycle],
                           run.column("sends", "sent")[cycle],
                           run.column("stamps", "software")[cycle] + toTai,
                           reply("echo_received"),
                           reply("echo_sent"),
                           reply("software") + toTai,
                           reply("time")};
        CHECK(times == sorted(times));
    }
    CHECK(echo.stop().end.at("replied") == "20");
}

TEST_CASE("socat serves as an echo, and what it does not say is missing") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    SKIP_UNLESS(runProgram("sh", {"-c", "command -v socat"}).status == 0, "socat is not installed");
    // Its pipe would join two requests, so they come one by one.
    const Background socat({"socat", "-d", "-d", "UDP4-LISTEN:7788,bind=127.0.0.1", "PIPE"});
    waitUntil([&] { return socat.errorsSoFar().find("listening") != std::string::npos; });
    const Recording run =
        ReadyProbe("round-trip", {udp, "--count=4", "--period=300ms", "--stamps=none", patient})
            .recording();
    CHECK(run.column("replies", "sequence") == sequenceRange(0, 4));
    for (const char* name : {"software", "echo_received", "echo_sent"}) {
        CHECK(run.column("replies", name) == Column(4, TAKT_SAMPLE_MISSING));
    }
    CHECK_FALSE(run.tracks.contains("stamps"));
}

TEST_CASE("late, duplicate and reordered replies are recorded as they come, and told apart") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Peer echo("127.0.0.1", 7788);
    ReadyProbe client("round-trip", {udp, "--count=6", "--deadline=5ms", "--timeout=3s"});
    // No request waits for a reply, as there is none until all have come.
    auto requests = take(echo, 6);
    std::this_thread::sleep_for(std::chrono::milliseconds(6));
    requests[5].bytes.resize(TAKT_FRAME_HEADER_BYTES);
    const Column order{0, 3, 1, 3, 3, 2, 5};
    for (const std::int64_t sequence : order) {
        echo.send(requests[static_cast<std::size_t>(sequence)]);
    }
    const Recording run = client.recording();
    CHECK(run.column("replies", "sequence") == order);
    CHECK(run.end.at("shortened") == "1");
    CHECK(client.figure("lost") == "1");
    CHECK(client.figure("duplicates") == "2");
    CHECK(client.figure("reordered") == "2");
    CHECK(client.figure("missed deadlines") == "5");
    CHECK(client.figure("late cycles") == "5");
}

TEST_CASE("a stalled client has late cycles, and no missed deadlines") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Peer echo("127.0.0.1", 7788);
    ReadyProbe client("round-trip", {udp, "--count=2", "--period=2s", "--deadline=2s", patient});
    echo.send(echo.next());
    std::this_thread::sleep_for(std::chrono::seconds(1));
    client.freeze();
    std::this_thread::sleep_for(std::chrono::milliseconds(3100));
    client.signal(SIGCONT);
    echo.send(echo.next());
    CHECK(client.recording().end.at("replies") == "2");
    CHECK(client.figure("missed deadlines") == "0");
    CHECK(client.figure("late cycles") == "1");
}

TEST_CASE("strangers' datagrams are counted, and never recorded") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Peer echo("127.0.0.1", 7788);
    ReadyProbe client("round-trip", {udp, "--count=2", "--period=256ms", "--offset=0ms", patient});
    const auto requests = take(echo, 2);
    const auto sendWith = [&](const std::function<void(std::string&)>& change) {
        Peer::Datagram changed = requests[1];
        change(changed.bytes);
        echo.send(changed);
    };
    for (const std::size_t at : std::vector<std::size_t>{
             TAKT_FRAME_AT_MAGIC, TAKT_FRAME_AT_VERSION, TAKT_FRAME_AT_KIND, TAKT_FRAME_AT_STREAM,
             TAKT_FRAME_AT_SEQUENCE, TAKT_FRAME_AT_INTENDED + 7}) {
        sendWith([&](std::string& bytes) { bytes[at] ^= '\x80'; });
    }
    sendWith([](std::string& bytes) { bytes.clear(); });
    sendWith([](std::string& bytes) { bytes.resize(TAKT_FRAME_HEADER_BYTES - 1); });
    // The next cycle as it would be, had it been sent.
    sendWith([](std::string& bytes) {
        bytes[TAKT_FRAME_AT_SEQUENCE + 7] = 2;
        const std::uint64_t intended =
            bigEndian(bytes.substr(TAKT_FRAME_AT_INTENDED, 8)) + 256'000'000;
        for (std::size_t i = 0; i < 8; i++) {
            bytes[TAKT_FRAME_AT_INTENDED + i] = static_cast<char>(intended >> (56 - 8 * i));
        }
    });
    Peer("127.0.0.1", 7789).send(requests[1]);
    Peer("127.0.0.2", 7788).send(requests[1]);
    echo.send(requests[0]);
    echo.send(requests[1]);

    const Recording run = client.recording();
    CHECK(run.column("replies", "sequence") == Column{0, 1});
    CHECK(run.end.at("foreign") == "11");
    CHECK(run.end.at("other_source") == "127.0.0.2:7788");
    CHECK(client.figure("duplicates") == "0");
}

TEST_CASE("a stopped round trip still takes the replies that are due") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const Peer echo("127.0.0.1", 7788);
    ReadyProbe client("round-trip", {udp, "--period=60s", patient});
    const Peer::Datagram request = echo.next();
    client.signal(SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    echo.send(request);
    const Recording run = client.recording();
    CHECK(run.end.at("reason") == "stopped");
    CHECK(run.column("replies", "sequence") == Column{0});

    ReadyProbe unstarted("round-trip", {udp, "--await-start"});
    unstarted.closeInput();
    CHECK(unstarted.recording().end.at("cycles") == "0");
}

TEST_CASE("at a period of 100 us every cycle is recorded, past the summary's window") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    ReadyProbe echo("echo", {udp});
    ReadyProbe client("round-trip", {udp, "--count=20000", "--period=100us"});
    const Recording run = client.recording();
    const Facts answered = echo.stop().end;
    CHECK(run.end.at("overruns") == "0");
    CHECK((run.column("sends", "sequence") == sequenceRange(0, 20'000)));
    // A starved process may overflow a socket, but not unnoticed.
    CHECK(std::ssize(run.column("replies", "sequence")) + std::stoll(run.end.at("socket_drops")) +
              std::stoll(answered.at("socket_drops")) ==
          20'000);
    CHECK(client.figure("duplicates") == "0");
}

TEST_CASE(
    "both of a round trip's threads get the priority and the CPU, within 8 MiB of locked memory") {
    SKIP_UNLESS(
        runProgram("chrt", {"--fifo", "10", "prlimit", "--memlock=8388608", "true"}).status == 0,
        "this user may not use SCHED_FIFO, or lock 8 MiB");
    const Receiver silent = Receiver::udp();
    const int cpu = sched_getcpu();
    ReadyProbe client("round-trip", {"--udp", silent.address(), "--await-start", "--fifo=10",
                                     "--lock-memory", "--cpu", std::to_string(cpu)});
    int realTime = 0;
    for (const auto& task :
         std::filesystem::directory_iterator("/proc/" + std::to_string(client.pid()) + "/task")) {
        const pid_t thread = std::stoi(task.path().filename());
        cpu_set_t cpus;
        REQUIRE(sched_getaffinity(thread, sizeof cpus, &cpus) == 0);
        realTime += sched_getscheduler(thread) == SCHED_FIFO && CPU_COUNT(&cpus) == 1 &&
                    CPU_ISSET(static_cast<std::size_t>(cpu), &cpus);
    }
    CHECK(realTime == 2);
    CHECK(std::stoi(client.stop().hello.at("locked_memory_kb")) < 8192);
}
