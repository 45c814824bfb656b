#include "tests/probes/support/guard.h"
#include "tests/support/catch.h"

#include <sys/stat.h>

#include <csignal>

using namespace takt::test;

TEST_CASE("the guard's hello names the probe and the journal of this network namespace") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    struct stat network = {};
    REQUIRE(stat("/proc/self/ns/net", &network) == 0);
    const std::string stem = device / ("taktlab/net-" + std::to_string(network.st_ino));
    CHECK(std::filesystem::equivalent(guard.hello().at("probe"), programPath("takt-probe")));
    CHECK(guard.hello().at("leftover") == "0");
    CHECK(guard.hello().at("journal") == stem + ".undo");
    CHECK(std::filesystem::exists(stem + ".lock"));
    CHECK(std::filesystem::status(device / "taktlab").permissions() ==
          std::filesystem::perms::owner_all);
}

TEST_CASE("a guard's child gives its output, its errors and its status") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    writeFile(device / "text", "echo this is no program\n");
    std::filesystem::permissions(device / "text", std::filesystem::perms::owner_all);
    Guard guard(device.guard());
    guard.ask(TAKT_ASK_START, 1, Words{"sh", "-c", "echo out; echo err >&2; exit 7"});
    guard.ask(TAKT_ASK_START, 2, Words{"printf", "[%s]", "a b", "", "$HOME;*"});
    guard.ask(TAKT_ASK_START, 3, Words{"takt-no-such-program"});
    guard.ask(TAKT_ASK_START, 4, Words{device / "text"});
    guard.ask(TAKT_ASK_START, 5, Words{"sh", "-c", "kill -USR1 $$"});
    guard.ask(TAKT_ASK_START, 6, Words{"head", "-c", "5000000", "/dev/zero"});

    CHECK(guard.await(1).out == "out\n");
    CHECK(guard.await(1).err == "err\n");
    CHECK(guard.await(1).status == 7);
    CHECK(guard.await(2).out == "[a b][][$HOME;*]");
    CHECK(guard.await(3).status == 127);
    CHECK_THAT(guard.await(3).err, contains("cannot run takt-no-such-program"));
    CHECK(guard.await(4).status == 126);
    CHECK(guard.await(5).status == 128 + SIGUSR1);
    CHECK(guard.await(6).out.size() == 5'000'000);
}

TEST_CASE("a guard's child gets plain signals, a plain locale, sbin and no lock") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    guard.ask(TAKT_ASK_START, 1, Words{"cat", "/proc/self/status"});
    guard.ask(TAKT_ASK_START, 2, Words{"env"});
    guard.ask(TAKT_ASK_START, 3, Words{"ls", "-l", "/proc/self/fd/"});
    const std::string status = guard.await(1).out;
    CHECK_THAT(status, contains("SigBlk:\t0000000000000000"));
    // Above these are the C library's own, which posix_spawn leaves ignored.
    CHECK((std::stoull(status.substr(status.find("SigIgn:") + 7), nullptr, 16) & 0x7fffffff) == 0);
    CHECK_THAT(guard.await(2).out,
               contains("LC_ALL=C\n") && contains(":/usr/local/sbin:/usr/sbin:/sbin\n"));
    CHECK_THAT(guard.await(3).out, contains(" 0 -> pipe:") && !contains(device / "taktlab"));
}

TEST_CASE("input reaches a guard's child whole, and one that reads none holds nothing up") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    guard.ask(TAKT_ASK_START, 1, Words{"sh", "-c", "sleep 0.3; head -c 600000 | wc -c"});
    guard.ask(TAKT_ASK_START, 2, Words{"sleep", "600"});
    for (int i = 0; i < 30; i++) {
        guard.ask(TAKT_ASK_INPUT, 1, std::string(20'000, 'x'));
        guard.ask(TAKT_ASK_INPUT, 2, std::string(TAKT_GUARD_MAX_BODY_BYTES - 4, 'x'));
    }
    guard.ask(TAKT_ASK_INPUT, 99, "for nobody");
    guard.ask(TAKT_ASK_STOP, 99);
    guard.ask(TAKT_ASK_STOP, 2);
    CHECK(guard.await(1).out == "600000\n");
    CHECK(guard.await(2).status == 128 + SIGTERM);
    CHECK_THAT(guard.await(2).err, contains("input unread"));
}

TEST_CASE("the guard's STOP ends a whole group, and kills what ignores it") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    guard.startScript(1, "trap '' TERM; echo $$; exec sleep 600");
    const pid_t worker =
        guard.startScript(2, R"(sh -c 'trap "" TERM; echo $$; exec sleep 600' & wait)");
    guard.ask(TAKT_ASK_STOP, 1);
    guard.ask(TAKT_ASK_STOP, 2);
    CHECK(guard.await(2).status == 128 + SIGTERM);
    CHECK_FALSE(isRunning(worker));
    CHECK(guard.await(1).status == 128 + SIGKILL);
}

TEST_CASE("a guard's child is done even if its daemon keeps the pipes") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    const pid_t daemon = guard.startScript(1, "sleep 100 & echo $!; echo last words");
    CHECK_THAT(guard.await(1).out, contains("last words\n"));
    REQUIRE(isRunning(daemon));
    kill(daemon, SIGKILL);
}

TEST_CASE("STOP, UNDO and the guard's ending reach the workers of a program that has exited") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    const auto leaveWorker = [&](std::uint32_t id) {
        const pid_t worker = guard.startScript(id, "sleep 100 & echo $!");
        CHECK(guard.await(id).status == 0);
        return worker;
    };
    const pid_t first = leaveWorker(1);
    const pid_t second = leaveWorker(2);
    guard.ask(TAKT_ASK_STOP, 1);
    waitUntil([&] { return !isRunning(first); });
    CHECK(isRunning(second));

    guard.ask(TAKT_ASK_UNDO, 3);
    CHECK(guard.await(3).status == 0);
    CHECK_FALSE(isRunning(second));

    const pid_t third = leaveWorker(4);
    guard.closeInput();
    CHECK(guard.ending().status == 0);
    CHECK_FALSE(isRunning(third));
}

TEST_CASE("the guard runs 128 children at once, and refuses the next") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    for (std::uint32_t id = 1; id <= 129; id++) {
        guard.ask(TAKT_ASK_START, id, Words{"cat"});
    }
    CHECK(guard.await(129).status == 126);
    CHECK_THAT(guard.await(129).err, contains("128 programs"));
    guard.ask(TAKT_ASK_STOP, 128);
    CHECK(guard.await(128).status == 128 + SIGTERM);
    guard.ask(TAKT_ASK_START, 130, Words{"true"});
    CHECK(guard.await(130).status == 0);
}

TEST_CASE("the guard's UNDO stops children, runs steps newest first, and keeps those that fail") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    guard.startScript(1, "trap 'sleep 0.3; printf \"child \" >> " + device / "notes" +
                             "; exit' TERM; echo $$; while :; do sleep 0.05; done");
    guard.ask(TAKT_ASK_REMEMBER, 2, device.note("a"));
    guard.ask(TAKT_ASK_REMEMBER, 3, Words{"sh", "-c", "echo two >&2; echo lines >&2; exit 5"});
    guard.ask(TAKT_ASK_REMEMBER, 4, device.note("b"));
    guard.ask(TAKT_ASK_REMEMBER, 5, device.note("forgotten"));
    guard.ask(TAKT_ASK_FORGET, 6);
    guard.ask(TAKT_ASK_UNDO, 7);
    const Finished undo = guard.await(7);
    CHECK(guard.isDone(1));
    CHECK(device.notes() == "child b a ");
    CHECK(undo.status == 1);
    CHECK_THAT(undo.err, contains("status 5: two lines\n"));
    CHECK(undo.err.find('\n') == undo.err.size() - 1);
    CHECK(device.hasJournal());

    guard.ask(TAKT_ASK_FORGET, 8);
    CHECK(guard.await(8).status == 0);
    CHECK_FALSE(device.hasJournal());
    guard.closeInput();
    CHECK(guard.exitStatus() == 0);
    CHECK(device.notes() == "child b a ");
}

TEST_CASE("a guard's step that hangs is killed, and its time is not taken from the lease") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard({"--lease", "20s"}));
    guard.ask(TAKT_ASK_REMEMBER, 1, device.note("a"));
    guard.ask(TAKT_ASK_REMEMBER, 2, Words{"sleep", "600"});
    guard.ask(TAKT_ASK_UNDO, 3);
    CHECK_THAT(guard.await(3).err, contains("`sleep 600` took too long"));
    CHECK(device.notes() == "a ");
    guard.ask(TAKT_ASK_FORGET, 4);
    CHECK(guard.await(4).status == 0);
}

TEST_CASE("the guard refuses a step that it cannot write down") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(Words{"prlimit", "--fsize=8"} + device.guard());
    guard.ask(TAKT_ASK_REMEMBER, 1, device.note("a"));
    CHECK(guard.await(1).status == 3);
    CHECK_THAT(guard.await(1).err, contains("cannot write the undo journal"));
    CHECK_FALSE(device.hasJournal());
    guard.closeInput();
    CHECK(guard.exitStatus() == 0);
    CHECK(device.notes().empty());
}
