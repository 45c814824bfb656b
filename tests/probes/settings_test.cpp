#include "tests/probes/support/network.h"
#include "tests/probes/support/probe.h"
#include "tests/support/catch.h"

#include <sched.h>
#include <sys/resource.h>

#include <csignal>

using namespace takt::test;

namespace {

int lastAllowedCpu() {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::size_t cpu = CPU_SETSIZE - 1;
    while (!CPU_ISSET(cpu, &allowed)) {
        cpu--;
    }
    return static_cast<int>(cpu);
}

bool mayUseFifo() {
    return runProgram("chrt", {"--fifo", "10", "true"}).status == 0;
}

Recording stopAndRead(BackgroundSend& probe) {
    probe.signal(SIGTERM);
    return parseRecording(probe.finish().out);
}

} // namespace

TEST_CASE("the CPU and the priority are in force, and recorded") {
    const Receiver receiver = Receiver::udp();
    const std::string cpu = std::to_string(lastAllowedCpu());
    BackgroundSend probe({"--udp", receiver.address(), "--period", "60s", "--count", "2", "--cpu",
                          cpu, "--priority", "5", "-o", "-"});
    receiver.next();
    CHECK_THAT(readFile("/proc/" + std::to_string(probe.pid()) + "/status"),
               contains("Cpus_allowed_list:\t" + cpu + "\n"));

    const Facts hello = stopAndRead(probe).hello;
    CHECK(hello.at("cpus") == cpu);
    CHECK(hello.at("priority") == "5");
    CHECK(hello.at("locked_memory_kb") == "0");
}

TEST_CASE("locked memory fits the usual limit of 8 MiB") {
    rlimit limit{};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    SKIP_UNLESS(limit.rlim_cur >= 8 << 20, "this user may not lock 8 MiB");
    const Receiver receiver = Receiver::udp();
    const int lockedKb =
        std::stoi(recordSend({"--udp", receiver.address(), "--count", "1", "--lock-memory"})
                      .hello.at("locked_memory_kb"));
    CHECK(lockedKb > 0);
    CHECK(lockedKb < 8192);
}

TEST_CASE("a probe that is started as SCHED_FIFO runs, and says so") {
    SKIP_UNLESS(mayUseFifo(), "this user may not use SCHED_FIFO");
    const Finished probe = runProgram(
        "chrt", {"--fifo", "10", programPath("takt-probe"), "wakeup", "--count=2", "-o", "-"});
    REQUIRE(probe.status == 0);
    CHECK(parseRecording(probe.out).hello.at("scheduler") == "fifo");
}

TEST_CASE("only the sending thread becomes SCHED_FIFO") {
    SKIP_UNLESS(mayUseFifo(), "this user may not use SCHED_FIFO");
    const Receiver receiver = Receiver::udp();
    BackgroundSend probe({"--udp", receiver.address(), "--period", "60s", "--count", "2", "--fifo",
                          "10", "-o", "-"});
    receiver.next();
    int threads = 0;
    for (const auto& task :
         std::filesystem::directory_iterator("/proc/" + std::to_string(probe.pid()) + "/task")) {
        const pid_t thread = std::stoi(task.path().filename());
        CHECK(sched_getscheduler(thread) == (thread == probe.pid() ? SCHED_FIFO : SCHED_OTHER));
        threads++;
    }
    CHECK(threads == 2);

    const Facts hello = stopAndRead(probe).hello;
    CHECK(hello.at("scheduler") == "fifo");
    CHECK(hello.at("scheduler_priority") == "10");
}

TEST_CASE("an inherited scheduler is recorded, though nobody asked for it") {
    const Receiver receiver = Receiver::udp();
    const Finished probe =
        runProgram("chrt", {"--batch", "0", programPath("takt-probe"), "send", "--udp",
                            receiver.address(), "--count=1", "-o", "-"});
    REQUIRE(probe.status == 0);
    CHECK(parseRecording(probe.out).hello.at("scheduler") == "batch");
}

TEST_CASE("a failed set-up sends nothing and leaves an earlier recording alone") {
    const Receiver receiver = Receiver::udp();
    const TempDir folder;
    writeFile(folder / "run.takt", "earlier");
    const Finished probe =
        runSend({"--udp", receiver.address(), "--cpu", "1023", "-o", folder / "run.takt"});
    CHECK(probe.status == 3);
    CHECK_THAT(probe.err, contains("cannot run on CPU 1023"));
    CHECK(readFile(folder / "run.takt") == "earlier");
    CHECK_FALSE(receiver.hasMore());
}

TEST_CASE("each missing privilege fails with status 3 and a remedy") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const std::string udp = "--udp=127.0.0.1:7788";
    const std::vector<std::pair<Words, std::string>> cases{
        {{udp, "--fifo", "80"}, "ulimit -r"},
        {{udp, "--lock-memory"}, "ulimit -l"},
        {{udp, "--priority", "7"}, "Above 6 it needs root"},
        {{udp, "--txtime"}, "CAP_NET_ADMIN"},
        {{"--ethernet", "02:00:00:00:00:02", "-i", "lo"}, "CAP_NET_RAW"},
    };
    for (const auto& [options, remedy] : cases) {
        // A further user namespace has no rights over this one's network.
        Words words{"--rtprio=0", "--memlock=0", "unshare", "-U", programPath("takt-probe"),
                    "send"};
        words.insert(words.end(), options.begin(), options.end());
        const Finished probe = runProgram("prlimit", words);
        CHECK(probe.status == 3);
        CHECK_THAT(probe.err, contains(remedy));
    }
}
