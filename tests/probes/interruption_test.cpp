#include "tests/probes/support/frame.h"
#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <csignal>
#include <thread>

using namespace takt::test;

namespace {

/// 80,000 samples, which is more than the probe's ring and a pipe hold together.
Words floodOptions(const Receiver& receiver) {
    return {"--udp", receiver.address(), "--period", "25us", "--count", "40000", "-o", "-"};
}

void waitForSummary(const BackgroundSend& probe) {
    waitUntil([&] { return probe.errorsSoFar().find(" cycles to ") != std::string::npos; });
}

} // namespace

TEST_CASE("SIGINT and SIGTERM end a run cleanly, even within a long period") {
    const int number = GENERATE(SIGINT, SIGTERM);
    const Receiver receiver = Receiver::udp();
    BackgroundSend probe({"--udp", receiver.address(), "--period", "600s", "--count=2", "-o", "-"});
    receiver.next();
    probe.signal(number);

    REQUIRE(probe.exitStatus() == 0);
    const Finished finished = probe.finish();
    CHECK_THAT(finished.err, contains("1 of 2 cycles"));
    const Recording recording = parseRecording(finished.out);
    CHECK(recording.end.at("reason") == "stopped");
    CHECK(recording.column("sends", "sequence") == Column{0});
    CHECK(recording.column("stamps", "sequence") == Column{0});
    CHECK_FALSE(receiver.hasMore());
}

TEST_CASE("samples reach the file during the run, so a killed probe leaves them") {
    const Receiver receiver = Receiver::udp();
    const TempDir folder;
    const std::string path = folder / "run.takt";
    BackgroundSend probe({"--udp", receiver.address(), "--period=600s", "--count=2", "-o", path});
    receiver.next();
    waitUntil([&] { return !parseRecording(readFile(path)).column("stamps", "sequence").empty(); });
    probe.signal(SIGKILL);
    probe.finish();

    const Recording recording = parseRecording(readFile(path));
    CHECK(recording.end.empty());
    CHECK(recording.column("sends", "sequence") == Column{0});
}

TEST_CASE("a stalled probe still sends every cycle, and shows the stall") {
    const Receiver receiver = Receiver::udp();
    BackgroundSend probe(
        {"--udp", receiver.address(), "--period", "20ms", "--count", "100", "-o", "-"});
    Column received{parseProbePayload(receiver.next()).sequence};
    probe.freeze();
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    probe.signal(SIGCONT);
    const Recording recording = parseRecording(probe.finish().out);
    while (receiver.hasMore()) {
        received.push_back(parseProbePayload(receiver.next()).sequence);
    }

    std::ranges::sort(received);
    CHECK(received == sequenceRange(0, 100));
    const Column& intended = recording.column("sends", "intended");
    CHECK(intended.back() - intended.front() == 99 * 20'000'000LL);
    std::int64_t worstNs = 0;
    for (std::size_t i = 0; i < intended.size(); i++) {
        worstNs = std::max(worstNs, recording.column("sends", "woke")[i] - intended[i]);
    }
    // A lower bound that the freeze guarantees, however busy this machine is.
    CHECK(worstNs >= 480'000'000);
}

TEST_CASE("a stalled reader costs counted samples, and does not hold up the sending") {
    const Receiver receiver = Receiver::udp();
    BackgroundSend probe(floodOptions(receiver));
    waitForSummary(probe);
    CHECK_THAT(probe.errorsSoFar(), contains("40000 of 40000 cycles"));

    const Finished finished = probe.finish();
    CHECK(finished.status == 0);
    CHECK_THAT(finished.err, contains("samples are missing from the recording"));
    const Recording recording = parseRecording(finished.out);
    CHECK(recording.overruns > 0);
    CHECK(recording.end.at("overruns") == std::to_string(recording.overruns));
    CHECK(recording.end.at("stamped") == "40000");
    CHECK(std::ssize(recording.column("sends", "sequence")) +
              std::ssize(recording.column("stamps", "sequence")) + recording.overruns ==
          80'000);
}

TEST_CASE("a reader that keeps up gets every sample, also once the ring has wrapped") {
    const Receiver receiver = Receiver::udp();
    const Recording recording = parseRecording(runSend(floodOptions(receiver)).out);
    CHECK(recording.overruns == 0);
    CHECK((recording.column("sends", "sequence") == sequenceRange(0, 40'000)));
    CHECK((recording.column("stamps", "sequence") == sequenceRange(0, 40'000)));
}

TEST_CASE("a signal ends the probe even if nobody ever reads its output") {
    const Receiver receiver = Receiver::udp();
    BackgroundSend probe(floodOptions(receiver));
    waitForSummary(probe);
    probe.signal(SIGTERM);
    CHECK(probe.exitStatus() == 3);
    CHECK_THAT(probe.errorsSoFar(), contains("The recording is partial"));
}

TEST_CASE("a reader that goes away ends the run with status 3") {
    const Receiver receiver = Receiver::udp();
    BackgroundSend probe({"--udp", receiver.address(), "--period=10ms", "--count=9000", "-o", "-"});
    receiver.next();
    probe.closeOutput();
    CHECK(probe.exitStatus() == 3);
    CHECK_THAT(probe.errorsSoFar(), contains("Broken pipe") && !contains("9000 of 9000"));
}
