#include "tests/probes/support/network.h"
#include "tests/probes/support/round_trip.h"
#include "tests/support/catch.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <sstream>

using namespace takt::test;

namespace {

std::int64_t residentKb(pid_t pid) {
    const std::string status = readFile("/proc/" + std::to_string(pid) + "/status");
    return std::stoll(status.substr(status.find("RssAnon:") + 8));
}

constexpr const char* noLocking = "this user may not lock 8 MiB";

bool mayLockMemory() {
    rlimit lockable{};
    getrlimit(RLIMIT_MEMLOCK, &lockable);
    return geteuid() == 0 || lockable.rlim_cur >= 8U << 20;
}

/// Of what support/memory_watcher.c printed.
void checkNothingBetween(const std::string& report, std::int64_t first, std::int64_t last) {
    std::set<std::string> before;
    std::istringstream words(report);
    for (std::string word; words >> word;) {
        std::string what;
        if (std::int64_t time = 0; word == "watched" && words >> what >> time) {
            CHECK((time <= first || time > last));
            if (time <= first) {
                before.insert(what);
            }
        }
    }
    // Starting up does both, which shows that the watcher sees them.
    CHECK(before == std::set<std::string>{"allocation", "fault"});
}

} // namespace

TEST_CASE("no loop allocates or takes a page fault from its first cycle to its last") {
    SKIP_UNLESS(mayLockMemory(), noLocking);
    const std::string command = GENERATE("send", "round-trip", "wakeup");
    CAPTURE(command);
    const std::string address = Receiver::udp().address();
    const ReadyProbe echo("echo", {"--udp", address});
    const TempDir folder;
    const Finished probe = runProgram(
        binaryDir() / "tests/watched-probe",
        Words{command, "--period=200us", "--count=5000", "--lock-memory", "-o", folder / "run"} +
            (command == "wakeup" ? Words{} : Words{"--udp", address}));
    INFO(probe.err);
    REQUIRE(probe.status == 0);
    const Recording recording = parseRecording(readFile(folder / "run"));
    const Column& woke = recording.column(command == "wakeup" ? "wakeups" : "sends", "woke");
    REQUIRE(woke.size() == 5000);
    checkNothingBetween(probe.err, woke.front(), woke.back());
}

TEST_CASE("no listener allocates or takes a page fault from its first frame to its last") {
    SKIP_UNLESS(mayLockMemory(), noLocking);
    const std::string command = GENERATE("echo", "receive");
    CAPTURE(command);
    const std::string address = Receiver::udp().address();
    Background listener({binaryDir() / "tests/watched-probe", command, "--udp", address,
                         "--lock-memory", "-o", "-"});
    listener.awaitReady();
    const Finished sender =
        runProgram(programPath("takt-probe"), {command == "echo" ? "round-trip" : "send", "--udp",
                                               address, "--period=200us", "--count=5000"});
    REQUIRE(sender.status == 0);
    listener.signal(SIGTERM);
    const Finished probe = listener.finish();
    INFO(probe.err);
    REQUIRE(probe.status == 0);
    const Facts end = parseRecording(probe.out).end;
    // A busy machine may let the socket overflow.
    REQUIRE(std::stoi(end.at(command == "echo" ? "replied" : "received")) > 1000);

    std::istringstream times(probe.err.substr(probe.err.find("frames_between")));
    std::string label;
    std::int64_t first = 0;
    std::int64_t last = 0;
    times >> label >> first >> last;
    REQUIRE(first < last);
    checkNothingBetween(probe.err, first, last);
}

TEST_CASE("the probe's memory stays flat") {
    const TempDir folder;
    const Receiver sink = Receiver::udp();
    BackgroundSend probe(
        {"--udp", sink.address(), "--period=50us", "--count=2000000", "-o", folder / "run"});
    const auto afterBytes = [&](std::uintmax_t bytes) {
        std::error_code absent;
        waitUntil(
            [&] { return std::filesystem::file_size(folder / "run", absent) > bytes && !absent; });
        return residentKb(probe.pid());
    };
    const std::int64_t early = afterBytes(500'000);
    // Over 50,000 cycles later.
    CHECK(afterBytes(5'000'000) <= early + 64);
}
