// Stand-ins for ssh run the device's commands on this machine. The guest's cases, in
// tests/lab/ssh_ending_test.cpp, have the real one.
#include "tests/faults/support/fault_lab.h"

#include <csignal>

using namespace takt::test;

TEST_CASE_METHOD(FaultLab, "whichever probe is killed, its run is partial and nothing is left") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string command = GENERATE("send", "receive", "round-trip", "echo");
    CAPTURE(command);
    const bool oneWay = command == "send" || command == "receive";
    Background takt = start({"run", tunedPlan(std::string(oneWay ? "kind = 'periodic'\nreceiver"
                                                                 : "kind = 'round-trip'\nserver") +
                                              " = 'here'\ncount = 60000" + load)});
    const std::int64_t framesEachCycle = oneWay ? 1 : 2;
    waitUntil([&] { return framesOnLoopback() > 2200 * framesEachCycle; });
    const std::int64_t sent = framesOnLoopback() / framesEachCycle;
    kill(processWith("takt-probe " + command), SIGKILL);
    CHECK(takt.finish().status == 3);
    checkDevice();
    checkCutRun(2, sent);
    checkWorkspace();
}

TEST_CASE_METHOD(FaultLab,
                 "after a killed guard the run is partial, and takt restore does the rest") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    Background takt =
        start({"run", tunedPlan(std::string("kind = 'periodic'\nreceiver = 'here'\ncount = 60000") +
                                load)});
    waitUntil([] { return framesOnLoopback() > 2200; });
    const std::int64_t sent = framesOnLoopback();
    kill(processWith("takt-probe guard"), SIGKILL);
    CHECK_THAT(takt.finish().err, contains("takt restore local"));
    CHECK(deviceState() != stateBefore);
    CHECK_THAT(run({"restore", "local"}).out, contains("undid"));
    checkDevice();
    checkCutRun(2, sent);
    checkWorkspace();
}

TEST_CASE_METHOD(FaultLab,
                 "a link that falls silent leaves a partial run, and the device as it was") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    // The device holds both pipes open itself, so it is not told when the relay goes.
    standIn("ssh", R"(for command; do :; done
        mkfifo /run/there /run/back
        setsid sh -c "$command" <>/run/there 1<>/run/back 2>/dev/null &
        exec socat STDIO /run/back!!/run/there)");
    Background takt = start(
        {"run", tunedPlan(std::string("kind = 'periodic'\nreceiver = 'here'\ncount = 60000") + load,
                          "ssh = 'board', lease = '2s'")});
    waitUntil([] { return framesOnLoopback() > 2200; });
    const std::int64_t sent = framesOnLoopback();
    kill(processWith("socat"), SIGSTOP);
    const Finished finished = takt.finish();
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("stopped answering"));
    checkDevice();
    checkCutRun(2, sent);
    checkWorkspace();
}

TEST_CASE_METHOD(FaultLab, "a device that reboots leaves a partial run, and the campaign resumes") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    // When its first process goes, so do all the others at once, and its files.
    standIn("ssh", R"(for command; do :; done
        exec unshare --pid --fork --kill-child --mount \
            sh -c 'mount -t tmpfs none /run && exec sh -c "$0"' "$command")");
    const std::string toml = file("plan.toml", std::string(R"(name = "trial"
        devices.here.ssh = "board"
        configurations = { a.test.count = 20, b.test.count = 3000 }
        [test]
        kind = "periodic"
        sender = "here"
        receiver = "here"
        address = "127.0.0.1:7788"
        period = "1ms")"));
    Background takt = start({"run", toml});
    waitUntil([] { return framesOnLoopback() > 2100; });
    const std::string first = rowsOfRun(workspace(), 2);
    const std::int64_t sent = framesOnLoopback() - 20;
    kill(processWith("unshare"), SIGKILL);
    CHECK(takt.finish().status == 3);
    checkDevice();
    checkCutRun(3, sent);

    const Json resumed = json({"run", toml, "--resume"})["runs"];
    CHECK(resumed.back()["id"] == 4);
    CHECK(resumed.back()["name"] == "b");
    CHECK(resumed.back()["state"] == "complete");
    CHECK((rowsOfRun(workspace(), 2) == first));
    checkWorkspace();
}
