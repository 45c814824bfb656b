#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/probes/support/system.h"
#include "tests/support/catch.h"

#include <sys/timex.h>
#include <unistd.h>

#include <csignal>
#include <thread>

using namespace takt::test;

namespace {

Finished runProbe(const Words& words) {
    return runProgram(programPath("takt-probe"), words);
}

} // namespace

TEST_CASE("ticks fall exactly on the base time's grid, be it past or future") {
    struct Period {
        std::string typed;
        std::int64_t dividend;
        std::int64_t divisor;
    };
    const std::int64_t base =
        GENERATE(as<std::int64_t>{}, 0, 1'700'000'000'123'456'789, INT64_MAX / 2);
    const Receiver receiver = Receiver::udp();
    for (const Period& period :
         {Period{"1ms", 1'000'000, 1}, Period{"4800Hz", 1'000'000'000, 4800},
          Period{"999.999999937Hz", 1'000'000'000'000'000'000, 999'999'999'937}}) {
        const std::int64_t before = now(CLOCK_TAI);
        const Recording recording =
            recordSend({"--udp", receiver.address(), "--count=12", "--period", period.typed,
                        "--offset=250us", "--base-time", std::to_string(base)});
        const Column& intended = recording.column("sends", "intended");
        CHECK(intended ==
              ticksFrom(intended.at(0), 12, base + 250'000, period.dividend, period.divisor));
        CHECK(intended.at(0) > before);
        CHECK(recording.hello.at("base_time_ns") == std::to_string(base));
        CHECK(recording.hello.at("offset_ns") == "250000");
    }
}

TEST_CASE("an offset alone counts from time 0, and a base time alone has no offset") {
    const Receiver receiver = Receiver::udp();
    const auto [option, other] = GENERATE(table<std::string, std::string>(
        {{"--offset=77ns", "base_time_ns"}, {"--base-time=77", "offset_ns"}}));
    const Recording recording = recordSend({"--udp", receiver.address(), "--count=1", option});
    CHECK(recording.column("sends", "intended").at(0) % 1'000'000 == 77);
    CHECK(recording.hello.at(other) == "0");
}

TEST_CASE("an awaited run chooses its first tick only after the start") {
    const Receiver receiver = Receiver::udp();
    BackgroundSend probe({"--udp", receiver.address(), "--count=5", "--await-start", "-o", "-"});
    probe.awaitReady();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    CHECK_FALSE(receiver.hasMore());
    const std::int64_t start = now(CLOCK_TAI);
    probe.write("s");
    const Recording recording = parseRecording(probe.finish().out);
    CHECK(recording.end.at("reason") == "complete");
    CHECK(recording.column("sends", "intended").at(0) > start);
}

TEST_CASE("the end of input stops an awaited run, before or after its start, as a signal does") {
    const Receiver receiver = Receiver::udp();
    const bool started = GENERATE(false, true);
    const bool bySignal = GENERATE(false, true);
    BackgroundSend probe({"--udp", receiver.address(), "--period=600s", "--await-start", "-o=-"});
    probe.awaitReady();
    if (started) {
        probe.write("s");
        receiver.next();
    }
    if (bySignal) {
        probe.signal(SIGTERM);
    } else {
        probe.closeInput();
    }
    const Finished finished = probe.finish();
    CHECK(finished.status == 0);
    const Facts end = parseRecording(finished.out).end;
    CHECK(end.at("reason") == "stopped");
    CHECK(end.at("cycles") == (started ? "1" : "0"));
}

TEST_CASE("wakeup records every tick, also through a stall") {
    Background probe({programPath("takt-probe"), "wakeup", "--period=10ms", "--count=200", "-o=-"});
    probe.awaitReady();
    probe.read(1);
    probe.freeze();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    probe.signal(SIGCONT);
    const Finished finished = probe.finish();
    CHECK_THAT(finished.err, contains("200 of 200 wake-ups"));

    const Recording recording = parseRecording(finished.out);
    CHECK(recording.hello.at("command") == "wakeup");
    CHECK(recording.hello.at("period_ns") == "10000000");
    CHECK(recording.hello.at("count") == "200");
    CHECK(recording.hello.at("stream").size() == 16);
    CHECK(recording.tracks.at("wakeups").facts.at("clock") == "tai");
    CHECK(recording.end == Facts{{"reason", "complete"}, {"cycles", "200"}, {"overruns", "0"}});
    CHECK(recording.column("wakeups", "sequence") == sequenceRange(0, 200));
    const Column& targets = recording.column("wakeups", "wake_target");
    REQUIRE(targets == ticksFrom(targets.at(0), 200, targets.at(0), 10'000'000, 1));
    std::int64_t worstNs = 0;
    for (std::size_t i = 0; i < targets.size(); i++) {
        const std::int64_t lateNs = recording.column("wakeups", "woke")[i] - targets[i];
        CHECK(lateNs >= 0);
        worstNs = std::max(worstNs, lateNs);
    }
    // The freeze, less a period.
    CHECK(worstNs >= 190'000'000);
}

TEST_CASE("clocks prints the kernel's state, and an interface's") {
    const std::int64_t before = now(CLOCK_REALTIME);
    const Facts clocks = parseFacts(runProbe({"clocks"}).out);
    CHECK(std::stoll(clocks.at("realtime_ns")) >= before);
    CHECK(std::stoll(clocks.at("realtime_ns")) <= now(CLOCK_REALTIME));
    timex state{};
    adjtimex(&state);
    CHECK(clocks.at("tai_offset_s") == std::to_string(state.tai));
    CHECK(clocks.at("synchronised") == ((state.status & STA_UNSYNC) != 0 ? "no" : "yes"));
    CHECK(clocks.at("discipline")
              .ends_with("," + std::to_string(state.status) + "," + std::to_string(state.tai)));
    CHECK_FALSE(clocks.contains("phc"));

    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    ip({"link", "add", "v0", "type", "veth", "peer", "name", "v1"});
    const Facts veth = parseFacts(runProbe({"clocks", "--interface", "v0"}).out);
    CHECK(veth.at("driver") == "veth");
    CHECK(veth.at("rx_stamps") == "software");
    CHECK(veth.at("phc") == "none");
    CHECK_FALSE(veth.contains("phc_minus_tai_ns"));
}

TEST_CASE("clocks fails with a remedy where it may not or cannot restore") {
    // The user namespace has no right to set this machine's clocks.
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::vector<std::pair<Words, std::string>> cases{
        {{"--restore", parseFacts(runProbe({"clocks"}).out).at("discipline")}, "CAP_SYS_TIME"},
        {{"-i", "lo", "--restore-phc", "-65536"}, "lo has no clock of its own"},
        {{"-i", "absent0"}, "`ip link` lists them"},
    };
    for (const auto& [options, message] : cases) {
        const Finished probe = runProbe(Words{"clocks"} + options);
        CHECK(probe.status == 3);
        CHECK(probe.out.empty());
        CHECK_THAT(probe.err, contains(message));
    }
}

TEST_CASE("cpu-latency prints the limit, or says why it cannot") {
    const Finished probe = runProbe({"cpu-latency"});
    if (access("/dev/cpu_dma_latency", R_OK) == 0) {
        CHECK(probe.status == 0);
        CHECK(std::stoi(parseFacts(probe.out).at("cpu_latency_us")) >= 0);
    } else {
        CHECK(probe.status == 3);
        CHECK_THAT(probe.err, contains("cannot open /dev/cpu_dma_latency"));
    }
}
