#include "tests/probes/support/guard.h"
#include "tests/probes/support/network.h"
#include "tests/support/catch.h"

#include <csignal>
#include <thread>

using namespace takt::test;
using namespace std::string_literals;

namespace {

/// Two steps and a child, which the ending must see to.
pid_t makeChanges(const Device& device, Guard& guard) {
    guard.ask(TAKT_ASK_REMEMBER, 1, device.note("first"));
    guard.ask(TAKT_ASK_REMEMBER, 2, device.note("second"));
    return guard.startScript(3, "echo $$; exec sleep 600");
}

void checkEnding(const Words& options, const std::function<void(Guard&)>& end,
                 const std::string& reason) {
    const Device device;
    Guard guard(device.guard(options));
    const pid_t child = makeChanges(device, guard);
    end(guard);
    const Finished ending = guard.ending();
    CHECK(ending.status == 0);
    CHECK_THAT(ending.err, contains(reason));
    CHECK(ending.err.empty() == reason.empty());
    CHECK(guard.await(3).status == 128 + SIGTERM);
    CHECK_FALSE(isRunning(child));
    CHECK(device.notes() == "second first ");
    CHECK_FALSE(device.hasJournal());
}

} // namespace

TEST_CASE("the guard undoes at the end of its input, even within a request") {
    SKIP_UNLESS(Device::available(), noDevice);
    const std::string last = GENERATE(""s, "\2\0\0\0\100\0\0\0half"s);
    const auto end = [&](Guard& guard) {
        guard.write(last);
        guard.closeInput();
    };
    checkEnding({}, end, "");
}

TEST_CASE("the guard undoes on SIGTERM and SIGINT") {
    SKIP_UNLESS(Device::available(), noDevice);
    const int number = GENERATE(SIGTERM, SIGINT);
    checkEnding(
        {}, [&](Guard& guard) { guard.signal(number); }, "SIGTERM or SIGINT");
}

TEST_CASE("the guard undoes when its lease runs out") {
    SKIP_UNLESS(Device::available(), noDevice);
    checkEnding(
        {"--lease", "3s"}, [](Guard&) {}, "lease ran out");
}

TEST_CASE("the guard undoes on a malformed request") {
    SKIP_UNLESS(Device::available(), noDevice);
    const std::vector<std::function<void(Guard&)>> faults{
        [](Guard& guard) { guard.ask(99, 9); },
        [](Guard& guard) { guard.write("\1\0\0\0\3\0\0\0abc"s); },
        [](Guard& guard) { guard.write("\1\0\0\0\1\0\1\0"s); },
        [](Guard& guard) { guard.ask(TAKT_ASK_START, 9); },
        [](Guard& guard) { guard.ask(TAKT_ASK_REMEMBER, 9, "unended"); },
        [](Guard& guard) { guard.ask(TAKT_ASK_START, 3, Words{"true"}); }};
    for (const auto& fault : faults) {
        checkEnding({}, fault, "malformed");
    }
}

TEST_CASE("heartbeats keep the guard going, through SIGHUP and a closed or blocked output") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard({"--lease", "3s"}));
    const pid_t child = makeChanges(device, guard);
    guard.ask(TAKT_ASK_START, 4, Words{"yes"});
    guard.signal(SIGHUP);
    for (int beat = 0; beat < 50; beat++) {
        guard.ask(TAKT_ASK_HEARTBEAT, 0);
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        if (beat == 45) {
            guard.closeOutput();
        }
    }
    CHECK(isRunning(child));
    CHECK(device.notes().empty());
    guard.closeInput();
    CHECK(guard.exitStatus() == 0);
    CHECK(device.notes() == "second first ");
}

TEST_CASE("a blocked output holds back the guard's children, but not its lease") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard({"--lease", "3s"}));
    const pid_t child = makeChanges(device, guard);
    guard.ask(TAKT_ASK_START, 4,
              Words{"sh", "-c", "head -c 8000000 /dev/zero && touch $0", device / "all-read"});
    CHECK(guard.exitStatus() == 0);
    CHECK(device.notes() == "second first ");
    CHECK_FALSE(isRunning(child));
    CHECK_FALSE(std::filesystem::exists(device / "all-read"));
}

TEST_CASE("a step that fails at the guard's ending gives status 3, and is left for the next") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    guard.ask(TAKT_ASK_REMEMBER, 1, device.note("first"));
    guard.ask(TAKT_ASK_REMEMBER, 2, Words{"takt-no-such-program", "x"});
    guard.closeInput();
    const Finished ending = guard.ending();
    CHECK(ending.status == 3);
    CHECK_THAT(ending.err, contains("`takt-no-such-program x` failed with status 127"));
    CHECK(device.notes() == "first ");
    CHECK(Guard(device.guard()).hello().at("leftover") == "1");
}

TEST_CASE("a killed guard's steps wait for an explicit UNDO, and its children end") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard killed(device.guard());
    const pid_t child = makeChanges(device, killed);
    killed.signal(SIGKILL);
    waitUntil([&] { return !isRunning(child); });

    Guard bystander(device.guard());
    CHECK(bystander.hello().at("leftover") == "2");
    bystander.ask(TAKT_ASK_REMEMBER, 1, device.note("own"));
    bystander.closeInput();
    CHECK(bystander.exitStatus() == 0);
    CHECK(device.notes() == "own ");

    Guard restorer(device.guard());
    CHECK(restorer.hello().at("leftover") == "2");
    restorer.ask(TAKT_ASK_UNDO, 1);
    CHECK(restorer.await(1).status == 0);
    CHECK_FALSE(device.hasJournal());
    restorer.ask(TAKT_ASK_REMEMBER, 2, device.note("later"));
    restorer.closeInput();
    CHECK(restorer.exitStatus() == 0);
    CHECK(device.notes() == "own second first later ");
}

TEST_CASE("a killed guard's children's workers end too, even those that ignore SIGTERM") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    const pid_t willing = guard.startScript(1, "sleep 100 & echo $!; wait");
    const pid_t stubborn =
        guard.startScript(2, R"(sh -c 'trap "" TERM; echo $$; exec sleep 100' & wait)");
    guard.signal(SIGKILL);
    // The watcher holds neither the link nor the lock.
    CHECK(guard.ending().status == 128 + SIGKILL);
    CHECK_FALSE(Guard(device.guard()).hello().contains("busy"));
    waitUntil([&] { return !isRunning(willing) && !isRunning(stubborn); });
}

TEST_CASE("a guard that is killed while it undoes leaves only the steps still to do") {
    SKIP_UNLESS(Device::available(), noDevice);
    const Device device;
    Guard guard(device.guard());
    guard.ask(TAKT_ASK_REMEMBER, 1, Words{"sh", "-c", "kill -KILL $PPID"});
    guard.ask(TAKT_ASK_REMEMBER, 2, device.note("done"));
    guard.closeInput();
    CHECK(guard.exitStatus() == 128 + SIGKILL);
    CHECK(Guard(device.guard()).hello().at("leftover") == "1");
}

TEST_CASE("a second guard is busy, unless it is in another network namespace") {
    const bool possible = enterPrivateNetwork() && Device::available();
    SKIP_UNLESS(possible, noPrivateNetwork);
    const Device device;
    Guard first(device.guard());
    makeChanges(device, first);
    Guard second(device.guard());
    CHECK(second.hello().at("busy") == "yes");
    CHECK_THAT(second.hello().at("error"), contains("another Taktlab"));
    CHECK(second.exitStatus() == 3);
    CHECK(device.notes().empty());
    CHECK(Guard(Words{"unshare", "-n"} + device.guard()).hello().at("leftover") == "0");
}

TEST_CASE("the guard refuses a folder that is not private, and a damaged journal") {
    SKIP_UNLESS(Device::available(), noDevice);
    namespace fs = std::filesystem;
    const Device device;
    const auto checkRefused = [&](const std::string& message) {
        Guard guard(device.guard());
        CHECK_THAT(guard.hello().at("error"), contains(message));
        CHECK_FALSE(guard.hello().contains("busy"));
        CHECK(guard.exitStatus() == 3);
    };
    fs::create_directory(device / "elsewhere");
    fs::create_directory_symlink(device / "elsewhere", device / "taktlab");
    checkRefused("not safe");
    fs::remove(device / "taktlab");
    fs::create_directory(device / "taktlab");
    fs::permissions(device / "taktlab", fs::perms::all);
    checkRefused("not safe");
    fs::permissions(device / "taktlab", fs::perms::owner_all);
    const std::string journal = Guard(device.guard()).hello().at("journal");
    writeFile(journal, "\11\0\0\0true"s);
    checkRefused("damaged");
}

TEST_CASE("root's guard uses /run, and /tmp if it has nothing else") {
    SKIP_UNLESS(enterPrivateNetwork(), noPrivateNetwork);
    const auto journalWithRun = [](const std::string& mode) {
        // By descriptor, as the probe may itself lie under /tmp.
        const std::string script = R"(exec 3< "$0"; unset XDG_RUNTIME_DIR
            mount -n -t tmpfs -o "$1,mode=755" none /run && mount -n -t tmpfs none /tmp &&
            exec /proc/self/fd/3 guard)";
        return Guard({"unshare", "-m", "sh", "-c", script, programPath("takt-probe"), mode})
            .hello()
            .at("journal");
    };
    CHECK(journalWithRun("rw").starts_with("/run/taktlab/net-"));
    CHECK(journalWithRun("ro").starts_with("/tmp/taktlab-0/net-"));
}
