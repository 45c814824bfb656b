// Times the probe's round trip beside sockperf's, and counts the ticks that it misses with and
// without a recording. It reports, and fails only if a run does.
#include "tests/probes/support/network.h"
#include "tests/probes/support/round_trip.h"
#include "tests/support/catch.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdio>

using namespace takt::test;

namespace {

constexpr int rounds = 3;

/// The client on this process's first CPU and the server on its last, as SCHED_FIFO if allowed,
/// so that other programs disturb them less.
struct Placement {
    Words client;
    Words server;
    std::string text;
};

Placement place() {
    cpu_set_t allowed;
    REQUIRE(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    Words cpus;
    for (std::size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed)) {
            cpus.push_back(std::to_string(cpu));
        }
    }
    const bool fifo = cpus.size() > 1 && runProgram("chrt", {"--fifo", "10", "true"}).status == 0;
    const Words policy = fifo ? Words{"chrt", "--fifo", "10"} : Words{};
    return {Words{"taskset", "-c", cpus.front()} + policy,
            Words{"taskset", "-c", cpus.back()} + policy,
            "client on CPU " + cpus.front() + ", server on CPU " + cpus.back() +
                (fifo ? ", SCHED_FIFO" : ", SCHED_OTHER")};
}

Finished run(const Words& command) {
    Finished finished = Background(command).finish();
    INFO(finished.err);
    REQUIRE(finished.status == 0);
    return finished;
}

double median(std::vector<double> values) {
    REQUIRE_FALSE(values.empty());
    std::ranges::sort(values);
    return values[(values.size() - 1) / 2];
}

double numberAfter(const std::string& label, const std::string& text) {
    REQUIRE_THAT(text, contains(label));
    return std::stod(text.substr(text.find(label) + label.size()));
}

double medianUs(const Recording& recording) {
    const Column& sequences = recording.column("replies", "sequence");
    std::vector<double> trips;
    for (std::size_t row = 0; row < sequences.size(); row++) {
        const std::int64_t sent =
            recording.column("sends", "sent").at(static_cast<std::size_t>(sequences[row]));
        trips.push_back(static_cast<double>(recording.column("replies", "time")[row] - sent) / 1e3);
    }
    return median(trips);
}

} // namespace

TEST_CASE("a round trip beside sockperf", "[probe]") {
    SKIP_UNLESS(runProgram("sh", {"-c", "command -v sockperf"}).status == 0,
                "sockperf is not installed");
    const Placement placement = place();
    // Free ports on loopback: a private network would cost the right to SCHED_FIFO.
    const std::string ours = Receiver::udp().address();
    const ReadyProbe echo("echo", {"--udp", ours}, placement.server);
    const std::string theirs = Receiver::udp().address();
    const Words peerAddress{"-i", "127.0.0.1", "-p", theirs.substr(theirs.find(':') + 1)};
    const Background server(placement.server + Words{"sockperf", "server"} + peerAddress);

    const std::array<Words, 3> variants{Words{"--stamps=software"}, Words{"--stamps=none"},
                                        Words{"--stamps=none", "--busy-poll"}};
    std::array<std::vector<double>, variants.size()> oursUs;
    std::vector<double> peerUs;
    for (int round = 0; round < rounds; round++) {
        for (std::size_t i = 0; i < variants.size(); i++) {
            oursUs[i].push_back(medianUs(
                ReadyProbe("round-trip",
                           Words{"--udp", ours, "--size=500", "--period=1ms", "--count=400"} +
                               variants[i],
                           placement.client)
                    .recording()));
        }
        const Words pingPong{"sockperf",       "ping-pong",  "--full-rtt",
                             "--msg-size=500", "--mps=1000", "--time=1"};
        peerUs.push_back(
            numberAfter("percentile 50.000 =", run(placement.client + pingPong + peerAddress).out));
    }
    std::printf("Median round trip on loopback, 500 bytes each 1 ms, %s, median of %d rounds\n",
                placement.text.c_str(), rounds);
    std::printf("%-40s %6.1f us\n", "sockperf ping-pong --full-rtt", median(peerUs));
    for (std::size_t i = 0; i < variants.size(); i++) {
        std::string name = "round-trip";
        for (const std::string& word : variants[i]) {
            name += " " + word;
        }
        std::printf("%-40s %6.1f us, ratio %.2f\n", name.c_str(), median(oursUs[i]),
                    median(oursUs[i]) / median(peerUs));
    }
}

TEST_CASE("ticks missed with and without a recording", "[probe]") {
    const Placement placement = place();
    const std::string address = Receiver::udp().address();
    const ReadyProbe echo("echo", {"--udp", address}, placement.server);
    const TempDir folder;
    const std::array<std::pair<const char*, Words>, 3> outputs{
        {{"no recording", {}},
         {"to a file", {"-o", folder / "run.takt"}},
         {"to a pipe", {"-o", "-"}}}};
    std::array<std::string, outputs.size()> missed;
    for (int round = 0; round < 2 * rounds; round++) {
        for (std::size_t i = 0; i < outputs.size(); i++) {
            const Finished client = run(placement.client +
                                        Words{programPath("takt-probe"), "round-trip", "--udp",
                                              address, "--period=100us", "--count=2500"} +
                                        outputs[i].second);
            missed[i] += " " + std::to_string(std::lround(numberAfter("missed ticks", client.err)));
        }
    }
    std::printf("Requests sent a whole period late, in each round of 2,500 at 100 us, %s\n",
                placement.text.c_str());
    for (std::size_t i = 0; i < outputs.size(); i++) {
        std::printf("%-13s%s\n", outputs[i].first, missed[i].c_str());
    }
}
